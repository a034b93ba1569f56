"""The `[notice]` table of `audit.toml`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from ll144.config.fields import Date, File, Prose, Section, as_list

Audience = Literal["candidates", "employees"]


def _nonblank_items(value: Any) -> Any:
    return [item for item in as_list(value) if not isinstance(item, str) or item.strip()]


Items = Annotated[tuple[Prose, ...], BeforeValidator(_nonblank_items)]


class Notice(Section):
    """The facts that only the employer can give for its notice to candidates or employees."""

    audience: Audience = "candidates"
    """Candidates for a job, or employees who are being considered for promotion."""
    positions: Prose = ""
    assesses: Items = ()
    accommodation: Prose = ""
    """How to ask for an alternative selection process or a reasonable accommodation."""
    alternative: Prose = ""
    """The alternative process, where the employer offers one."""
    data_types: Items = ()
    data_source: Prose = ""
    retention: Prose = ""
    data_requests: Prose = ""
    """Where to send a written request about the data."""
    audit_url: Prose = ""
    posted_on: Date | None = None
    last_use: Date | None = None
    closed_on: Annotated[tuple[Date, ...], BeforeValidator(_nonblank_items)] = ()
    """Days on which the employer is closed, beyond weekends and public holidays."""
    out: File | None = None
