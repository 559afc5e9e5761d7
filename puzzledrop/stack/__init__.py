"""Reaching a stack, deployed or served: upload to it, wait for it, and read its results."""
