"""Reading the memory: the cards that fit a query or an action."""
