"""Models of what ll144 cannot know and so asks, with each answer's change to the config."""

from pydantic import Field, JsonValue

from ll144.results.base import Frozen

WHOSE_DECISION = "whose_decision"
"""The kind of the question whether the selection was the tool's, or a person's after it."""

STATED_INFERENCE = "stated_inference"
TEST_DATA_IN_USE = "test_data_in_use"
NOT_IN_POOL = "not_in_pool"
BELOW_MEDIAN = "below_median"
NAMES_CLIENT = "names_client"
PUBLISH_VALUES = "publish_values"
OLD_PERIOD, OLD_FILTER, OLD_APPLICATIONS = "old_period", "old_filter", "old_applications"
LEGAL_KINDS = (
    *(STATED_INFERENCE, TEST_DATA_IN_USE, NOT_IN_POOL, BELOW_MEDIAN),
    *(NAMES_CLIENT, PUBLISH_VALUES, OLD_PERIOD, OLD_FILTER, OLD_APPLICATIONS),
)
"""The kinds of the questions about statements and settings, which only the auditor can answer."""

DEPARTS = "departs"
"""The key of the choice by which the auditor goes on in spite of a legal defect."""

Values = dict[str, str | int]
"""What fills in a sentence's placeholders."""


class ConfigChange(Frozen):
    """One key of `audit.toml` to set."""

    table: tuple[str | int, ...]
    """The path of its table, such as ("labels", "race") or ("joins", 0)."""
    key: str | None
    """None stands for the label of the item that is being answered."""
    value: JsonValue
    """None stands for that label too."""
    add: bool = False
    """Whether the key is a list, to which `value` is added."""


class Choice(Frozen):
    """One answer to a question."""

    key: str
    text: str
    values: Values = Field(default_factory=dict)
    changes: tuple[ConfigChange, ...] = ()
    """Empty where the answer is to correct the data."""
    flags: str = ""
    """The flags of `ll144 audit` that do the same, if any do."""


class QuestionItem(Frozen):
    """A value that a question is about."""

    label: str
    rows: int
    first: str = ""
    """Where it first occurs, such as "line 12"."""
    suggestion: str = ""
    """The key of the likeliest choice. It is never applied unasked."""


class OpenQuestion(Frozen):
    """All that a public file may know of an open question."""

    kind: str
    column: str


class Question(Frozen):
    """Something about the data that only a person can say."""

    kind: str
    blocking: bool
    """Whether it stops the audit. An open question leaves a reading that may well be right."""
    file: str
    """Empty where the question is about a statement or a setting."""
    column: str
    text: str
    values: Values = Field(default_factory=dict)
    items: tuple[QuestionItem, ...] = ()
    choices: tuple[Choice, ...] = ()
    per_item: bool = False
    """Whether each item takes a choice of its own."""
    answer: Choice | None = None
    """The choice that the config has made, if any."""
