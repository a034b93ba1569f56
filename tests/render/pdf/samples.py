"""Synthetic documents: one like a real summary, and one with every block at its most awkward."""

import hashlib
import math
from datetime import date
from io import BytesIO

from PIL import Image, ImageDraw

from ll144.render.blocks import (
    Axis,
    Bar,
    Bullets,
    Callout,
    Card,
    Cards,
    Column,
    Contents,
    Document,
    Facts,
    Heading,
    Histogram,
    Interval,
    Line,
    LineChart,
    Note,
    Paragraph,
    Shaded,
    Signature,
    Span,
    Table,
    Title,
)

RATIO = Axis(0.4, 1.2, ((0.4, "0.4"), (0.8, "0.8"), (1, "1.0"), (1.2, "1.2")), "", 0.8, 1)
SHARE = Axis(0, 1, ((0, "0%"), (0.5, "50%"), (1, "100%")))
DIGEST = hashlib.sha256(b"synthetic").hexdigest()
SENTENCE = "The figures in this synthetic example describe no real employer, tool or applicant. "
READINGS = {
    "plain": "0.80 or above",
    "muted": "Too few to judge",
    "caution": "Below 0.80, could be chance",
    "alert": "Below 0.80, significant",
}
RACES = (
    ("Hispanic or Latino", 1152, 392, 0.90, 0.81, 1.00, "plain"),
    ("White", 2670, 991, 0.98, 0.91, 1.06, "plain"),
    ("Black or African American", 1091, 304, 0.74, 0.66, 0.83, "alert"),
    ("Native Hawaiian or Pacific Islander", 11, 3, 0.72, 0.26, 1.50, "muted"),
    ("Asian", 1607, 607, 1.00, None, None, "plain"),
    ("Native American or Alaska Native", 53, 15, 0.75, 0.47, 1.11, "caution"),
    ("Two or More Races", 301, 99, 0.87, 0.73, 1.03, "plain"),
)


def document(*blocks, **changes):
    settings = {
        "title": "Bias audit of Example Screener",
        "author": "Example Audit LLP",
        "date": date(2026, 3, 2),
        "language": "en-US",
        "footer": "Example Screener 4.2 · synthetic example",
        "page_label": "Page {page} of {pages}",
        "stamp": "",
    }
    return Document(**settings | changes, blocks=blocks)


def picture(kind="PNG"):
    image = Image.new("RGBA", (480, 140), (0, 0, 0, 0))
    wave = [(x, 70 + 50 * math.sin(x / 17) * math.cos(x / 90)) for x in range(10, 470)]
    ImageDraw.Draw(image).line(wave, fill=(20, 40, 120, 255), width=4)
    content = BytesIO()
    (image if kind == "PNG" else image.convert("RGB")).save(content, kind)
    return content.getvalue()


def impact_row(name, people, selected, ratio, low, high, tone):
    return (
        name,
        f"{people:,}",
        f"{selected:,}",
        f"{selected / people:.1%}",
        (Span(f"{ratio:.2f}", strong=True),),
        (Span("–" if low is None else f"{low:.2f}–{high:.2f}", tone="muted"),),
        Interval(ratio, low, high, tone, f"{name}: ratio {ratio:.2f}"),
        (Span(READINGS[tone], tone == "alert", tone),),
    )


def impact_table(rows=RACES, *more):
    columns = (
        Column("Category", 118),
        Column("Applicants", 45, "right"),
        Column("Selected", 38, "right"),
        Column("Selection rate", 40, "right"),
        Column("Impact ratio", 32, "right"),
        Column("95% interval", 46, "right"),
        Column("Ratio and interval", 102, axis=RATIO),
        Column("Reading", 112),
    )
    return Table(columns, (*(impact_row(*row) for row in rows), *more))


def chart(count, name="Group"):
    depths = Axis(0, 100, tuple((k, str(k)) for k in range(0, 101, 20)), "Depth of the list")
    ratios = Axis(0.4, 1.2, RATIO.ticks, "Impact ratio", 0.8, 1)
    lines = tuple(
        Line(
            f"{name} {n + 1}",
            tuple(
                (k, None if (n, k) == (2, 50) else 1 - n * 0.05 + (n - 3) * 1.3 / (k + 2))
                for k in range(10, 101, 10)
            ),
        )
        for n in range(count)
    )
    return LineChart(depths, ratios, lines, f"Ratios of {count} groups by depth")


