"""Computes whether a warranty is met, from counts. Start with `verdict.py`."""
