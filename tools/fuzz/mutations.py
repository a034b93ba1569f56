"""Damages a file at random, with regard to its structure, so that a reader gets past its start."""

import gzip
import io
import json
import re
import tomllib
import zipfile
from copy import deepcopy
from datetime import date
from random import Random
from typing import Any

import tomlkit
from lxml import etree
from pypdf import PdfWriter, generic

NUMBERS = (
    *("0", "1", "2", "-1", "-0", "0.5", "0.999", "100", "101", "255", "9999", "16384", "1048576"),
    *("5000", "1000000", "16000000"),
    *("2147483648", "4294967296", "9" * 19, "9" * 40, "9" * 400, "9" * 5000, "1e308", "1e999"),
    *("1e-320", "1e999999999", "nan", "inf", "-inf", "1,5", "1.2.3", "1/0", "²", "٣", "½", "①", ""),
)
DAYS = ("0001-01-01", "9999-12-31", "2024-02-29", "2025-02-30", "1899-12-30", "0000-00-00")
PIECES = (
    *" \t\n\r\"'`,;|\\/<>&#%$=~^+-*_.:()[]{}!\0\x1b\x0c\x85\xa0\u2028\u202e\ufeff\u0301İßﬁ语😀",
    *("Total", "Unknown", "N/A", "Male", "Female", "White", "Asian", "Hispanic", "Yes", "No"),
    *("Sex", "Race", "Applicants", "Selected", "Impact Ratio", "Score", "line", "column 1", "^.*$"),
    *("\\ud83d", "&#xD800;", "&#0;", "_xD800_", "%ff", "<!--", "<![", "<table>", "<td>", "</tr>"),
    *("<td colspan=999 rowspan=9999>", "](", "![", "<style>", "---\n", "{0}", "sep=", "Section 1"),
)
VALUES = (
    *(None, True, False, 0, 1, -1, 2, 0.5, 10**9, 10**19, 10**400, 1e308, 1e-320, float("nan")),
    *(float("inf"), "", " ", "\ud83d", "x" * 300, [], {}, [[]], [""], [None], {"": {}}, *DAYS),
)
_ATTRIBUTES = (
    *("colspan", "rowspan", "r", "t", "s", "ref", "hidden", "val", "Index", "MergeDown", "Span"),
    *("MergeAcross", "number-rows-repeated", "number-columns-repeated", "number-rows-spanned", "c"),
)
# Letters that a pattern ignoring case takes for plain ones, and digits that `\d` takes.
_LOOKALIKES = (("i", "ı"), ("Ii", "İİ"), ("Ss", "ſſ"), ("0123456789", "٠١٢٣٤٥٦٧٨٩"), ("123", "¹²³"))
_MOST_ADDED = 100_000
"""Bytes that one repetition adds: enough for a quadratic step to show, and no more."""


def mutated(data: bytes, rng: Random) -> bytes:
    """`data` after one change."""
    if rng.random() < 0.95:
        for starts, change in _BY_START:
            if data.startswith(starts) and (changed := _attempt(change, data, rng)):
                return changed
        for change in (_xml, _json, _toml) if rng.random() < 0.75 else ():
            if changed := _attempt(change, data, rng):
                return changed
        if b"\0" not in data[:100] and (changed := _attempt(_text, data, rng)):
            return changed
    return _bytes(data, rng)


def _attempt(change: Any, data: bytes, rng: Random) -> bytes | None:
    try:
        return change(data, rng)
    except Exception:  # It is not of that format, or an earlier change broke it.
        return None


def _bytes(data: bytes, rng: Random) -> bytes:
    at, size = rng.randint(0, len(data)), rng.choice((1, 1, 2, 4, 8))
    new = rng.choice((rng.randbytes(size), b"\xff" * size, b"\0" * size, b"\xff\xff\x0f\0"))
    return rng.choice(
        [data[:at] + new + data[at + len(new) :]] * 6
        + [data[:at], data[:at] + new + data[at:], data[:at] + data[at + size :]]
    )


