"""What leaves the garden as a file: the week's digest, its reminder, and the page of a year."""
