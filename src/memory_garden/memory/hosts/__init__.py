"""The memory as other programs use it: tokens, hooks and transcripts."""
