"""Fonts, shapes and charts, which the PDF and the web page draw alike."""
