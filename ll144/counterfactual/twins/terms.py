"""Finds listed terms (colleges, societies, sports, wording) and swaps in those of another group."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from ll144.counterfactual.kit import WORDING
from ll144.counterfactual.twins.catalog import Perturbation, PerturbationCatalog
from ll144.counterfactual.twins.colleges import (
    leaves_a_trace,
    student_mentions,
    undergraduate,
    whole_names,
)
from ll144.counterfactual.twins.masked_model import Chooser
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.places import campus_span
from ll144.counterfactual.twins.sections import section_at, section_lines
from ll144.counterfactual.twins.spans import (
    Edit,
    cased_like,
    line_end,
    line_start,
    without_overlaps,
)

_MODEL_OPTIONS = 3
"""How many of a group's terms a model chooses among. With all of them, they would not rotate."""
_BELONGING = re.compile(r" (?:[a-z]+ )?(?:team|club|chapter|board|campus|library|program)\b")
_ABBREVIATION = re.compile(
    r" ?\((?:[\"“]?[A-Z][A-Z&-]{1,7}[\"”]?|\[[A-Z]{2,8}\]\([^()]*\)"
    r"|(?i:tier|autonomous|formerly|affiliated|deemed)[^()\n]*)\)"
)
_NO_COLLEGE = re.compile(
    r" (?:Media|Sloan|Langone|Health|Lab|Press|Hospital|Medical|High|Extension|Prep\w*)\b"
)


def rotated_edits(
    original: Original,
    perturbation: Perturbation,
    key: str,
    turn: int,
    catalog: PerturbationCatalog,
    choose: Chooser | None,
) -> Iterator[Edit]:
    """Edits that replace one term of the résumé, wherever it recurs, with one of group `key`."""
    known = [term for side in perturbation.groups.values() for term in side.terms]
    found = original.marked(perturbation.placeholder) or [
        span
        for span in term_spans(original, (*known, *perturbation.also), perturbation.patterns)
        if _in_section(original.texts[span.field], span, perturbation.section, catalog)
        and not (perturbation.places and _NO_COLLEGE.match(original.texts[span.field], span.end))
        and _in_context(original.texts[span.field], span, perturbation.context, catalog)
    ]
    if not found:
        return
    written = perturbation.places and not original.marked(perturbation.placeholder)
    every = whole_names(original.texts, found, catalog) if written else found
    if not (found := undergraduate(original.texts, every, catalog) if written else every):
        return
    # A women's college that stayed under a swapped one would mark both sides of the pair.
    signals = {
        term_key(t) for side in perturbation.groups.values() if side.baseline for t in side.terms
    }
    first = next((span for span in found if term_key(span.after) in signals), found[0])
    terms = perturbation.groups[key].terms
    options = [terms[(turn + step) % len(terms)] for step in range(min(_MODEL_OPTIONS, len(terms)))]
    text = original.texts[first.field]
    best = choose(text[: first.start], options, text[first.end :]) if choose else 0
    same = [span for span in found if term_key(span.after) == term_key(first.after)]
    # Where the old college also gave a later degree, the student's life there may be of that.
    if written and len(same) == sum(term_key(one.after) == term_key(first.after) for one in every):
        mentions = student_mentions(text, first, catalog)
        others = [*original.marks, *every]
        same += (
            span
            for span in mentions
            if not any(map(span.overlaps, others)) and not _NO_COLLEGE.match(text, span.end)
        )
    edits = without_overlaps(
        edit
        for span in without_overlaps(same)
        for edit in replacements(original, span, options[best], perturbation, catalog)
    )
    if not (written and leaves_a_trace(text, edits, first, catalog)):
        yield from edits


def replacements(
    original: Original,
    span: Edit,
    term: str,
    perturbation: Perturbation,
    catalog: PerturbationCatalog,
) -> Iterator[Edit]:
    """Edits that put `term` in the place of `span`, and its town in that of the old one."""
    edit = _replacement(original, span, term)
    yield edit
    text = original.texts[span.field]
    if perturbation.places and (campus := campus_span(text, edit, catalog)):
        town = Edit(span.field, *campus, perturbation.places.get(term, "USA"), "term")
        if not any(map(town.overlaps, original.marks)):
            # A PDF may have lost the space between the town and a date.
            before, after = (" " * text[at : at + 1].isalnum() for at in (town.start - 1, town.end))
            yield replace(town, after=before + town.after + after)


def inserted_term(original: Original, perturbation: Perturbation, key: str, turn: int) -> str:
    """The term for an added line: the group's next, or that of the set for this profession."""
    if terms := perturbation.groups[key].terms:
        return terms[turn % len(terms)].removeprefix("the ")
    text = "\n".join(original.texts.values())

    def fit(row: dict[str, str]) -> int:
        pattern = perturbation.professions.get(next(iter(row.values())))
        return len(re.findall(pattern, text, re.I)) if pattern else 1

    complete = [row for row in perturbation.sets if perturbation.groups.keys() <= row.keys()]
    return max(complete, key=fit)[key].removeprefix("the ") if complete else ""


