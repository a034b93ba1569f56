"""An audit from its files to its report. Start with `audit.py`."""
