"""One subject in the user's own words: its `record`, the changes that `trace` finds there, and its `timeline`."""
