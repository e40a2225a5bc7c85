"""Small helpers that know nothing of notes or views."""
