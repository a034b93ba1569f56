"""The `[record]` table of `audit.toml`."""

from pydantic import Field

from ll144.config.fields import Date, Files, Prose, Section, Value, Values


class Response(Section):
    """The auditor's answer to the findings about one or more categories."""

    category: Values = Field(min_length=1)
    measure: Value = ""
    """If blank, the response covers every measure."""
    job_relatedness: Prose = ""
    action: Prose = ""
    owner: Prose = ""
    due: Date | None = None


class Record(Section):
    """What only the user can add to the audit record: the tool's files, responses and so on."""

    tool_version: Prose = ""
    prompt_file: Files = ()
    rules_file: Files = ()
    rubric_file: Files = ()
    other_files: Files = ()
    covers: Prose = ""
    pulled_by: Prose = ""
    export_filters: Prose = ""
    """The filters that were applied before ll144 saw the data."""
    large_federal_contractor: bool | None = None
    responses: tuple[Response, ...] = ()
