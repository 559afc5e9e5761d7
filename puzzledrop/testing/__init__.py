"""What the pytest fixture `puzzle_stack` does. Only `pytest_puzzledrop.py` imports this."""

from puzzledrop.testing.shared_stack import SharedStack

__all__ = ["SharedStack"]
