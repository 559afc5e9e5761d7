"""Finds uploads whose event was lost, and queues them. Start reading at `app.py`."""
