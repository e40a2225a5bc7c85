"""Three ways to read views out of passages, behind the one protocol in `protocol`."""
