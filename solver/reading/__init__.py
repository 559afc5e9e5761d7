"""Bytes to text, and for the puzzle types that ask for it, text to tidy lines."""
