"""What a card is, where it is kept, and who may see it."""
