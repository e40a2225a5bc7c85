"""The local web garden: a JSON translation of `Garden`, and the static page that reads it."""
