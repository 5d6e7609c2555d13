"""Many small jobs, coordinated through the board. Start reading at `loop.py`."""
