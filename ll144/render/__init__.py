"""Draws a list of blocks as a PDF, a web page, a Word file or terminal text."""
