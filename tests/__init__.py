"""Mirrors the source. What several test files need is in `support`."""
