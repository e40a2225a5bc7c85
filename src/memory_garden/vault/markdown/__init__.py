"""One note's Markdown into passages."""
