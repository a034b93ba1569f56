"""Audits data that stays in a SQL warehouse: writes a query that counts it, and reads the result.

Start at `query.write_query`, which `ll144 sql` calls, and `read_warehouse_counts`, which reads the
saved result. `layout` describes what both sides share.

The functions here look only at the first of `sources`. The files under [[joins]] stand for tables
that the query has already joined, so they need not exist, and should not be opened before
`is_counts_file` is called.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ll144.config.model import Config
from ll144.intake.sources import Source
from ll144.warehouse.counts_file import holds_counts

if TYPE_CHECKING:
    from ll144.counting import AuditInputs


def is_counts_file(sources: Sequence[Source]) -> bool:
    """Whether the data is the result of `ll144 sql`, going by its header."""
    return any(map(holds_counts, sources[0].tables))


def read_warehouse_counts(config: Config, sources: Sequence[Source]) -> "AuditInputs":
    """Read one or more saved results of `ll144 sql` as the inputs of an audit."""
    from ll144.warehouse import result

    return result.read_warehouse_counts(config, sources[0])
