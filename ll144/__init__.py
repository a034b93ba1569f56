"""The bias audit of New York City's Local Law 144.

The names in `__all__` are the public API, and nothing else is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ll144.errors import ConfigError, Error, InputError, OutputError

if TYPE_CHECKING:
    from ll144.config.loading import load_config
    from ll144.config.model import Config
    from ll144.pipeline.audit import AuditResult, audit

__version__ = "0.2.0"

__all__ = [
    "AuditResult",
    "Config",
    "ConfigError",
    "Error",
    "InputError",
    "OutputError",
    "__version__",
    "audit",
    "load_config",
]

# Imported on first use, so that `ll144 --help` loads no heavy library.
_HOMES = {
    "AuditResult": "ll144.pipeline.audit",
    "Config": "ll144.config.model",
    "audit": "ll144.pipeline.audit",
    "load_config": "ll144.config.loading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'll144' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
