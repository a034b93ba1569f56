"""Reads `audit.toml` into validated pydantic models. Start with `Config` in `model.py`."""
