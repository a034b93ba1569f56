"""Which audits an employer may rely on and post."""

import shutil
from dataclasses import replace

import pytest
from pypdf import PdfWriter

import ll144
from ll144.commands.post.files import posting_files
from ll144.commands.post.summary_text import tools_named
from ll144.commands.verify.posted_pdf import read_posted
from tests.commands.post.registers import EMPLOYER, MAKER, audit, dates, reviewed, text_of, tool
from tests.making import complete, frame, run

pytestmark = pytest.mark.heavy

ROWS = (
    "Sex,Race,Selected\n"
    + "Male,White,Yes\nFemale,Asian,No\nFemale,White,Yes\nMale,Asian,No\n" * 40
)
NEW, OLD = "2026-02-02", "2026-01-19"
OTHER = EMPLOYER | {"name": "Example Employer LLC"}
POOLED = {"data": "pooled", "basis": "contributed"}
TEST = {"data": "test", "basis": "too_little_data"}


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    ll144.audit(frame(ROWS), complete(report={"final": True})).write(folder / "final")
    ll144.audit(frame(ROWS), complete(auditor={"signed_by": ""})).write(folder / "draft")
    for_clients = complete(
        audit={"commissioned_by": "vendor", "employer": ""},
        tool={"distribution_date": ""},
        data={"kind": "pooled"},
        report={"final": True},
    )
    ll144.audit(frame(ROWS), for_clients).write(folder / "vendor")
    pooled = {"kind": "pooled", "pooled_basis": "contributed"}
    tested = {"kind": "test", "why_not_historical": "Too few.", "how_generated": "By hand."}
    for name, data, more in (
        ("pooled", pooled, {}),
        ("new", pooled | {"pooled_basis": "never_used"}, {}),
        ("test", tested, {"language": "es"}),
    ):
        config = complete(data=data, report={"final": True, **more})
        ll144.audit(frame(ROWS), config).write(folder / name)
    return folder


def posted_audits(review):
    return [name for name in posting_files(review) if name.startswith("public/audits")]


def of_file(folder, path, first_use="2024-06-03", employer=EMPLOYER, **more):
    entry = tool(first_use=first_use, audits=[{"summary": path, **more}])
    return reviewed("2026-03-09", entry, folder=folder, employer=employer)


@pytest.mark.parametrize(
    ("data", "basis", "first_use", "said"),
    [
        # The examples of 6 RCNY § 5-302, and what they rule out.
        ("pooled", "never_used", NEW, "had never used the tool"),
        ("test", "never_used", NEW, "had no historical data"),
        ("pooled", "contributed", OLD, "provided historical data from its own use"),
        ("test", "too_little_data", OLD, "too little historical data"),
        ("pooled", "never_used", OLD, None),
        ("test", "never_used", OLD, None),
        ("pooled", "too_little_data", OLD, None),
        ("test", "contributed", OLD, None),
        ("pooled", "none", NEW, None),
        ("pooled", "", NEW, None),
        ("", "", NEW, None),
    ],
)
def test_the_page_states_a_reason_only_where_the_rule_gives_one(data, basis, first_use, said):
    review = reviewed(
        "2026-03-02", tool(first_use=first_use, audits=[audit(data=data, basis=basis)])
    )
    page = posting_files(review)["public/index.html"]
    assert (b"vendor.example/audit" in page) == bool(said) == (not review.having("problem"))
    if said:
        assert "Example Employer may rely on it because" in text_of(page)
        assert said in text_of(page)
    else:
        assert "audit.lacking" in dates(review, "overdue")
        assert "may rely" not in text_of(page)


def test_our_own_summary_needs_nothing_typed_and_is_posted_in_both_forms(issued):
    review = of_file(
        issued, "final/public/summary.pdf", employer=EMPLOYER | {"name": "EXAMPLE  Employer"}
    )
    files = posting_files(review)
    assert not review.having("problem")
    assert "most recent bias audit March 2, 2026" in text_of(files["public/index.html"])
    for form in ("pdf", "html"):
        original = (issued / f"final/public/summary.{form}").read_bytes()
        assert files[f"public/audits/example-tool-2026-03-02.{form}"] == original


