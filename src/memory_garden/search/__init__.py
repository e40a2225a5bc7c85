"""Index and rank passages: `keywords` and `vectors` score them, and `ranking` combines the scores."""
