"""The stretches of a shifted roll within which it always gives the same row."""

from collections.abc import Callable, Sequence

from teamroll.dice.budget import charge
from teamroll.engine.exact.facts import Row


class Bands:
    """A row for each two stretches: of totals, between `staying` cuts, and of positions."""

    __slots__ = ("are_distinct", "moving", "rows", "staying")

    def __init__(
        self, moving: Sequence[int], staying: Sequence[int], rows: list[list[Row]]
    ) -> None:
        """Moving cuts at which nothing changes are left out."""
        # False equals 0, but reads differently. A dict spares the values that refuse comparison.
        seen: dict[object, int] = {}
        kinds = [
            seen.setdefault((column, *[type(v) for row in column for v in row]), len(seen))
            for column in zip(*rows, strict=True)
        ]
        kept = [at for at in range(1, len(kinds)) if kinds[at] != kinds[at - 1]]
        self.moving, self.staying = [moving[at - 1] for at in kept], staying
        self.rows = [[each[at] for at in (0, *kept)] for each in rows]
        self.are_distinct = not staying and len(set(self.rows[0])) == len(self.rows[0])

    def changed(self, change: Callable[[Row], Row], steps_per_row: int) -> "Bands":
        charge(len(self.rows) * len(self.rows[0]) * (2 + steps_per_row))
        return Bands(self.moving, self.staying, [[*map(change, each)] for each in self.rows])
