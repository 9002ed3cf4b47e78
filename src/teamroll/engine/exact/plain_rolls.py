"""Two short ways through a shifted roll without perks or typed dice. Else they give None."""

from collections.abc import Callable, Iterable
from math import inf

from teamroll.dice.totals import Tabulated
from teamroll.engine.exact.plans import RollPlan, Segment
from teamroll.engine.exact.shifts import at_shift, mixed
from teamroll.engine.exact.tables import Table
from teamroll.rules.expressions import Values


def each_turn(
    segment: Segment, values: Values, turns: Iterable[Values], known: Tabulated
) -> list[Table] | None:
    """The table of each turn, from the dice straight to the segment's states."""
    roll, values, tables = segment.random, values.copy(), []
    assert isinstance(roll, RollPlan)
    made: dict[object, Table] = {}
    for turn in turns:
        known.budget.tabulate(3 + len(turn) // 64)
        values.update(turn)
        key = (offset, steady), context = roll.split(values), segment.context(values)
        if offset is None or values[roll.typed_name]:
            return None
        if (table := made.get(key)) is None:
            if not (dice := roll.shifted(steady)):
                return None
            shift = dice.way * (dice.start + offset)
            facts = dice.near if abs(shift) <= dice.reach else dice.far(shift)
            if not (states := facts and segment.follow_bands(facts, context)):
                return None
            table = made[key] = at_shift(dice, states, shift, known)
        tables.append(table)
    return tables


def after_sum(
    segment: Segment, values: Values, sums: Callable[[Values], Table], known: Tabulated
) -> Table | None:
    """The table of a roll that only adds the sum before it, made once for all the sums."""
    roll, added = segment.random, segment.added
    assert isinstance(roll, RollPlan)
    assert added
    offset, steady = roll.split(values | {added.name: 0})
    if offset is None or values[roll.typed_name] or not (dice := roll.shifted(steady)):
        return None
    if dice.reach < inf:
        return None
    before, first, step = sums(values), dice.way * (dice.start + offset), dice.way * added.times
    shifts = {first + step * n: ways for (n,), ways in before.weights.items() if type(n) is int}
    if before.game or len(shifts) < len(before.weights):
        return None
    weights = mixed(dice, shifts, known)
    return Table(weights, sum(weights.values()), before.reports)
