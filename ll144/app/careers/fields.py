"""The fields of each kind of entry in a register."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args

from ll144.app.audit.saving import as_text
from ll144.app.forms import Field, Kind, Option
from ll144.commands.notice.languages import language_name
from ll144.commands.post.coverage import TOOL_QUESTIONS, answer_key
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.folders import CONFIG
from ll144.commands.workspace.register_file import RegisterFile
from ll144.config.editing import KeyPath, value_at
from ll144.config.register import Coverage, JobCoverage
from ll144.errors import Error
from ll144.report.catalog import languages
from ll144.report.words import default_words

LINES = ("assesses", "already_notified", "data_types", "closed_on")
"""The lists, which are typed one item to a line."""
BOOLEANS = {"true": True, "false": False}

_EMPLOYER_TEXT: dict[str, tuple[str, str, str]] = {
    "accommodation": (
        "How to ask for an alternative or an accommodation",
        "Such as an email address and a telephone number.",
        "6 RCNY § 5-304(a)",
    ),
    "data_requests": (
        "Where to send a written request about the data",
        "An email or postal address.",
        "6 RCNY § 5-304(d)(2)",
    ),
    "retention": (
        "How long you keep the data",
        "And what then becomes of it. A tool can have a policy of its own.",
        "6 RCNY § 5-304(d)(1)",
    ),
}
_TOOL_TEXT: dict[str, tuple[str, str, str]] = {
    "purpose": ("What it is used to do", "Optional. Completes “The tool is used to”.", ""),
    "positions": ("The jobs that it is used for", "Optional.", ""),
    "assesses": (
        "The qualifications and characteristics that it assesses",
        "One to a line. If you add one later, give notice again before it is used.",
        "Admin. Code § 20-871(b)(2)",
    ),
    "alternative": ("The alternative process that you offer", "Optional. None is required.", ""),
    "data_types": ("The types of data collected for it", "One to a line.", "6 RCNY § 5-304(d)(1)"),
    "data_source": ("Where that data comes from", "", "6 RCNY § 5-304(d)(1)"),
    "retention": ("How long its data is kept", "Only if that differs from your usual policy.", ""),
}


class Fields:
    """Makes the fields of the entry at `base`. Each is named by its key within the entry."""

    def __init__(self, file: RegisterFile, base: KeyPath) -> None:
        self.file, self.base = file, tuple(base)
        self._values = file.register.model_dump()

    def __call__(
        self, name: str, label: str, kind: Kind = "text", table: str = "", **more: Any
    ) -> Field:
        path = (*((table,) if table else self.base), *name.split("."))
        value = value_at(self._values, path)
        if path[-1] in ("summary", "warranty"):
            value = value_at(self.file.settings(), path)
        if kind == "checkboxes":
            return Field(name, label, kind, tuple(value or ()), path=path, **more)
        if isinstance(value, tuple):
            value = "\n".join(" ".join(str(one).split()) for one in value)
        elif isinstance(value, bool) and kind == "radios":
            value = str(value).lower()
        return Field(name, label, kind, as_text(value, kind), path=path, **more)

    def prose(self, texts: dict[str, tuple[str, str, str]]) -> Iterator[Field]:
        for name, (label, hint, citation) in texts.items():
            yield self(name, label, _kind(name), hint=hint, citation=citation)

    def translations(self, texts: dict[str, tuple[str, str, str]]) -> Iterator[Field]:
        for code in self.file.register.page.languages:
            for name, (label, *_) in texts.items():
                label = f"{label}, in {language_name(code)}"
                yield self(f"translations.{code}.{name}", label, _kind(name))


def _kind(name: str) -> Kind:
    return "text" if name in ("purpose", "positions") else "prose"


def employer(field: Fields) -> Iterator[Field]:
    page = field.file.register.page
    yield field("name", "The employer's name", hint="Or the employment agency's.")
    yield from field.prose(_EMPLOYER_TEXT)
    hint = "Optional. Where you will upload it, from https:// on. Notices that you send link to it."
    yield field("url", "The page's web address", table="page", hint=hint)
    hint = "Optional. Beyond weekends and public holidays, one to a line, as in 2026-11-27."
    yield field("closed_on", "Days that you are closed", "prose", hint=hint)
    hint = (
        "The law sets no such time. Leave enough to get the data, the audit and the posting done."
    )
    yield field("renewal_days", "Days before a lapse to start the next audit", "number", hint=hint)
    is_inside = page.templates and field.file.workspace.holds_all(page.templates)
    codes = dict.fromkeys([*languages(page.templates if is_inside else None)[1:], *page.languages])
    yield field(
        "languages",
        "Other languages",
        "checkboxes",
        table="page",
        options=[Option(code, language_name(code)) for code in codes],
        hint="Optional. You translate your own words. Our Spanish is model-translated, so have a "
        "fluent reader check the page.",
    )
    yield from field.translations(_EMPLOYER_TEXT)


def tool(field: Fields) -> Iterator[Field]:
    yield field("name", "The tool's name")
    yield field("vendor", "Its vendor", hint="Optional.")
    decisions = [Option("hiring", "Hiring"), Option("promotion", "Promotion")]
    used_for = field(
        "decisions", "The decisions that it helps with", "checkboxes", options=decisions
    )
    yield replace(used_for, saved=used_for.saved or ("hiring",))
    yield from field.prose(_TOOL_TEXT)
    hint = "The day that you began, or will begin, using it. It is posted as the distribution date."
    yield field("first_use", "First use", "date", hint=hint, citation="6 RCNY § 5-303(a)(2)")
    yield field("last_use", "Last use", "date", hint="Leave it blank until you stop.")
    for audience in ("candidates", "employees"):
        how = default_words()(f"due.how.{audience}")
        hint = f"The day that you gave it {how}. Leave it blank until you have. "
        hint += "Change it if you give a new notice."
        hint = f"For promotion only. {hint}" if audience == "employees" else hint
        yield field(f"{audience}_notified_on", f"Notice given to {audience}", "date", hint=hint)
    hint = (
        "Optional. If you edited what it assesses after giving notice, and that notice did cover "
        "it, as when you fix a spelling, copy each such line here. No new notice is then due."
    )
    yield field("already_notified", "Edits that your notice already covered", "prose", hint=hint)
    saved = field("warranty", "").saved
    options = {"": "None", str(saved): "One that was set outside the app" if saved else "None"}
    options |= dict(_warranties(field.file))
    if len(options) > 1:
        hint = "Optional. The deadlines of any breach are then shown with the others."
        choices = [Option(*pair) for pair in options.items()]
        yield field("warranty", "The check of its warranty", "select", options=choices, hint=hint)
    yield from field.translations(_TOOL_TEXT)


def _warranties(file: RegisterFile) -> Iterator[tuple[str, str]]:
    for folder in file.workspace.work(CONFIG).values():
        try:
            if ConfigFile.read(file.workspace, folder).config.warranty:
                yield file.relative(folder / CONFIG), folder.name
        except Error:
            continue


def audit(field: Fields) -> Iterator[Field]:
    yield field("summary", "The summary's PDF", "hidden")
    hint = "If someone else has posted it. Give this, the PDF or both."
    yield field("url", "The summary's web address", hint=hint, citation="6 RCNY § 5-303(b)")
    hint = "As the summary gives it. One that ll144 made gives its date and auditor by itself."
    yield field("date", "Date of the audit", "date", hint=hint)
    yield field("auditor", "The auditor", hint="Optional.")
    kinds = [
        Option("own", "Ours alone"),
        Option("pooled", "Other employers' too", "as in most audits that a vendor hands out"),
        Option("test", "Test data", "not from real applicants"),
    ]
    yield field("data", "Whose data did it use?", "radios", options=kinds)
    bases = [
        Option("contributed", "We gave this auditor data from our own use of the tool"),
        Option("never_used", "We had never used the tool when it was audited"),
        Option("too_little_data", "There was too little historical data", "for test data only"),
        Option("none", "None of these"),
    ]
    yield field(
        "basis",
        "If the data was not yours alone, which is true?",
        "radios",
        options=bases,
        hint="Your answer is posted beside the summary, as your reason for relying on it.",
        citation="6 RCNY § 5-302",
    )
    yield field(
        "read_through",
        "I have read it through, and it is complete",
        "checkbox",
        hint="Optional, for what ll144 cannot read or find. It must give its date, its data's "
        "source and explanation, how many people are of unknown category, and the numbers, rates "
        "and impact ratios for every category. With test data, it must also say why historical "
        "data was not used, and how the test data was generated and obtained.",
        citation="6 RCNY §§ 5-302(b) and 5-303(a)(1)",
    )
    hint = "Leave it blank until it is on your website."
    yield field("posted_on", "Posted on", "date", hint=hint)


def _questions(field: Fields, model: type[Coverage | JobCoverage], *names: str) -> Iterator[Field]:
    words = default_words()
    for name in (*names, "covered"):
        choices = get_args(get_args(model.model_fields[name].annotation)[0]) or (True, False)
        options = [Option(str(one).lower(), words(answer_key(name, one))) for one in choices]
        citation = _CITATIONS.get(name, "")
        yield field(
            name, words(f"due.coverage.{name}"), "radios", options=options, citation=citation
        )
    yield field("reason", words("due.coverage.reason"), "prose", hint="It goes in your record.")


_CITATIONS = {
    "learns": "6 RCNY § 5-300",
    "weight": "6 RCNY § 5-300",
    "applicants": "DCWP FAQ I.5 and I.6",
    "in_city": "DCWP FAQ I.4",
    "location": "DCWP FAQ I.4",
}


def coverage(field: Fields) -> Iterator[Field]:
    yield from _questions(field, Coverage, *TOOL_QUESTIONS)


def job(field: Fields) -> Iterator[Field]:
    yield field("title", "The job")
    yield from _questions(field, JobCoverage, "location")


def request(field: Fields) -> Iterator[Field]:
    yield field("received_on", "Received on", "date")
    hint = "Optional. A ticket's number, not a name: it goes in your calendar and your record."
    yield field("reference", "Reference", hint=hint)
    yield field("answered_on", "Answered on", "date", hint="Leave it blank until you have.")
    yield field(
        "withheld_because",
        "The explanation that you gave for anything withheld",
        "prose",
        hint="Only if disclosing it would violate a law or interfere with an investigation.",
        citation="6 RCNY § 5-304(d)(3)",
    )
