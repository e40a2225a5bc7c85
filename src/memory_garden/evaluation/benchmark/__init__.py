"""How long the product takes on this machine."""
