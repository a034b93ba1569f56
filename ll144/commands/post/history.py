"""Remembers what a register's notices and page said, so that a later change to them is noticed.

A register has only the day of a notice or a posting. What went out on that day is taken to be
what the employer confirmed, or else what had last been produced.
"""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from ll144.commands.notice.document import in_language
from ll144.config.notice import Audience, ToolText
from ll144.config.register import Employer, EmployerText, Register, RegisteredTool
from ll144.errors import InputError, OutputError
from ll144.locks import folder_lock
from ll144.report.wording import ENGLISH


class Version(BaseModel, frozen=True):
    seen_on: date
    given_on: date | None
    """The day of notice or of posting that the register had by then."""
    confirmed: bool = False
    """Whether the employer said that this very version went out."""


class NoticeVersion(Version, frozen=True):
    tool: str
    audience: Audience
    assesses: tuple[str, ...]
    digests: dict[str, str]
    """Of all that it says, by language."""

    def lacks(self, assesses: Iterable[str]) -> list[str]:
        listed = set(map(_folded, self.assesses))
        return [one for one in assesses if _folded(one) not in listed]


class PageVersion(Version, frozen=True):
    digests: dict[str, str]
    """Of all that it says, by tool."""


V = TypeVar("V", bound=Version)


class History(BaseModel, frozen=True):
    format: Literal["ll144-history"] = "ll144-history"
    version: Literal[1] = 1
    notices: tuple[NoticeVersion, ...] = ()
    pages: tuple[PageVersion, ...] = ()

    def of_tool(self, register: Register, tool: RegisteredTool) -> tuple[NoticeVersion, ...]:
        """Its notices, with those under a name that has left the register and had its dates."""
        present = {one.name for one in register.tools}
        names = {tool.name} | {
            one.tool
            for one in self.notices
            if one.tool not in present
            and one.given_on
            and one.given_on == tool.notified_on(one.audience)
            and len(one.lacks(tool.assesses)) < len(tool.assesses)
        }
        return tuple(one for one in self.notices if one.tool in names)

    def with_notices(
        self, register: Register, today: date, confirmed: Collection[tuple[str, Audience]] = ()
    ) -> "History":
        notices = list(self.notices)
        for tool in (one for one in register.tools if one.assesses):
            digests = {
                language: notice_digest(register.employer, tool, language)
                for language in languages_of(register)
            }
            for audience in tool.audiences:
                given = tool.notified_on(audience)
                own = [one for one in notices if (one.tool, one.audience) == (tool.name, audience)]
                # It cannot have gone out before a day on which the notice still listed less.
                is_backdated = given and any(
                    one.seen_on > given and one.lacks(tool.assesses) for one in own
                )
                new = NoticeVersion(
                    seen_on=today,
                    given_on=given if given and given <= today else None,
                    confirmed=(tool.name, audience) in confirmed and not is_backdated,
                    tool=tool.name,
                    audience=audience,
                    assesses=tool.assesses,
                    digests=digests,
                )
                notices += [new] * _is_news(new, own)
        return self.model_copy(update={"notices": tuple(notices)})

    def with_page(self, page: PageVersion) -> "History":
        return self.model_copy(update={"pages": self.pages + (page,) * _is_news(page, self.pages)})


def _is_news(new: Version, earlier: Sequence[Version]) -> bool:
    same = {"seen_on": new.seen_on, "confirmed": False}
    return not earlier or earlier[-1].model_copy(update=same) != new


def given_version(versions: Sequence[V], day: date) -> V | None:
    """The version that went out on `day`. For a day before them all, it is the first."""
    dated = [one for one in versions if one.given_on == day]
    likeliest_first = (
        *(one for one in reversed(dated) if one.confirmed),
        *(one for one in dated if one.seen_on == day),
        *(one for one in reversed(versions) if one.seen_on <= day),
        *versions,
    )
    return next(iter(likeliest_first), None)


def languages_of(register: Register) -> list[str]:
    codes = (code.replace("_", "-").lower() for code in register.page.languages)
    return list(dict.fromkeys([ENGLISH, *codes]))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def digest(*facts: object) -> str:
    return hashlib.sha256("\0".join(map(str, facts)).encode()).hexdigest()[:24]


def notice_digest(employer: Employer, tool: RegisteredTool, language: str) -> str:
    own = [getattr(tool, key) for key in ToolText.model_fields]
    shared = [getattr(employer, key) for key in EmployerText.model_fields if key != "retention"]
    translated = (
        in_language(tool.translations, language),
        (in_language(employer.translations, language)),
    )
    texts = [text for one in translated if one for _, text in one]
    retention = tool.retention or employer.retention
    return digest(employer.name, tool.name, tool.vendor, *own, *shared, retention, *texts)


def history_path(register: Path) -> Path:
    return register.with_name(f".{register.stem}.history.json")


def read_history(path: Path) -> History:
    try:
        return History.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return History()
    except (OSError, ValidationError):
        raise InputError(
            f"{path}: cannot be read, or is from a newer ll144. It has what your earlier notices "
            "said. Restore it from a backup, or move it away to start again from today's."
        ) from None


def update_history(path: Path, change: Callable[[History], History]) -> None:
    """Write the history as `change` leaves it, with no other run's entries lost meanwhile."""
    unfinished = path.with_name(f"{path.name}.unfinished")
    try:
        with folder_lock(path.parent):
            earlier = read_history(path)
            if (history := change(earlier)) != earlier:
                unfinished.unlink(missing_ok=True)
                unfinished.write_text(history.model_dump_json(indent=1) + "\n", "utf-8")
                unfinished.replace(path)
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}), so a later change to a notice would go "
            "unnoticed. Keep your list of tools in a folder that you may write to."
        ) from None
