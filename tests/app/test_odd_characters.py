from tests.app.applicants import PEOPLE, adding


def test_the_app_warns_once_of_marks_and_issues_the_report(audit_of):
    audit = audit_of(adding(PEOPLE, Site=["مخازن"]), stated=True, columns={"by": "Site"})
    page = audit.issue()
    assert (audit.folder / "audit-report/confidential/appendix.pdf").is_file()
    assert "in place of characters that it cannot show" in page.text
    assert "مخازن" in page.text
    assert "in place of characters" not in audit.page("sign").text
