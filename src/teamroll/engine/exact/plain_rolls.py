"""Two short ways through a segment whose roll is shifted, and has no perks or typed dice."""

from collections.abc import Callable
from functools import partial

from teamroll.dice.totals import Tabulated
from teamroll.engine.exact.compile import Added, RollPlan, Segment
from teamroll.engine.exact.shifts import Shifts, mixed
from teamroll.engine.exact.tables import NO_REPORTS, Table
from teamroll.rules.expressions import Values


def straight_to_states(
    segment: Segment, roll: RollPlan, known: Tabulated, otherwise: Callable[[Values], Table]
) -> Callable[[Values], Table]:
    """Gives the segment's table. Members who are read alike share the state at each position."""
    assert roll.shifted
    split, dice_of, context = roll.split, roll.shifted.roll, segment.context
    by_reading: dict[object, Shifts] = {}

    def table(values: Values) -> Table:
        offset, steady = split(values)
        if offset is None or values[roll.typed_name] or not (dice := dice_of(steady)):
            return otherwise(values)
        shifts = by_reading.get(reading := (dice.facts, dice.fixed, context(values)))
        if shifts is None:
            known.budget.tabulate(len(values) // 128)
            follow = partial(segment.follow, values.copy())
            shifts = by_reading[reading] = Shifts(dice, follow, segment.steps_per_row)
        weights = shifts.weights(dice, offset, known)
        return Table(weights, sum(weights.values()), NO_REPORTS)

    return table


def after_sum(
    roll: RollPlan, added: Added, values: Values, known: Tabulated, sums: Callable[[], Table]
) -> Table | None:
    """The table of a roll that only adds the sum before it, made once for all that sum's values."""
    assert roll.shifted
    offset, steady = roll.split(values | {added.name: 0})
    if offset is None or values[roll.typed_name]:
        return None
    dice = roll.shifted.roll(steady)
    if not dice or not dice.moving.is_all:
        return None
    before, first, step = sums(), dice.way * (dice.start + offset), dice.way * added.times
    shifts = {first + step * n: ways for (n,), ways in before.weights.items() if type(n) is int}
    if before.game or len(shifts) < len(before.weights):
        return None
    weights = mixed(dice, shifts, known)
    return Table(weights, sum(weights.values()), before.reports)