def _times(rng: Random, size: int) -> int:
    return max(
        2, min(rng.choice((2, 2, 3, 3, 40, 1500, 10**6, 10**6)), _MOST_ADDED // max(size, 1))
    )


def _word(rng: Random) -> str:
    return rng.choice(rng.choice((NUMBERS, NUMBERS, PIECES, PIECES, PIECES, DAYS)))


def _text(data: bytes, rng: Random) -> bytes:
    return changed_text(data.decode(errors="surrogateescape"), rng).encode(errors="surrogateescape")


def changed_text(text: str, rng: Random) -> str:
    """Replace, drop, move or repeat a number, word, cell, tag, line or character."""
    unit = rng.choice((r"\d+(?:\.\d+)?", r"\w+", r"[^,~\n<>]+", r"<[^<>]*>|\W", r".*\n", r"(?s)."))
    found = list(re.finditer(unit, text))
    if not found:
        return text + _word(rng)
    one, other, word = rng.choice(found), rng.choice(found)[0], _word(rng)
    if rng.random() < 0.1 and text.count(one[0]) * len(word + other) < _MOST_ADDED:
        return text.replace(one[0], rng.choice((word, other)))
    if rng.random() < 0.08:
        start, stop = rng.choice(((0, len(text)), (one.start(), one.end() + 20)))
        swapped = text[start:stop].translate(str.maketrans(*rng.choice(_LOOKALIKES)))
        return text[:start] + swapped + text[stop:]
    span = text[one.start() : one.end() + rng.randint(0, 12)]
    new = rng.choice(
        (
            *("", other, other, one[0] + other, word, rng.choice(NUMBERS), one[0] + word),
            rng.choice([piece * _times(rng, len(piece)) for piece in (one[0], word, span)]),
        )
    )
    return text[: one.start()] + new + text[one.end() :]


def _xml(data: bytes, rng: Random) -> bytes:
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    elements = list(root.iter("*"))
    # By tag first, so that a rare element is changed as often as a common one.
    tag = rng.choice(sorted({element.tag for element in elements}))
    one, other = rng.choice(list(root.iter(tag))), rng.choice(elements)
    match rng.randrange(12):
        case 9 | 10 if numbers := [
            (element, key) for element in elements for key, v in element.items() if v.isdigit()
        ]:
            key = rng.choice(sorted({key for _, key in numbers}))
            rng.choice([one for one, own in numbers if own == key]).set(key, rng.choice(NUMBERS))
        case 0 | 1 if one.attrib:
            key = rng.choice(one.keys())
            words = [changed_text(one.get(key), rng), rng.choice(NUMBERS), *other.values()[:1]]
            one.set(key, rng.choice(words))
        case 2 if one.attrib:
            del one.attrib[rng.choice(one.keys())]
        case 3:
            space = rng.choice(("", one.tag[: one.tag.find("}") + 1]))
            one.set(space + rng.choice(_ATTRIBUTES), rng.choice(NUMBERS))
        case 4:
            one.getparent().remove(one)
        case 5:
            one.tag = other.tag
        case 6:
            one.addprevious(etree.Comment("repeat"))
            one.addnext(etree.Comment("repeat"))
            before, middle, after = etree.tostring(root).split(b"<!--repeat-->")
            return before + middle * _times(rng, len(middle)) + after
        case 7:
            depth, name = rng.choice((0, 0, 0, 0, 1, 1, 100, 2000)), other.tag.rpartition("}")[2]
            name = f"{other.prefix}:{name}" if other.prefix else name
            other.extend([etree.Comment("in"), deepcopy(one), etree.Comment("out")])
            nested = etree.tostring(root).replace(b"<!--in-->", f"<{name}>".encode() * depth)
            return nested.replace(b"<!--out-->", f"</{name}>".encode() * depth)
        case _:
            one = rng.choice([element for element in elements if element.text])
            one.text = changed_text(one.text, rng)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def _change_value(root: Any, rng: Random) -> Any:
    places, pending = [], [root]
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    # A figure out of range passes the check of its type, and so gets furthest.
    figures = [(h, key) for h, key in places if type(h[key]) in (int, float, date)]
    if figures and rng.random() < 0.5:
        name = rng.choice(sorted({str(key) for _, key in figures}))
        holder, key = rng.choice([place for place in figures if str(place[1]) == name])
        if isinstance(value := holder[key], date):
            holder[key] = date.fromisoformat(rng.choice(DAYS[:3]))
        else:
            far = (
                (10**6, 10**11, 10**19, 10**400) if type(value) is int else (1e-320, 1e308, -1e308)
            )
            holder[key] = rng.choice((0, 1, -value, value + 1, *far))
        return root
    name = rng.choice(sorted({str(key) for _, key in places}))
    holder, key = rng.choice([place for place in places if str(place[1]) == name])
    value, (other, other_key) = holder[key], rng.choice(places)
    match rng.randrange(8):
        case 0:
            del holder[key]
        case 1:
            holder[key] = deepcopy(other[other_key])
        case 2 if isinstance(holder, dict):
            holder[rng.choice((str(other_key), _word(rng)))] = deepcopy(value)
        case 3 | 4 | 5 if isinstance(value, str):
            holder[key] = changed_text(value, rng)
        case 3 | 4 if isinstance(value, list):
            holder[key] = value * _times(rng, 5 * len(str(value)))
        case _:
            holder[key] = deepcopy(rng.choice((*VALUES, [value])))
    return root


def _json(data: bytes, rng: Random) -> bytes:
    lines = data.splitlines() if b"}\n{" in data else [data]
    at = rng.randrange(len(lines))
    lines[at] = json.dumps(_change_value(json.loads(lines[at]), rng), separators=",:").encode()
    return b"\n".join(lines)


def _toml(data: bytes, rng: Random) -> bytes:
    return tomlkit.dumps(_change_value(tomllib.loads(data.decode()), rng)).encode()


def zipped(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zip(data: bytes, rng: Random) -> bytes:
    parts = unzipped(data)
    weights = [10 if re.search(r"(sheet\d|document|content|/\d)\.\w+$", n) else 1 for n in parts]
    (name,) = rng.choices(list(parts), weights)
    match rng.randrange(20):
        case 0:
            del parts[name]
        case 1:
            parts[changed_text(name, rng)] = parts[name]
        case 2:
            parts[name] = rng.choice(list(parts.values()))
        case 3:
            # In the directory, which no checksum covers.
            at = data.index(b"PK\x01\x02")
            return data[:at] + _bytes(data[at:], rng)
        case _:
            parts[name] = mutated(parts[name], rng)
    return zipped(parts)


def _gzip(data: bytes, rng: Random) -> bytes:
    return gzip.compress(mutated(gzip.decompress(data), rng), 1, mtime=0)


def _pdf(data: bytes, rng: Random) -> bytes:
    writer = PdfWriter(clone_from=io.BytesIO(data))
    page = rng.choice(writer.pages)
    if rng.random() < 0.7:
        content = generic.DecodedStreamObject()
        content.set_data(_text(page.get_contents().get_data(), rng))
        page.replace_contents(content)
    else:
        holder = rng.choice((page, page, writer.root_object))
        key = rng.choice([*holder, "/Rotate", "/CropBox", "/Annots", "/UserUnit"])
        while isinstance(inner := holder.get(key, generic.NullObject()).get_object(), dict):
            if not inner or rng.random() < 0.3:
                break
            holder, key = inner, rng.choice(list(inner))
        number = generic.FloatObject(rng.choice((0, -1, 90, 1e-9, 1e30)))
        holder[generic.NameObject(key)] = rng.choice(
            (
                *(number, generic.NullObject(), generic.TextStringObject(_word(rng))),
                *(generic.ArrayObject([number] * rng.randrange(5)), page.indirect_reference),
            )
        )
    writer.write(file := io.BytesIO())
    return file.getvalue()


_BY_START = ((b"PK\x03\x04", _zip), (b"\x1f\x8b", _gzip), (b"%PDF-", _pdf))
