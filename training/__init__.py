"""Trains the adapters and fits the calibration of the `local` engine. See README.md."""
