"""Files into notes and passages. Nothing here writes."""
