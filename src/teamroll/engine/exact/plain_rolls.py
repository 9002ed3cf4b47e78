"""Two short ways through a segment whose roll is shifted, and has no perks or typed dice."""

from collections.abc import Callable
from functools import partial

from teamroll.dice.totals import Tabulated
from teamroll.engine.exact.compile import RollPlan, Segment
from teamroll.engine.exact.shifts import Shifts, mixed
from teamroll.engine.exact.tables import NO_REPORTS, Table
from teamroll.rules.expressions import Values


class PlainRolls:
    """Each method gives None if the roll turns out not to be plain."""

    __slots__ = ("_shifts", "known")

    def __init__(self, known: Tabulated) -> None:
        self.known = known
        self._shifts: dict[object, Shifts] = {}

    def table(self, segment: Segment, values: Values) -> Table | None:
        """The segment's own table. Members who are read alike share the state at each position."""
        roll = segment.random
        assert isinstance(roll, RollPlan)
        offset, steady = roll.split(values)
        if offset is None or values[roll.typed_name] or not (dice := roll.shifted(steady)):
            return None
        reading = segment, dice.facts, dice.fixed, segment.context(values)
        shifts = self._shifts.get(reading)
        if shifts is None:
            follow = partial(segment.follow, values.copy())
            steps = segment.steps_per_row + len(values) // 128
            shifts = self._shifts[reading] = Shifts(dice, follow, steps)
        weights = shifts.weights(dice, offset, self.known)
        return Table(weights, sum(weights.values()), NO_REPORTS)

    def after_sum(
        self, segment: Segment, values: Values, sums: Callable[[Values], Table]
    ) -> Table | None:
        """The table of a roll that only adds the sum before it, made once for all the sums."""
        roll, added = segment.random, segment.added
        assert isinstance(roll, RollPlan)
        assert added
        offset, steady = roll.split(values | {added.name: 0})
        if offset is None or values[roll.typed_name] or not (dice := roll.shifted(steady)):
            return None
        if not dice.moving.is_all:
            return None
        before, first, step = sums(values), dice.way * (dice.start + offset), dice.way * added.times
        shifts = {first + step * n: ways for (n,), ways in before.weights.items() if type(n) is int}
        if before.game or len(shifts) < len(before.weights):
            return None
        weights = mixed(dice, shifts, self.known)
        return Table(weights, sum(weights.values()), before.reports)
