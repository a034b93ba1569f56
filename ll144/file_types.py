"""Recognizes a PDF. It stands outside `formats`, so that asking does not load polars."""


def is_pdf(start: bytes) -> bool:
    """Whether a file that starts so is a PDF. Viewers allow a few bytes before its header."""
    return b"%PDF-" in start[:1024]
