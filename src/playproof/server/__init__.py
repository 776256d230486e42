"""The HTTP server. `app.AREAS` lists its areas, each a folder with an `area.py`."""
