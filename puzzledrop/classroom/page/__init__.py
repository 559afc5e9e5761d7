"""The drop page's function. Start reading at `app.py`."""
