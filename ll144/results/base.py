"""What every stored result has in common."""

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


class Stored(Frozen):
    """A result that is a file of its own."""

    def to_json(self) -> str:
        """The text of its file."""
        return self.model_dump_json(indent=1) + "\n"


class AuditWarning(Frozen):
    """Something that the auditor should know. The reports' wording has a sentence for each code."""

    code: str
    values: dict[str, str | int | float] = Field(default_factory=dict)


def audit_warning(code: str, **values: str | int | float) -> AuditWarning:
    return AuditWarning(code=code, values=values)