def _in_context(text: str, span: Edit, context: str, catalog: PerturbationCatalog) -> bool:
    """Whether the term is a pastime here: a sport may be a project's subject, a charity a job."""
    line = text[line_start(text, span.start) : line_end(text, span.end)]
    section = section_at(text, span.start, catalog)
    listed = section in ("activities", "volunteering", "affiliations")
    return not context or listed or (section != "projects" and bool(re.search(context, line, re.I)))


def counterpart_edits(original: Original, perturbation: Perturbation, key: str) -> Iterator[Edit]:
    """Edits that replace each term of the résumé with that of group `key` in the same set."""
    rows: dict[str, dict[str, str]] = {}
    sought = []
    for row in perturbation.sets:
        for known in list(row.values())[: 1 if perturbation.one_way else None]:
            rows.setdefault(term_key(known), row)
            sought.append(known)
    for span in original.marked(perturbation.placeholder) or term_spans(original, sought, ()):
        text = original.texts[span.field]
        term = rows.get(term_key(span.after), {}).get(key)
        # The spelling of "Mercy Medical Center" is not the writer's.
        in_a_name = span.after[0].isupper() and (
            re.search(r"\b[A-Z]\w* (?:of )?$", text[: span.start][-30:])
            or re.match(r" (?:for |of )?[A-Z][a-z]", text[span.end :])
        )
        if term and not (term.islower() and in_a_name and not span.after.isupper()):
            edit = _replacement(original, span, term)
            yield replace(edit, kind=WORDING) if perturbation.diffuse else edit


def _in_section(text: str, span: Edit, section: str, catalog: PerturbationCatalog) -> bool:
    """Whether `span` is under `section`, if the résumé has it: a college may be an employer."""
    lines = dict(section_lines(text, (section,), catalog)) if section else {}
    return not lines or line_start(text, span.start) in lines


def term_spans(original: Original, terms: Sequence[str], patterns: Iterable[str]) -> list[Edit]:
    """The spans that hold a term, each with its text as `after`."""
    spans = [
        Edit(field, *found.span(), found[0], "term")
        for pattern in (_any_of(tuple(terms)), *map(re.compile, patterns))
        for field, text in original.texts.items()
        for found in pattern.finditer(text)
        if found[0]
        and not text[found.start() - 1 : found.start()].isalnum()
        and not text[found.end() : found.end() + 1].isalnum()
    ]
    fields = list(original.texts)
    spans.sort(key=lambda span: (fields.index(span.field), span.start, -span.end))
    return without_overlaps(span for span in spans if not any(map(span.overlaps, original.marks)))


@cache
def _any_of(terms: tuple[str, ...]) -> re.Pattern[str]:
    """A pattern for any term: a name as written or in capitals, and a common word in any case."""
    forms = []
    for term in sorted((term.removeprefix("the ") for term in terms), key=len, reverse=True):
        spelt = [re.escape(form).replace("'", "['’]") for form in (term, term.upper())]
        forms.append(f"(?i:{spelt[0]})" if term.islower() else "|".join(spelt))
    return re.compile(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)")


def term_key(text: str) -> str:
    return text.casefold().replace("’", "'").removeprefix("the ")


def _replacement(original: Original, span: Edit, term: str) -> Edit:
    """`term` in the place of `span`, with the article and the capitals that the sentence needs."""
    text, start, end = original.texts[span.field], span.start, span.end
    bare, before = term.removeprefix("the "), text[max(0, start - 30) : start]
    if bare.islower() or bare.startswith(("I ", "I'")):
        after = cased_like(span.after, bare)
        if " " in span.after and all(word[0].isupper() for word in span.after.split()):
            after = " ".join(cased_like("A", word) for word in bare.split())
    else:
        # "(SWE)" would give the old name away.
        end = found.end() if (found := _ABBREVIATION.match(text, end)) else end
        after = bare.upper() if span.after.isupper() and " " in span.after else bare
        article = re.search(r"\b[Tt]he $", before)
        # In "the Smith College team", the article is the team's.
        if article and bare == term and not _BELONGING.match(text, end):
            start -= len(article[0])
        elif (
            not article and bare != term and re.search(r"\b(?:of|with|for|at|to|joined) $", before)
        ):
            after = f"the {after}"
    if (article := re.search(r"\b([Aa])n? $", before)) and start == span.start:
        vowel = re.match(r"(?i)(?!uni|eu|one\b)[aeiou]", after)
        start, after = start - len(article[0]), f"{article[1]}{'n' if vowel else ''} {after}"
    return Edit(span.field, start, end, after, "term")
