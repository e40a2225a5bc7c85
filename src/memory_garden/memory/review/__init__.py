"""What becomes of saved cards: decisions, governance and verdicts."""