@pytest.mark.parametrize(
    ("path", "more", "kind"),
    [
        ("draft/public/summary.pdf", {}, "draft"),
        ("final/confidential/appendix.pdf", {"date": "2026-03-02", "data": "own"}, "confidential"),
        ("final/public/summary.pdf", {"date": "2026-03-05"}, "other_date"),
        ("final/public/summary.pdf", {"employer": OTHER}, "other_employer"),
        ("vendor/public/summary.pdf", {"data": "own"}, "vendors_audit"),
        ("final/public/summary.pdf", POOLED, "other_data.own"),
        ("final/public/summary.pdf", POOLED | {"employer": OTHER}, "one_employer"),
        ("final/public/summary.pdf", TEST | {"employer": OTHER}, "one_employer"),
        ("vendor/public/summary.pdf", TEST, "other_data.pooled"),
        ("test/public/summary.pdf", POOLED | {"employer": OTHER}, "other_data.test"),
        ("pooled/public/summary.pdf", {"data": "own"}, "other_data.pooled"),
        ("new/public/summary.pdf", POOLED, "other_basis"),
        ("new/public/summary.pdf", {}, "used_before.pooled"),
        ("final/public/summary.csv", {}, "unreadable"),
        ("gone.pdf", {}, "unreadable"),
    ],
)
def test_what_must_not_be_posted_is_left_off(issued, path, more, kind):
    review = of_file(issued, path, **more)
    assert list(dates(review, "problem")) == [f"finding.{kind}"]
    assert not [name for name in posting_files(review) if name.startswith("public/audits")]


def test_a_summary_that_lost_a_page_is_left_off(issued, tmp_path):
    writer = PdfWriter(clone_from=issued / "final/public/summary.pdf")
    writer.remove_page(1)
    writer.write(tmp_path / "cut.pdf")
    assert list(dates(of_file(tmp_path, "cut.pdf"), "problem")) == ["finding.altered"]


def test_a_vendors_summary_of_ours_gets_this_employers_date_and_reason(issued):
    review = of_file(issued, "vendor/public/summary.pdf", data="pooled", basis="contributed")
    text = text_of(posting_files(review)["public/index.html"])
    assert "(when we began using it) June 3, 2024" in text
    assert "Example Employer may rely on it because it provided" in text


def test_two_distribution_dates_are_a_problem(issued):
    review = of_file(issued, "final/public/summary.pdf", first_use="2024-07-01")
    assert list(dates(review, "problem")) == ["finding.other_first_use"]


@pytest.mark.parametrize(
    ("fault", "kind", "named"),
    [
        ("none", None, ""),
        ("table", "finding.incomplete", "table"),
        ("unknown", "finding.incomplete", "unknown"),
        ("own", "finding.seems.pooled", "several employers"),
    ],
)
def test_another_firms_pdf_is_checked(tmp_path, fault, kind, named):
    tables, opening = MAKER["tables"](), MAKER["OPENING"]
    if fault == "table":
        del tables["Intersectional"]
    pdf = MAKER["vendor_audit"](tables, opening[:-1] if fault == "unknown" else opening)
    (tmp_path / "theirs.pdf").write_bytes(pdf)
    data = "own" if fault == "own" else "pooled"
    review = of_file(tmp_path, "theirs.pdf", date="2026-01-20", data=data, basis="contributed")
    assert [(x.kind, named in x.text) for x in review.having("problem")] == [(kind, True)] * bool(
        kind
    )
    confirmed = of_file(
        tmp_path, "theirs.pdf", date="2026-01-20", data=data, basis="contributed", read_through=True
    )
    assert list(dates(confirmed, "problem")) == [kind] * (fault == "own")
    assert "finding.unchecked" not in dates(review, "note")
    assert posting_files(review)["public/audits/example-tool-2026-01-20.pdf"] == pdf


def test_a_pdf_with_no_tables_is_never_passed_as_checked(tmp_path):
    (writer := PdfWriter()).add_blank_page(612, 792)
    writer.write(tmp_path / "scan.pdf")
    review = of_file(tmp_path, "scan.pdf", date="2026-01-20", data="own")
    assert "finding.unchecked" in dates(review, "note")


@pytest.mark.parametrize("read_through", [False, True])
@pytest.mark.parametrize(
    ("stated", "kind"),
    [
        (POOLED | {"date": "2026-02-20"}, "seems_dated"),
        (TEST | {"date": "2026-01-20"}, "seems.pooled"),
    ],
)
def test_no_reading_settles_a_conflict_with_the_pdf(tmp_path, stated, kind, read_through):
    (tmp_path / "theirs.pdf").write_bytes(MAKER["vendor_audit"]())
    review = of_file(tmp_path, "theirs.pdf", **stated, read_through=read_through)
    assert list(dates(review, "problem")) == [f"finding.{kind}"]


@pytest.mark.parametrize(("name", "more"), [("pooled", {}), ("pooled", POOLED), ("test", TEST)])
def test_our_own_summary_is_posted_where_the_register_agrees_with_it(issued, name, more):
    review = of_file(issued, f"{name}/public/summary.pdf", **more)
    assert (review.having("problem"), len(posted_audits(review))) == ([], 2)
    assert not {"finding.test_data", "finding.data_unread"} & dates(review, "note").keys()


