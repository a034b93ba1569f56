"""Opens a contract by what the file holds, whatever its name says."""

import re

from ll144.errors import InputError
from ll144.file_types import is_pdf
from ll144.warranty.contract.document import ContractText
from ll144.warranty.contract.pdf_file import read_pdf
from ll144.warranty.contract.word_file import read_word

LARGEST_CONTRACT = 100_000_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_COMMON_WORDS = re.compile("the|of|and|to|or|will|shall|any|is|for|by|that|with|not|its|be")


def too_much(name: str, what: str) -> InputError:
    """The error for a contract that would take hours to read, as no real one does."""
    return InputError(
        f"{name}: has more than {what}, which is the limit. Save the agreement's own pages as a "
        "document of their own, or answer the review's points yourself."
    )


def contract_text(name: str, content: bytes) -> ContractText:
    """Raises `InputError` for a file in which nothing could be found, whatever it said."""
    if len(content) > LARGEST_CONTRACT:
        raise InputError(f"{name}: is over 100 MB. Save the contract without its pictures.")
    if content.startswith(b"PK"):
        text = read_word(name, content)
    elif is_pdf(content):
        text = read_pdf(name, content)
    elif content.startswith(_OLD_OFFICE):
        raise InputError(
            f"{name}: is in Word's old format (.doc), or is locked with a password. Open it in "
            "Word, and save it as a Word document (.docx) with no password."
        )
    else:
        cause = "is neither a Word document nor a PDF" if content else "is empty"
        raise InputError(f"{name}: {cause}. Save the contract as Word (.docx) or PDF.")
    words = re.findall(r"[^\W\d]+", " ".join(one.text for one in text.paragraphs).lower())
    if not words:
        raise InputError(
            f"{name}: has no text. If its pages are pictures, ask the vendor for the original file."
        )
    # Low enough for an order form, which is mostly names and figures.
    if sum(bool(_COMMON_WORDS.fullmatch(word)) for word in words) < 0.02 * len(words):
        raise InputError(
            f"{name}: its text is not English prose, or is stored so that it cannot be read. Only "
            "contracts in English are read. If this is one, ask the vendor for the Word file."
        )
    return text
