"""Runs an audit: reads the inputs, computes the results, builds the report.

Start with `audit.py`.
"""
