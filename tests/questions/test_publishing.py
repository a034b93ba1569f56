"""Which of the data's own values reach the public files."""

import csv

import docx
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ll144
from ll144.commands.verify import verify
from ll144.pipeline.outputs import report_files
from ll144.questions.answers import make_choice
from ll144.questions.collector import assuming
from ll144.questions.private_values import are_plain, look_personal, names_someone
from ll144.results.audit import public_part
from tests.making import config, notices, pdf_text


def data(**columns):
    """48 synthetic applicants, with `columns` given as the values to go round."""
    rows = range(48)
    base = {
        "Sex": ["Female" if n % 8 < 4 else "Male" for n in rows],
        "Race": ["White"] * 48,
        "Selected": ["Yes" if n % 5 < 2 else "No" for n in rows],
    }
    return pl.DataFrame(base | {k: [v[n % len(v)] for n in rows] for k, v in columns.items()})


def routes(column, value, other="Kiosk"):
    """For each way into the summary, the settings by which `value` would take it."""
    chosen = {"selection": {"column": "Selected"}}
    return {
        "filter": chosen | {"scope": {"filters": [{"column": column, "drop": [value]}]}},
        "segments": chosen | {"columns": {"by": column}, "report": {"publish_segments": True}},
        "classes": {"classes": {"column": column}},
        "ordered": {"classes": {"column": column, "order": [value, other, "Web"]}},
        "stages": {
            "funnel": {"column": column, "stages": [value, other, "Web"], "tool_decides": value}
        },
    }


def audited(route, column, value, **more):
    settings = routes(column, value)[route] | more
    return ll144.audit(data(**{column: [value, "Kiosk", "Web"]}), config(**settings))


def public(result):
    """All that the public files are built from."""
    return public_part(result).model_dump_json()


def asked(result):
    return [one for one in result.open_questions if one.kind == "publish_values"]


@pytest.mark.parametrize("route", routes("", ""))
@pytest.mark.parametrize("version", [1, 2])
def test_a_name_is_withheld_with_a_warning(route, version):
    result = audited(route, "Channel", "sent by Jane Roe", version=version)
    assert "Roe" not in public(result)
    assert any(code.startswith("personal_") for code in notices(result))
    assert len(asked(result)) == version - 1


@pytest.mark.parametrize("route", ["filter", "segments", "classes"])
def test_version_2_publishes_a_value_only_once_it_is_approved(route):
    # Nothing shows that this is a name.
    value, settings = "Zorvath Quill", routes("Channel", "Zorvath Quill")[route] | {"version": 2}
    rows = data(Channel=[value, "Kiosk", "Web"])
    assert value in public(audited(route, "Channel", value))
    before = ll144.audit(rows, config(**settings))
    assert value not in public(before)
    (question,) = asked(before)
    for choice, is_printed in zip(question.choices, (True, False), strict=True):
        make_choice(answered := config(**settings).model_dump(exclude_unset=True), choice)
        after = ll144.audit(rows, config(**answered))
        assert (value in public(after), asked(after)) == (is_printed, [])
        assert after.measures == before.measures


def test_a_value_that_turns_up_later_is_asked_about_and_holds_up_the_final():
    report = {"publish_segments": True, "approved_values": {"channel": ["kiosk", "Web"]}}
    (question,) = asked(audited("segments", "Channel", "Fair 2", version=2, report=report))
    assert question.choices[0].changes[0].value == ["kiosk", "Web", "Fair 2"]
    with pytest.raises(ll144.ConfigError, match="1 open question"):
        audited("segments", "Channel", "Zed", version=2, report=report | {"final": True})


def test_before_version_2_the_same_settings_overrule_the_guess():
    report = {"approved_values": {"Channel": "Robert Example Staffing"}}
    assert "Robert" in public(
        audited("filter", "Channel", "Robert Example Staffing", report=report)
    )
    answers = {"publish_values: Channel": "withhold"}
    assert "Zorvath" not in public(audited("filter", "Channel", "Zorvath", answers=answers))


def test_a_clean_audit_is_asked_nothing():
    rows = data(Place=["New York City", "Boston"], Job=["Sales"] * 2 + ["Chefs"] * 2, Tier="ABC")
    settings = {
        "scope": {"filters": [{"column": "Place", "keep": "New York City"}]},
        "columns": {"by": "Job"},
        "classes": {"column": "Tier"},
    }
    result = ll144.audit(rows, config(version=2, **settings))
    assert not asked(result)
    assert "New York City" in public(result)
    for route in ("ordered", "stages"):
        assert not asked(result := audited(route, "Step", "Phone Screen", version=2))
        assert "Phone Screen" in public(result)


def test_segments_of_single_people_are_withheld_whatever_they_are_called():
    rows = data(Code=[f"k{n}x" for n in range(48)])
    result = ll144.audit(rows, config(**routes("Code", "")["segments"]))
    assert (len(result.segments), public_part(result).segments) == (48, ())


def test_withheld_classes_keep_their_tables_and_their_gaps():
    rows = data(Desk=["Jane Roe", "Kiosk", "Web", ""])
    settings = routes("Desk", "Jane Roe")["ordered"] | {"selection": {"column": "Selected"}}
    part = public_part(result := ll144.audit(rows, config(**settings)))
    keys = {one.measure.key: one.selected for one in part.measures}
    assert keys.items() >= {"#1": 12, "#2": 12, "#3": 12, "#2 or higher": 24}.items()
    assert len(part.gaps) == len(result.account.gaps) > 0
    assert {gap.measure for gap in part.gaps} <= set(keys)


