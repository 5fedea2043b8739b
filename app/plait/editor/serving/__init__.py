"""Starts and stops `plait serve` for a window."""
