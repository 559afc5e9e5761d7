"""The pipeline: from an event to a stored result. Start reading at `app.py`."""