def test_a_name_in_a_header_stays_out_too():
    scores = {"Score": [str(n) for n in range(7)], "Jane Roe score": [str(n) for n in range(5)]}
    settings = config(
        version=2,
        scores=[{"column": name} for name in scores],
        scope={"filters": [{"column": "Seen by John Roe?", "keep": "Kiosk"}]},
    )
    result = ll144.audit(data(**scores, **{"Seen by John Roe?": ["Kiosk"]}), settings)
    assert [one.measure.key for one in public_part(result).measures] == ["scoring:#1", "scoring:#2"]
    assert (
        b"Roe" not in report_files(result, settings, "public/summary.html")["public/summary.html"]
    )


@pytest.mark.heavy
def test_no_file_that_others_get_has_a_withheld_value(tmp_path):
    rows = data(
        Recruiter=["Quux A", "Quux B"],
        Notes=["ok"] * 6 + ["fired Quux"],
        Desk=["Ms. Quux", "Kiosk", "Web"],
        Client=["Example One"] * 3 + ["Example Two"] * 2,
    )
    settings = config(
        audit={"commissioned_by": "vendor"},
        columns={"by": "Recruiter", "employer": "Client"},
        classes={"column": "Desk"},
        scope={"filters": [{"column": "Notes", "drop": "fired Quux"}]},
        report={"publish_segments": True, "word": True},
    )
    (result := ll144.audit(rows, settings)).write(tmp_path)
    assert {"personal_filter", "personal_segments", "personal_names"} <= set(notices(result))
    given_out = [*tmp_path.glob("public/*"), *tmp_path.glob("confidential/letters/*")]
    assert len(given_out) == 6
    for path in given_out:
        text = pdf_text(path) if path.suffix == ".pdf" else ""
        text += path.name + path.read_text("latin-1")
        assert "Quux" not in text, path
    assert "Quux" not in docx.Document(tmp_path / "confidential/summary.docx").element.xml
    assert "Quux" in pdf_text(tmp_path / "confidential/appendix.pdf")


@pytest.mark.heavy
def test_a_report_verifies_whether_its_release_withheld_or_not(tmp_path):
    data(Recruiter=["Quux A", "Quux B"]).write_csv(tmp_path / "a.csv")
    (path := tmp_path / "audit.toml").write_text(
        '[input]\nfiles = "a.csv"\n[columns]\nby = "Recruiter"\n[report]\npublish_segments = true'
    )
    ll144.audit(path).write(tmp_path / "now")
    with assuming({"publish_values": "publish"}):
        ll144.audit(path).model_copy(update={"ll144_version": "0.1.0"}).write(tmp_path / "then")
    assert "Quux" in (tmp_path / "then/public/summary.csv").read_text()
    assert "Quux" not in (tmp_path / "now/public/summary.csv").read_text()
    (posted := tmp_path / "posted.pdf").write_bytes(
        (tmp_path / "now/public/summary.pdf").read_bytes()
    )
    for report in (tmp_path / "then", posted):
        assert {one.kind for one in verify([path, report])} == {"agrees", "note"}


@pytest.mark.parametrize(
    ("header", "value"),
    [
        *((header, "Zed3 Quux") for header in ("Applicant", "Name", "hiringManagerName", "Notes")),
        *((header, "Quux") for header in ("Last name", "Referred by", "Assigned to", "E-mail")),
        *(("X", value) for value in ("ROE, JANE", "josé núñez", "Dr. Quux", "Austin Quux")),
        *(("X", value) for value in ("q@example.com", "(212) 555-0100", "000-12-3456")),
    ],
)
def test_what_looks_personal(header, value):
    assert look_personal(header, ["Web", value])


@pytest.mark.parametrize(
    ("header", "value"),
    [
        *(
            (header, "Chefs")
            for header in ("Job Name", "Job Family", "Applied to", "Candidate Type")
        ),
        *(("Site", value) for value in ("San Jose", "St. Louis Park", "Austin, TX", "Charlotte")),
        *(("Site", value) for value in ("Virginia Beach", "Madison Avenue", "Santa Ana Store")),
        *(("Job", value) for value in ("Sr. Engineer", "MS SQL Analyst", "REQ-2025-0012")),
        ("Manager", "Yes"),
    ],
)
def test_what_does_not(header, value):
    assert not look_personal(header, [value])


@pytest.mark.parametrize(
    "value", ["Amber Green", "J. R.", "李明", "李", "3/4/1990", "48213", "Иван"]
)
def test_what_could_be_a_person_is_not_plain(value):
    assert not are_plain(["Tier 1", value])


@given(st.text(), st.text())
def test_no_text_around_a_name_hides_it(before, after):
    assert names_someone(f"{before} of Jane Roe {after}")


def test_no_common_given_name_with_a_common_surname_is_plain(reference_data):
    def column(name):
        with (reference_data / "names" / name).open(encoding="utf-8") as file:
            return [row[0] for row in list(csv.reader(file))[1:] if row[0]]

    surnames = [x for x in column("census2010_surnames_top1000.csv") if are_plain([x])]
    given_names = [x for x in column("tzioumis_firstnames.csv") if are_plain([f"{x} 1"])]
    assert [f"{a} {b}" for a in given_names for b in surnames if are_plain([f"{a} {b}"])] == []


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Kwabena Mensah", True),
        ("Katarzyna Nowak", True),
        ("Palo Alto", False),
        ("Hong Kong", False),
    ],
)
def test_a_full_name_is_known_though_its_given_name_is_rare(value, expected):
    assert names_someone(value) == expected
