"""The Lambda. Start reading at `app.py`."""
