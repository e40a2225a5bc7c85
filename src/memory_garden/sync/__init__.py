"""Bring the store level with the vault: `plan` what changed, `identify` moves, read each note, and `run` it all."""
