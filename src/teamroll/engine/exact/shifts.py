"""The table of a shifted roll: at one shift, or where the shift is itself random."""

from bisect import bisect_left, bisect_right
from math import inf

from teamroll.dice.budget import product_cost
from teamroll.dice.totals import Cumulative, Tabulated
from teamroll.dice.weights import Weights
from teamroll.engine.exact.bands import Bands
from teamroll.engine.exact.facts import Row
from teamroll.engine.exact.plans import RollPlan, State
from teamroll.engine.exact.shift_plans import ShiftedRoll
from teamroll.engine.exact.tables import NO_REPORTS, Table


def find_shift(
    roll: RollPlan, offset: int | None, steady: State, known: Tabulated
) -> tuple[ShiftedRoll, Bands, int] | None:
    """From what `split` gives: the roll, the bands of its facts, and its shift."""
    if offset is None or known.allowance <= 0 or not (dice := known.use(roll.shifted(*steady))):
        return None
    shift = dice.way * (dice.start + offset)
    bands = dice.near if -dice.reach <= shift <= dice.reach else known.use(dice.far(shift))
    return (dice, bands, shift) if bands else None


def at_shift(roll: ShiftedRoll, bands: Bands, shift: int, known: Tabulated) -> Table:
    totals, moving, staying = roll.totals, bands.moving, bands.staying
    least, most = totals.ends
    first, end = bisect_right(moving, least + shift), bisect_right(moving, most + shift)
    known.budget.tabulate(6 + (end - first + len(staying)) // 2)
    weights: dict[Row, int] = {}
    if totals.are_even and bands.are_distinct:
        low, rows = least + shift, bands.rows[0]
        for at in range(first, end):
            weights[rows[at]], low = moving[at] - low, moving[at]
        weights[rows[end]] = most + shift + 1 - low
        return Table(weights, most + 1 - least, NO_REPORTS)
    cuts = [cut - shift for cut in moving[first:end]]
    whole = 0
    for total, ways in totals.runs(sorted([*cuts, *staying]) if staying else cuts, known):
        row = bands.rows[bisect_right(staying, total)][bisect_right(moving, total + shift)]
        weights[row] = weights[row] + ways if row in weights else ways
        whole += ways
    return Table(weights, whole, NO_REPORTS)


def mixed(roll: ShiftedRoll, shifts: Weights, known: Tabulated) -> dict[Row, int]:
    """The weights of the rows, given those of the shifts. The roll's near bands must serve all."""
    bands, budget = roll.near, known.budget
    moving, staying = bands.moving, bands.staying
    budget.tabulate(10 + len(shifts) * (2 + len(moving)) // 4)
    table = Cumulative(shifts)
    rising, below = table.values, table.below
    cuts = {cut - shift for cut in moving for shift in rising}
    runs = roll.totals.runs(sorted(cuts.union(staying)), known)
    products = len(runs) * (1 + len(moving))
    budget.tabulate(products // 2)
    budget.put_off(*product_cost(products, below[-1].bit_length(), runs[0][1].bit_length()))
    weights: dict[Row, int] = {}
    ends = [*moving, inf]
    for total, ways in runs:
        start = 0
        for end, row in zip(ends, bands.rows[bisect_right(staying, total)]):  # noqa: B905
            stop = bisect_left(rising, end - total)
            if stop > start:
                weights[row] = weights.get(row, 0) + ways * (below[stop] - below[start])
                start = stop
    return weights
