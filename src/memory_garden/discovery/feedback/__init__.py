"""What the user adds of their own: answers on old views, pairs made by hand, and what they think now."""
