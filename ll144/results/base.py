"""The base classes of all results, and the warning that any stage of an audit can add."""

from typing import Annotated, Any, Final

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ll144.config.method import Method

EARLIER_METHOD: Final = {"test": "fisher", "design_effect": False}
"""The settings under which this release computes what 0.1.0 did."""


def is_earlier_method(method: Method) -> bool:
    """Whether `method` asks for every figure as 0.1.0 computed it."""
    return all(getattr(method, name) == value for name, value in EARLIER_METHOD.items())


def _with_earlier_defaults(method: Any) -> Any:
    return EARLIER_METHOD | method if isinstance(method, dict) else method


RecordedMethod = Annotated[Method, BeforeValidator(_with_earlier_defaults)]
"""The method in a stored file. One that names no test is from before there was a choice."""


def optional() -> Any:
    """A field that is left out of the file when it is None."""
    return Field(default=None, exclude_if=lambda value: value is None)


class Frozen(BaseModel):
    """An immutable model that rejects unknown fields, infinity and NaN."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


class Stored(Frozen):
    """A result that is written as a JSON file of its own."""

    def to_json(self) -> str:
        """The text of its file."""
        return self.model_dump_json(indent=1) + "\n"


class AuditWarning(Frozen):
    """A warning for the auditor: a code for a sentence, and the values that fill it in."""

    code: str
    values: dict[str, str | int | float] = Field(default_factory=dict)


def audit_warning(code: str, **values: str | int | float) -> AuditWarning:
    return AuditWarning(code=code, values=values)
