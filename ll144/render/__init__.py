"""Draws a document as a PDF, a web page, a Word file or terminal text.

Start with `blocks`, which defines a document. The back ends are `pdf`, `html`, `docx` and
`terminal`.
"""
