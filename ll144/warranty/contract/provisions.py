"""Gives each paragraph its section and heading, and finds the terms that a contract defines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ll144.results.contract import Place
from ll144.warranty.contract.document import AMENDED, CELL_BREAK, LABEL, ContractText
from ll144.warranty.contract.sentences import has, sentences

OMISSION = " […] "
PART = r"(?i:exhibit|schedule|appendix|annex|attachment|addendum|rider) (?:[A-Z]|\d{1,2}|[IVX]+)\b"
_PART_TITLE = re.compile(rf"({PART})(?:$|[.:]? ?[-–—:|]? ?[A-Z(][^.]*$)")
_OTHER_PART = re.compile(
    r"(?i)(?:(?:first|second|third) )?(?:amendment|order form|statement of work)"
    r"(?: (?:no\. ?|#)?\d+)?|(?:[\w-]+ ){1,3}(?:addendum|rider)"
)
_IN_CONTENTS = re.compile(r"(?:\.{4}|(?:\. ){4}) ?\d+$")
_SMALL_WORDS = frozenset(("of", "and", "to", "for", "the", "or", "on", "in", "by", "with", "a"))
_DEFINED = re.compile(
    r"[“\"‘]([A-Z][^”\"’]{1,50})[”\"’](?: \([^)]*\)| or [“\"][^”\"]+[”\"])?,?"
    r" (?:\| |means|shall mean|is|refers to|has the meaning)"
    r"|^([A-Z][\w/ -]{1,50}?)(?: means |: | \| )"
    r"|\((?:the|each,? an?|an?) [“\"]([A-Z][^”\"]{1,50})[”\"]\)"
)


@dataclass(frozen=True)
class Provision:
    """A paragraph of the contract. An item of a list has the list's opening words before it."""

    place: Place
    text: str
    headings: str = ""
    """Every heading that it stands under."""
    has_tracked_changes: bool = False

    @cached_property
    def sentences(self) -> list[str]:
        return sentences(self.text)

    @cached_property
    def defines(self) -> dict[str, str]:
        """Each term that it defines, and the sentence that does so."""
        return {
            next(filter(None, match.groups())): sentence
            for sentence in self.sentences
            for match in _DEFINED.finditer(sentence.rpartition(OMISSION)[2])
        }


@dataclass
class _Outline:
    """Where in the contract the reading has come to."""

    part: str = ""
    number: str = ""
    items: list[tuple[str, str]] = field(default_factory=list)
    """The open lists, outermost first, each with its kind of label and its latest one."""
    headings: dict[int, str] = field(default_factory=dict)
    openings: dict[int, str] = field(default_factory=dict)
    """By the depth of its items, the words that open a list."""

    def enter(self, label: re.Match[str]) -> None:
        if number := label["named"] or label["number"] or label["roman"]:
            # "1." under "Section 4" would be an item, but then it follows an opening.
            if number == "1" and self.number and self.openings.get(len(self.items) + 1):
                self.items.append(("number", number))
            elif self.items and self.items[-1] == (
                "number",
                str(int(number) - 1) if number.isdigit() else "",
            ):
                self.items[-1] = ("number", number)
            else:
                self.number, self.items, self.openings = number, [], {}
        else:
            item = label["item"] or label["dotted"] or ""
            kinds = [kind for kind, _ in self.items]
            kind = self._kind(item)
            self.items = self.items[: kinds.index(kind)] if kind in kinds else self.items
            self.items.append((kind, item))
        self.openings = {n: text for n, text in self.openings.items() if n <= len(self.items)}
        self.headings = {n: text for n, text in self.headings.items() if n < self.depth}

    def _kind(self, item: str) -> str:
        if not item.isalpha():
            return "digit" if item else "bullet"
        follows_letter = len(item) == 1 and ("letter", chr(ord(item) - 1)) in self.items
        if re.fullmatch("[ivx]+", item) and not follows_letter:
            return "roman"
        return "letter" if item.islower() else "capital"

    @property
    def depth(self) -> int:
        return len(self.number.split(".")) + len(self.items) if self.number else len(self.items) + 1

    @property
    def section(self) -> str:
        return self.number + "".join(f"({label})" for _, label in self.items if label)


