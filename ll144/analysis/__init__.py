"""Computes the impact tables, findings and warnings from counts.

Start with `analyze` in `audit.py`. The arithmetic of one table is in `impact.py`.
"""
