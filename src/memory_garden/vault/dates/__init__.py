"""Days, as a note's text and path spell them."""
