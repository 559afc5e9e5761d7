"""Sends files to a stack, and gives their results."""

from puzzledrop.stack.submit.client_inputs import Input, solve_inputs, upload_input
from puzzledrop.stack.submit.sending import submit_inputs

__all__ = ["Input", "solve_inputs", "submit_inputs", "upload_input"]
