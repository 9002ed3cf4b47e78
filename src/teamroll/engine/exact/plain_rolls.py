"""Two short ways through a shifted roll that has no perks."""

from collections.abc import Callable, Iterable
from math import inf

from teamroll.dice.searches import ALLOWANCE
from teamroll.dice.totals import Tabulated
from teamroll.engine.exact.plans import RollPlan, Segment
from teamroll.engine.exact.shifts import at_shift, find_shift, mixed
from teamroll.engine.exact.tables import Table
from teamroll.rules.expressions import Values

_KEPT_FOR_FACTS = ALLOWANCE // 2
"""Members who each have a context of their own mustn't use up the whole allowance."""
_FEW_CUTS = 8


def each_turn(
    segment: Segment,
    values: Values,
    turns: Iterable[Values],
    known: Tabulated,
    steps_per_turn: int,
    long_way: Callable[[Values], Table],
) -> list[Table]:
    """The table of each turn, where it can be, from the dice straight to the segment's states."""
    roll, values, tables = segment.random, values.copy(), []
    assert isinstance(roll, RollPlan)
    made: dict[object, Table] = {}
    for turn in turns:
        known.budget.tabulate(steps_per_turn)
        values.update(turn)
        table = None
        if known.allowance > _KEPT_FOR_FACTS and not values[roll.typed_name]:
            split, context = roll.split(values), segment.context(values)
            table = made.get((split, context))
            if table is None and (shifted := find_shift(roll, *split, known)):
                dice, facts, shift = shifted
                if states := known.use(segment.follow_bands(facts, *context)):
                    table = made[split, context] = at_shift(dice, states, shift, known)
        tables.append(table or long_way(values))
    return tables


def after_sum(
    segment: Segment, values: Values, sums: Callable[[Values], Table], known: Tabulated
) -> Table | None:
    """The table of a roll that only adds the sum before it, made once for all the sums."""
    roll, added = segment.random, segment.added
    assert isinstance(roll, RollPlan)
    assert added
    shifted = find_shift(roll, *roll.split(values | {added.name: 0}), known)
    if not shifted or values[roll.typed_name]:
        return None
    dice, bands, first = shifted
    if dice.reach < inf or len(bands.moving) > _FEW_CUTS:
        return None
    before, step = sums(values), dice.way * added.times
    shifts = {first + step * n: ways for (n,), ways in before.weights.items() if type(n) is int}
    if before.game or len(shifts) < len(before.weights):
        return None
    weights = mixed(dice, shifts, known)
    return Table(weights, sum(weights.values()), before.reports)
