"""Composes the text of a new `audit.toml`: what the files show, and blanks for the rest."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

import tomlkit

from ll144.commands.init.question_comments import comment
from ll144.commands.init.survey import JoinedFile, Survey, sheet_keys
from ll144.errors import InputError, counted, listed, printable, quoted, typed
from ll144.intake.demographics import answers, choices, meaning
from ll144.intake.sources import Label
from ll144.labels import Unclear, Vocabulary
from ll144.resources import bundled, read_text
from ll144.results.profile import ColumnProfile

_COLUMNS_LISTED = 200


def _toml(value: str | Sequence[str]) -> str:
    if isinstance(value, str):
        return tomlkit.string(value).as_string()
    return f"[{', '.join(map(_toml, value))}]"


def _keys(values: Mapping[str, str | Sequence[str]]) -> Iterator[str]:
    return (f"{key} = {_toml(value)}" for key, value in values.items())


def _profile_text(profile: ColumnProfile) -> str:
    role = profile.role.replace("_", " ")
    use = f"{'used as' if profile.used else 'looks like'} {role} ({profile.certainty})"
    filled = f"{100 * profile.filled // max(profile.sampled, 1)}% filled"
    common = listed(one.value for one in profile.common)
    return f"{quoted(profile.column)}: " + "; ".join(filter(None, (role and use, filled, common)))


def template(path: Path, parts: Mapping[str, Iterable[str]]) -> str:
    """The commented config for `path`, with the lines of `parts` in their places."""
    filled = defaultdict(str, {name: "\n".join(lines) for name, lines in parts.items()})
    filled["name"] = typed(" ".join(printable(path.name).split()))
    text = Template(read_text(bundled("report_templates") / "init.toml.in")).substitute(filled)
    return re.sub(r"\n{3,}", "\n\n", text)


def config_path(file: Path, config: Path) -> str:
    """`file` as the config at `config` names it."""
    try:
        return Path(os.path.relpath(file.resolve(), config.parent.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return file.resolve().as_posix()


@dataclass
class ConfigWriter:
    """Composes the config. Calling `text` also lists the user's to-dos in `tasks`."""

    survey: Survey
    path: Path
    """Where the config will be written."""
    tasks: list[str] = field(default_factory=list)

    def text(self) -> str:
        parts = {
            "input": self._input(),
            "per_file": self._per_file(),
            "joins": (line for join in self.survey.joins for line in self._join(join)),
            "columns": self._columns(),
            "labels": self._labels(),
            "outcomes": self._outcomes(),
        }
        text = template(self.path, parts)
        if self.survey.fault:
            self.tasks.append(f"see to this, which stops the audit: {self.survey.fault}")
        return text

    def _values(self, column: str) -> list[Label]:
        labels: dict[str, Label] = {}
        for source in (source for source in self.survey.sources if source.has(column)):
            # The survey has met the same error, and reports it.
            with suppress(InputError):
                labels |= {x.text: x for x in source.load_aggregated([column]).labels(column)}
        return list(labels.values())

    def _looking_like(self, *roles: str) -> list[str]:
        profile = self.survey.plan.profile
        return [one.column for one in profile if one.role in roles and not one.used]

    def _perhaps(self, *roles: str) -> str:
        found = self._looking_like(*roles)
        return f"  # perhaps {listed(found)}" if found else ""

    def _input(self) -> Iterator[str]:
        given = self.survey.input
        yield f"files = {_toml([config_path(file, self.path) for file in given['files']])}"
        yield from _keys({key: given[key] for key in ("sheet", "sheets") if key in given})
        if "employers" in given:
            self.tasks.append(
                "check that each file is another employer's, and name them under [input]: "
                "equal IDs in the files are different people"
            )
        if len(given["files"]) > 1:
            yield "# If each file is another employer's: their names, in the order of the files."
            yield f"employers = {_toml(given.get('employers', []))}"

    def _per_file(self) -> Iterator[str]:
        per_file = self.survey.input.get("per_file", {})
        for name, own in per_file.items():
            if sheets := {key: own[key] for key in ("sheet", "sheets") if key in own}:
                yield from (f"\n[input.per_file.{_toml(name)}]", *_keys(sheets))
            if "columns" not in own:
                continue
            self.tasks.append(f"check which column of {name} is which")
            yield "\n# The audit's name for a column, then this file's, or \"none\" if it lacks it."
            yield f"[input.per_file.{_toml(name)}.columns]"
            yield from _keys({_toml(column): header for column, header in own["columns"].items()})
        asked = (c.table for q in self.survey.questions for one in q.choices for c in one.changes)
        if not any("values" in table for table in asked):
            for name in [name for name, own in per_file.items() if "columns" in own][:1]:
                yield "\n# If a code means something else in one file, say what to read for it:"
                column = self.survey.plan.sex or "Gender"
                yield f"# [input.per_file.{_toml(name)}.values.{_toml(column)}]"
                yield '# "1" = "Female"'

    def _join(self, join: JoinedFile) -> Iterator[str]:
        proposal, name = join.proposal, join.source.name
        pairs = ", ".join(_keys({_toml(a): b for a, b in proposal.on.items()}))
        lines = [
            "[[joins]]",
            *_keys(
                {"file": config_path(join.path, self.path), **sheet_keys(join.source.layout.sheets)}
            ),
            '# The applicants\' column, then this file\'s column: { "Ours" = "Theirs" }.',
        ]
        if pairs and not proposal.usable:
            why = (
                "rows with the same ID disagree on who the person is"
                if proposal.strangers
                else "its numbers may match the applicants' only by chance"
            )
            self.tasks.append(f"say how {name} belongs to the audit: it is left out, since {why}")
            yield f"\n# This is not joined, since {why}."
            yield "# If the same ID is the same person, remove the # before each line."
            yield from (f"# {line}" for line in (*lines, f"on = {{ {pairs} }}"))
            return
        self.tasks.append(f"{'check' if pairs else 'name'} the key that joins {name}")
        yield from ("", *lines)
        if pairs:
            yield f"# {proposal.matched:,} of {proposal.applicants:,} applicants' rows match."
        yield f"on = {{ {pairs} }}"
        if proposal.matched_loosely > proposal.matched:
            self.tasks.append(f"set match under the join of {name}")
            yield f"# {proposal.matched_loosely:,} match if case and leading zeros are ignored."
            yield 'match = ""  # "loose" to ignore them, or "exact"'
        yield "# Set this if the file has one row for each race that a person gave."
        yield "row_per_race = false"

    def _columns(self) -> Iterator[str]:
        survey = self.survey
        named, plan = survey.named.get("columns", {}), survey.plan
        for file in dict.fromkeys(one.file for one in plan.profile):
            own = [one for one in plan.profile if one.file == file]
            yield from comment(f"The columns of {quoted(file)}, with their commonest values:")
            for profile in own[:_COLUMNS_LISTED]:
                yield from comment(_profile_text(profile), "  ")
            if len(own) > _COLUMNS_LISTED:
                yield f"#   and {len(own) - _COLUMNS_LISTED:,} more"
        asked = {c.key for q in survey.questions for one in q.choices for c in one.changes}
        for role, found in (("sex", plan.sex), ("race", plan.race or plan.race_flags)):
            if plan.profile and not found and role not in asked:
                self.tasks.append(f"name the {role} column, which was not found")
        yield from _keys({role: named.get(role, "") for role in ("sex", "race", "hispanic")})
        yield "# What identifies one person's application to one position."
        yield f"id = {_toml(named.get('id', []))}"
        yield '# The column that is the same in all of one person\'s applications, or "none".'
        yield 'person = ""' + f"  # found: {_toml(plan.person)}" * bool(plan.person)
        yield "# The date of each application."
        yield f"date = {_toml(named.get('date', ''))}" + self._perhaps("date") * (
            "date" not in named
        )
        yield "# Columns to report on separately in the appendix."
        yield "# To have their tables in the summary too, set publish_segments under [report]."
        yield "by = []" + self._perhaps("job", "location")
        yield "# For pooled data: whose applicant each row is."
        yield 'employer = ""' + self._perhaps("employer")
        yield "# Only if a row stands for several people: how many, and how many were selected."
        if plan.count:
            yield "# Left blank, they are read from the table's shape, as listed above."
        yield from _keys({"count": "", "selected_count": ""})
        if flags := named.get("race_flags"):
            yield "\n# One yes/no column for each race.\n[columns.race_flags]"
            yield from _keys({_toml(column): race for column, race in flags.items()})

    def _labels(self) -> Iterator[str]:
        plan = self.survey.plan
        roles = {"sex": [plan.sex], "race": plan.race, "hispanic": [plan.hispanic]}
        for role, columns in roles.items():
            labels = {x.text: x for column in filter(None, columns) for x in self._values(column)}
            if not labels:
                continue
            found = answers(role, labels, Vocabulary.load())
            yield f"\n[labels.{role}]\n# One of: {', '.join(choices(role))}."
            yield "# A line with a # shows how a label is read. Remove the # to change that."
            for text, label in labels.items():
                answer, rows = found[text], counted(label.rows, "row")
                if isinstance(answer, Unclear):
                    hint = f"; perhaps {answer.suggestion}" if answer.suggestion else ""
                    yield f'{_toml(text)} = ""  # {rows}{hint}'
                elif meaning(answer) in choices(role):
                    yield f"# {_toml(text)} = {_toml(meaning(answer))}  # {rows}"
                else:
                    yield f'# {_toml(text)} = ""  # {rows}; read as {meaning(answer)}'

    def _outcomes(self) -> Iterator[str]:
        named = self.survey.named
        column = named.get("selection", {}).get("column", "")
        yield "# Whom the tool moved forward: a yes/no column, or statuses that you place below."
        yield "# This is published as the tool's doing. If people decided it, leave it blank."
        if column:
            self.tasks.append(f"check that {quoted(column)} is what the tool decided")
        yield f"[selection]\ncolumn = {_toml(column)}"
        yield from self._statuses(column)
        yield "selected = []\nrejected = []\nundecided = []  # withdrawn, active, not assessed"
        yield "\n# A score that the tool gives. Repeat the table for each score."
        for score in named.get("scores", ()):
            yield f"[[scores]]\ncolumn = {_toml(score['column'])}"
        if "scores" not in named:
            yield f'# [[scores]]\n# column = ""{self._perhaps("score")}'
        yield "# cutoff = 70  # also gives selection rates, for this score or better"
        yield "# lower_is_better = true"
        yield "\n# Groups that the tool sorts people into, and their order from the best, if any."
        classes = named.get("classes", {}).get("column", "")
        yield f"[classes]\ncolumn = {_toml(classes)}{self._perhaps('class')}\norder = []"
        yield '# The lowest class that the employer moves forward, as in ["B"], or several.'
        yield "# Without one, each possible cut gets tables of its own."
        yield "cuts = []"
        yield from self._funnel()

    def _statuses(self, column: str) -> Iterator[str]:
        """How each value of the selection is read. Those that cannot be are in a question."""
        vocabulary = Vocabulary.load()
        labels = self._values(column) if column else []
        texts = [label.text for label in labels]
        for label in labels:
            if not isinstance(answer := vocabulary.yes_no(label.text, texts), Unclear):
                said = "left out" if answer is None else "yes" if answer else "no"
                yield f"#   {_toml(label.text)}  {counted(label.rows, 'row')}; {said}"

    def _funnel(self) -> Iterator[str]:
        for column in self._looking_like("stage")[:1]:
            stages = [label.text for label in self._values(column) if label.text]
            yield "\n# For rates stage by stage, remove the # marks and list the stages in order."
            yield f"# They are among: {listed(stages, 100)}"
            yield f"# [funnel]\n# column = {_toml(column)}\n# stages = []"
            yield "# tool_decides = []"
