"""Measures text and computes drawings, for both the PDF and the HTML back end.

Start with `shapes` for drawings and `typeset` for text.
"""
