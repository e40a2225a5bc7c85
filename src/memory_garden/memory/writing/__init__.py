"""From a signal to saved cards, through the gates."""
