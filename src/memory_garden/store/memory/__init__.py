"""The tables of the derived memory."""
