"""The base classes of all results, and the warning that any stage of an audit can add."""

from pydantic import BaseModel, ConfigDict, Field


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