@pytest.mark.parametrize("kept", ["all", "info", "xmp"])
def test_another_document_of_ours_is_no_summary(tmp_path, kept):
    (theirs := tmp_path / "theirs.pdf").write_bytes(MAKER["vendor_audit"]())
    run("check", theirs, "--out", tmp_path / "checked")
    writer = PdfWriter(clone_from=next(tmp_path.glob("checked/**/*.pdf")))
    if kept == "info":
        writer.xmp_metadata = None
    elif kept == "xmp":
        writer.metadata = None
    writer.write(tmp_path / "report.pdf")
    review = of_file(tmp_path, "report.pdf", date="2026-01-20", data="own", read_through=True)
    assert (list(dates(review, "problem")), posted_audits(review)) == (["finding.not_summary"], [])


@pytest.mark.parametrize(
    ("other", "is_shared", "kind"),
    [
        ("example  INTERVIEWER", False, "names_another"),
        ("Example Interviewer", True, "names_another"),
        ("Video Test", True, "shared"),
        ("Video Test", False, None),
    ],
)
def test_another_tools_audit_clears_no_lapse(tmp_path, other, is_shared, kind):
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / name).write_bytes(MAKER["vendor_audit"]())
    lapsed = tool(
        first_use="2025-02-03", audits=[audit("2025-01-20"), audit(summary="a.pdf", **POOLED)]
    )
    second = tool(name=other, audits=[audit(summary="b.pdf", **POOLED) if is_shared else audit()])
    review = reviewed("2026-03-09", lapsed, second, folder=tmp_path)
    found = {one.kind for one in review.items if one.subject == "Example Tool"}
    assert f"finding.{kind or 'unnamed'}" in found
    assert review.tools[0].latest.day.year == (2025 if kind else 2026)
    assert (review.tools[1].latest is None) == (kind == "shared")


def test_our_own_summary_of_another_tool_is_left_off(issued):
    entry = tool(name="Example Tool+", audits=[{"summary": "final/public/summary.pdf"}])
    review = reviewed("2026-03-09", entry, tool(), folder=issued)
    assert (list(dates(review, "problem")), posted_audits(review)) == (
        ["finding.names_another"],
        [],
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("An audit of Screen\nPro.", ["Screen Pro"]),
        ("Screen Pro and SCREEN", ["Screen Pro", "Screen"]),
        ("Screening by C++ and Test 4.2", []),
        ("Test 4. Written in C", ["Test 4", "C"]),
    ],
)
def test_a_name_inside_another_does_not_count(issued, text, named):
    posted = replace(read_posted(issued / "final/public/summary.pdf"), pages=(text,))
    assert set(tools_named(posted, ["C", "Screen", "Screen Pro", "Test 4"])) == set(named)


@pytest.mark.parametrize("fault", ["edited", "no manifest", "bad manifest", "another audit's PDF"])
def test_a_web_page_that_no_manifest_vouches_for_is_not_posted(issued, tmp_path, fault):
    folder = shutil.copytree(issued / "final", tmp_path / "final")
    page, manifest = folder / "public/summary.html", folder / "confidential/manifest.json"
    if fault == "edited":
        page.write_bytes(page.read_bytes().replace(b"</body>", b"<p>No bias.</p></body>"))
    elif fault == "no manifest":
        manifest.unlink()
    elif fault == "bad manifest":
        manifest.write_text("[")
    else:
        shutil.copy(issued / "pooled/public/summary.pdf", folder / "public")
    review = of_file(folder, "public/summary.pdf")
    assert posted_audits(review) == ["public/audits/example-tool-2026-03-02.pdf"]


def test_test_data_prompts_for_its_explanation():
    for stated, is_asked in ((TEST, True), (POOLED, False), (TEST | {"read_through": True}, False)):
        notes = reviewed("2026-03-09", tool(audits=[audit(**stated)])).having("note")
        assert any("§ 5-302(b)" in one.text for one in notes) == is_asked


def test_a_date_that_the_pdf_may_mean_is_no_problem(tmp_path):
    pdf = MAKER["vendor_audit"](MAKER["tables"](), ["Date of audit: 01/02/2026"])
    (tmp_path / "theirs.pdf").write_bytes(pdf)
    review = of_file(tmp_path, "theirs.pdf", date="2026-02-01", data="pooled", basis="contributed")
    assert "finding.seems_dated" not in dates(review, "problem")
    assert "finding.seems_dated" in dates(review, "note")
