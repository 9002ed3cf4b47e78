"""The stretches of a shifted roll within which it always gives the same row."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from teamroll.dice.budget import Budget, Meter, charge
from teamroll.dice.unknowns import UndecidedError
from teamroll.engine.exact.facts import Row
from teamroll.errors import TeamrollError

Found = TypeVar("Found")


class Bands:
    """A row for each two stretches: of totals, between `staying` cuts, and of positions."""

    __slots__ = ("are_distinct", "moving", "rows", "staying", "steps")

    def __init__(
        self, moving: Sequence[int], staying: Sequence[int], rows: list[list[Row]]
    ) -> None:
        """Moving cuts at which nothing changes are left out."""
        # Some values refuse to be compared, so the columns are told apart by their hashes.
        seen: dict[object, int] = {}
        kinds = [seen.setdefault(column, len(seen)) for column in zip(*rows, strict=True)]
        kept = [at for at in range(1, len(kinds)) if kinds[at] != kinds[at - 1]]
        self.moving, self.staying = [moving[at - 1] for at in kept], staying
        self.rows = [[each[at] for at in (0, *kept)] for each in rows]
        self.are_distinct = not staying and len(seen) == len(self.rows[0])
        self.steps = 0
        """What they took to find. Each calculation is charged that, even if they were kept."""

    def changed(self, change: Callable[[Row], Row], steps_per_row: int) -> "Bands":
        charge(self.steps + len(self.rows) * len(self.rows[0]) * steps_per_row)
        return Bands(self.moving, self.staying, [[*map(change, each)] for each in self.rows])


def found_at_cost(find: Callable[[], Bands | None]) -> Bands | None:
    bands, steps = costed(find)
    if bands:
        bands.steps = steps
    return bands


def costed(find: Callable[[], Found]) -> tuple[Found | None, int]:
    """What it finds, and the steps that it charges.

    None after a fault, which may lie where the dice can't go. If not, the long way meets it too.
    """
    budget = Budget()
    with Meter(budget.tabulate), suppress(TeamrollError, UndecidedError):
        return find(), budget.table_steps
    return None, 0
