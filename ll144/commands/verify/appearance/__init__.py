"""Checks that a reader of a summary sees what its text says, and that nothing misleads beside it.

PDFium, which draws PDFs in Chrome, draws each page whole and in layers. `page` tells what ll144
printed from what was added. `legibility` looks at each printed character, `digits` at its shape,
`order` at its place, and `additions` at the rest. No copy of the original is needed, so a summary
of any release is judged alike.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack

import pypdfium2

from ll144.commands.verify.appearance.additions import judge_additions, looks_the_same
from ll144.commands.verify.appearance.digits import misdrawn
from ll144.commands.verify.appearance.legibility import cropped, illegible, under_fields
from ll144.commands.verify.appearance.order import out_of_place
from ll144.commands.verify.appearance.page import Character, DrawnPage, PrintedPage, printed_page
from ll144.commands.verify.findings import VerifyFinding, finding
from ll144.commands.verify.posted_pdf import PostedSummary, without_spaces
from ll144.commands.verify.text import excerpt
from ll144.progress import report_progress

_LISTED_PER_PAGE = 3
_LARGE_PICTURE = 0.2
"""As a share of its page. The logos and signatures on a certificate come to less."""


def check_appearance(
    posted: PostedSummary, places: Mapping[int, int], original: PostedSummary | None = None
) -> list[VerifyFinding]:
    """Look at each page. `original` is the report's own summary, if that is at hand.

    `places` gives, for each page of the PDF that ll144 wrote, its index in the summary.
    """
    try:
        with ExitStack() as stack:
            pdf = stack.enter_context(pypdfium2.PdfDocument(posted.content))
            own = original and stack.enter_context(pypdfium2.PdfDocument(original.content))
            if len(pdf) == len(posted.pages):
                return list(_check_pages(posted, pdf, places, original, own))
    except pypdfium2.PdfiumError:
        pass
    return [finding("unchecked.not_drawn", posted.name)]


def _check_pages(
    posted: PostedSummary,
    pdf: pypdfium2.PdfDocument,
    places: Mapping[int, int],
    original: PostedSummary | None,
    own: pypdfium2.PdfDocument | None,
) -> Iterator[VerifyFinding]:
    name = posted.name
    if posted.has_scripts:
        yield finding("unchecked.scripts", name)
    for index in range(len(pdf)):
        report_progress(f"Looking at page {index + 1} of {name}")
        with DrawnPage(pdf, index) as page:
            if index not in places:
                notes = posted.annotations[index]
                has_text = posted.pages[index].strip() or any(one.text for one in notes)
                if page.picture_share(notes) > _LARGE_PICTURE or (page.has_ink() and not has_text):
                    yield finding("unchecked.picture_page", name, page=index + 1)
                continue
            place = places[index]
            text, is_last = posted.original_pages[place], place == len(posted.original_pages) - 1
            if without_spaces(text) not in without_spaces(posted.pages[index]):
                continue  # That its text was changed has been said.
            printed = printed_page(page, text, is_last)
            if isinstance(printed, str):
                yield finding("differs.hidden", name, page=index + 1, expected=excerpt(printed))
                continue
            yield from _check_page(posted, index, printed)
            if own and original and original.original_pages[place : place + 1] == (text,):
                with DrawnPage(own, place) as model:
                    first = printed_page(model, text, is_last)
                    if not (isinstance(first, str) or looks_the_same(printed, first)):
                        yield finding("differs.other_look", name, page=index + 1)


def _check_page(posted: PostedSummary, index: int, printed: PrintedPage) -> Iterator[VerifyFinding]:
    notes, page = posted.annotations[index], printed.page
    views = [page.draw()]
    if notes or posted.has_layers:
        views.append(page.draw(on_paper=True))
    ink = page.draw_ink(printed.text_objects)
    checks: dict[str, Callable[[], Iterable[Character]]] = {
        "cropped": lambda: cropped(printed),
        "under_field": lambda: under_fields(printed, notes),
        "hidden": lambda: [at for view in views for at in illegible(printed, view, ink, notes)],
        "moved": lambda: out_of_place(printed),
        "misdrawn": lambda: misdrawn(printed),
    }
    # Each of these faults would show up in the later checks too.
    for code, check in checks.items():
        if phrases := printed.phrases(check()):
            for phrase in phrases[:_LISTED_PER_PAGE]:
                yield finding(
                    f"differs.{code}", posted.name, page=index + 1, expected=excerpt(phrase)
                )
            return
    if key := judge_additions(printed, views, notes):
        yield finding(key, posted.name, page=index + 1)