def summary():
    sexes = (
        ("Male", 3910, 1422, 1.0, None, None, "plain"),
        ("Female", 3320, 1106, 0.92, 0.86, 0.98, "plain"),
    )
    pairs = [(f"{race}, {sex}", *rest) for race, *rest in RACES for sex in ("male", "female")]
    nobody = ("Nobody", "0", "–", "–", "–", "–", "", (Span("No applicants", tone="muted"),))
    return document(
        Title(
            "New York City Local Law 144 · Summary of results",
            "Bias audit of Example Screener 4.2",
            "Used by Example Employer, Inc. to screen résumés",
        ),
        Facts(
            (
                ("Date of this audit", "March 2, 2026"),
                ("Distribution date", "June 3, 2024"),
                ("Next audit due by", "March 2, 2027"),
                ("Independent auditor", "Example Audit LLP"),
                ("Data", "Historical, Jan 1 – Dec 31, 2025"),
                ("People assessed", "7,642"),
            )
        ),
        Heading("What the audit found"),
        Paragraph((Span(SENTENCE), Span("One ratio is below 0.80. ", True), Span(SENTENCE * 3))),
        Cards(
            (
                Card("Sex: lowest ratio", "0.92", "Female", READINGS["plain"]),
                Card("Race: lowest ratio*", "0.74", RACES[2][0], READINGS["alert"], "alert"),
                Card("Both: lowest ratio*", "0.65", pairs[5][0], READINGS["alert"], "alert"),
            )
        ),
        Note("* Among categories of 50 people or more."),
        Heading("How to read the figures"),
        Paragraph(SENTENCE * 3),
        Heading("Sex"),
        impact_table(sexes),
        Note("412 people of unknown sex are left out."),
        Heading("The data"),
        Paragraph(SENTENCE * 3),
        Heading("Race/ethnicity"),
        impact_table(),
        Note(SENTENCE),
        Heading("Sex and race/ethnicity together"),
        impact_table(pairs[:-1], nobody),
        Note(SENTENCE * 3),
    )


def awkward():
    edges = (
        ("Point below the axis", 12345678, 1234567, 0.2, 0.123, 12.345, "alert"),
        ("All below the axis", 400, 4, 0.1, 0.05, 0.3, "caution"),
        ("Point above the axis", 9, 9, 1.6, 0.9, 2.4, "muted"),
        ("Point on the edge", 90, 9, 0.4, 0.2, 0.7, "plain"),
    )
    bell = tuple(math.exp(-(((k - 11) / 5) ** 2)) for k in range(20))
    tones = tuple(READINGS)
    return document(
        Title("Confidential appendix", "Łukasz & Søn <b>Ярослав</b> " + "Longname " * 19, SENTENCE),
        Callout("This is a draft", (SENTENCE * 2, "Two items are missing."), "alert"),
        Cards(tuple(Card("A label", "12,345,678", RACES[3][0], READINGS[t], t) for t in tones)),
        Heading("Contents", 2),
        Contents(),
        Heading("Drawings in rows"),
        Heading("Off the axis", 3),
        Paragraph(SENTENCE),
        impact_table(edges),
        Heading("Bars and histograms", 2),
        Table(
            (
                Column("Group"),
                Column("People", 0.1, "right"),
                Column("Share", axis=SHARE),
                Column("Scores", axis=Axis(0, 100, ((0, "0"), (100, "100")), "Score", 55)),
            ),
            (
                *(
                    (t, "1,000", Bar(n * 0.4, t, "A bar"), Histogram(bell[n:], "Scores"))
                    for n, t in enumerate(tones)
                ),
                ("All", "4,000", "", "No scores"),
            ),
            total=True,
        ),
        Heading("A map", 2),
        Table(
            (Column("Segment", 2), *(Column(race[0], 1, "center") for race in RACES)),
            tuple(
                (f"Site {n}", *(Shaded(f"0.{70 + n + k}", tones[n * k % 4]) for k in range(7)))
                for n in range(4)
            ),
        ),
        Heading("Charts"),
        chart(8),
        Note(SENTENCE),
        chart(2, "Sex"),
        chart(8, SENTENCE),
        Heading("Long text", new_page=True),
        Bullets((SENTENCE * 2, (Span("Strong. ", True), Span("A ≥ B − C")), "One\nTwo")),
        Facts((("SHA-256", DIGEST), ("Name", "N" * 200), ("Long", SENTENCE * 60)), columns=1),
        Cards((Card("Alone", "0.80", "One card", "Close to 0.80", "caution"),)),
        Callout("Commentary", (SENTENCE * 12,) * 7),
        Callout("", (SENTENCE,), "caution"),
        Table(
            (Column("File"), Column("SHA-256"), Column("Remark", 3)),
            (("a.csv", DIGEST, SENTENCE * 60), ("b.csv", DIGEST, SENTENCE)),
        ),
        Heading("Long and wide tables"),
        impact_table(RACES * 6),
        Note(SENTENCE),
        Table(
            (Column("Row"), *(Column(f"Stage {n}", 1, "right") for n in range(20))),
            (("First", *("12,345,678",) * 20),),
        ),
        Heading("Statement"),
        Paragraph(SENTENCE * 2),
        Signature("Alex Example", "Partner, March 2, 2026", picture(), "Alex Example's signature"),
        Signature("Sam Example", "Unsigned"),
        stamp="DRAFT",
        footer=SENTENCE * 4,
    )
