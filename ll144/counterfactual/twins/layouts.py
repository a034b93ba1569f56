"""Varies a résumé's look but not its content, so that twins are not taken for duplicates."""

import re
from collections.abc import Iterator
from itertools import product

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.sections import BULLET, heading, lines
from ll144.counterfactual.twins.spans import TEXT_FIELD, Edit

_STYLES = list(product(("-", "•", "*", "–"), ("{}", "{}:", "[{}]"), (" | ", " · "), (False, True)))
_STRIDE = 29
"""Shares no factor with the number of styles, so successive layouts differ in several ways."""
_PHONES = ("({}) 555-01{:02}", "{}-555-01{:02}", "{}.555.01{:02}")


def layout_edits(original: Original, layout: int, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """The edits for `layout`, which has its own phone number too. Layout 0 changes nothing."""
    if not layout:
        return
    text = original.texts[TEXT_FIELD]
    bullet, title, separator, capitals = _STYLES[layout * _STRIDE % len(_STYLES)]
    for mark in original.marked("phone"):
        area, _, number = re.findall(r"\d+", mark.after)
        phone = _PHONES[layout % len(_PHONES)].format(area, (int(number) + layout) % 100)
        yield Edit(TEXT_FIELD, mark.start, mark.end, phone, "layout")
    for start, line in lines(text):
        if heading(line, catalog):
            words = line.strip(" #*:_")
            after = title.format(words.upper() if capitals else words.capitalize())
            yield Edit(TEXT_FIELD, start, start + len(line), after, "layout")
        elif found := BULLET.match(line):
            yield Edit(TEXT_FIELD, start + found.start(1), start + found.end(1), bullet, "layout")
    for found in re.finditer(r" [|·] ", text):
        yield Edit(TEXT_FIELD, *found.span(), separator, "layout")
    # A résumé with no bullet, heading or phone number still differs by this rule at its foot.
    yield Edit(TEXT_FIELD, len(text), len(text), f"\n{'_' * (10 + layout)}\n", "layout")