def _is_title(text: str) -> bool:
    words = re.findall(r"[^\W\d][\w’'-]*", text)
    is_capitalized = all(word[0].isupper() or word in _SMALL_WORDS for word in words)
    is_sentence = re.search(r"(?i)\b(?:shall|will|is|are|not|may|means)\b|\d|\|", text)
    return 0 < len(words) <= 8 and is_capitalized and not is_sentence


def provisions(contract: ContractText) -> Iterator[Provision]:
    outline = _Outline()
    for at, paragraph in enumerate(contract.paragraphs, 1):
        text = paragraph.text
        if _IN_CONTENTS.search(text):
            continue
        if len(text) < 100 and (part := _PART_TITLE.match(text)):
            kind, _, name = part[1].partition(" ")
            title = text[part.end(1) :].strip(" .:-–—|")
            outline = _Outline(f"{kind.capitalize()} {name}", headings={0: title})
            continue
        if outline.number and _OTHER_PART.fullmatch(text):
            outline = _Outline(text)
            continue
        is_labeled = False
        while label := LABEL.match(text):
            outline.enter(label)
            text, is_labeled = text[label.end() :], True
        is_short = len(text.split()) <= 8 and CELL_BREAK not in text and not has(text, AMENDED)
        is_title = _is_title(text) and (is_labeled or not text.endswith("."))
        if is_title or (
            is_short
            and (paragraph.is_heading or is_labeled)
            and not outline.items
            and not text.endswith((".", ":", ";"))
        ):
            if not is_labeled and paragraph.is_heading and not outline.headings.get(1):
                outline.number, outline.items = "", []
            outline.headings[outline.depth] = text.rstrip(".:")
            outline.openings = {}
            continue
        head, *rest = re.split(r"(?<=[a-zA-Z])\. | \| (?=.{120})", text, maxsplit=1)
        if rest and _is_title(head) and (is_labeled or CELL_BREAK not in text):
            outline.headings[outline.depth], text = head, rest[0]
        if not is_labeled and outline.items and text[:1].isupper():
            outline.items, outline.openings = [], {}  # The section resumes after its list.
        depth = len(outline.items)
        opening = outline.openings.get(depth, "") if is_labeled or not depth else ""
        whole = f"{opening}{OMISSION}{text}" if opening else text
        if text.endswith((":", "—")):
            outline.openings[depth + 1] = whole
        if text:
            headings = [outline.headings[n] for n in sorted(outline.headings)]
            place = Place(
                file=contract.name,
                part=outline.part,
                section=outline.section,
                heading=headings[-1] if headings else "",
                page=paragraph.page,
                paragraph=at,
            )
            yield Provision(place, whole, " / ".join(headings), paragraph.has_tracked_changes)


def definitions_used(text: str, every: Sequence[Provision]) -> list[tuple[Provision, str]]:
    """The sentences that define the terms in `text`, and those that these use in turn."""
    found: dict[str, Provision] = {}
    for _ in range(2):
        using = " ".join((text, *found))
        for provision in every:
            for term, sentence in provision.defines.items():
                is_used = term.lower() in using.lower() if " " in term else term in using
                if is_used and sentence not in text:
                    found.setdefault(sentence, provision)
    return [(provision, sentence) for sentence, provision in found.items()]


def refers_to(text: str, place: Place) -> bool:
    """Whether `text` names the section or the exhibit that `place` is in."""
    if place.part:
        return bool(re.search(rf"(?i)\b{re.escape(place.part)}\b", text))
    lists = re.findall(
        r"(?i)(?:sections?|clauses?|§+) ?((?:[\d.]*\d(?:\(\w+\))*(?:,? (?:and|or) |, )?)+)", text
    )
    named = re.findall(r"[\d.]*\d(?:\(\w+\))*", " ".join(lists))
    return any(re.match(rf"{re.escape(one)}(?!\d)", place.section) for one in named)
