"""The weights of rolls that differ only by a shift: one at a time, or many mixed."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from math import inf

from teamroll.dice.budget import product_cost
from teamroll.dice.totals import Cumulative, Tabulated
from teamroll.dice.weights import Weights
from teamroll.engine.exact.facts import Row
from teamroll.engine.exact.shift_plans import ShiftedRoll


class Shifts:
    """Rolls that are read alike, whatever their dice. The facts at each place are found once."""

    __slots__ = ("_facts", "_far", "_steps", "_then", "_values")

    def __init__(
        self, roll: ShiftedRoll, then: Callable[[Row], Row] | None, steps: int = 0
    ) -> None:
        """`then` gives what stands in a row in place of the facts, and takes so many `steps`."""
        self._then, self._steps = then, steps + roll.facts.steps_per_row
        self._values = dict(roll.fixed)
        self._facts: dict[object, Row] = {}
        self._far = roll.moving

    def weights(self, roll: ShiftedRoll, offset: int, known: Tabulated) -> dict[Row, int]:
        """Those of the facts, with `offset` added to the pivot."""
        totals, way, start, facts, _, (moving, lowest, highest), staying, steps = roll
        shift, (least, most) = way * (start + offset), totals.ends
        low, high = least + shift, most + shift
        if low < lowest or high > highest:
            if low < self._far.low or high > self._far.high:
                self._far = facts.moving(self._values, low, high)
            moving = self._far.cuts
        if moving is None:
            runs = totals.each((), known)
        else:
            near = moving[bisect_right(moving, low) : bisect_right(moving, high)]
            cuts = [cut - shift for cut in near] if shift else near
            runs = totals.runs(sorted([*cuts, *staying]) if staying else cuts, known)
        told = self._facts
        known.budget.tabulate(10 + steps + len(runs) // 2)
        weights: dict[Row, int] = {}
        for total, ways in runs:
            place = (total + shift, bisect_right(staying, total)) if staying else total + shift
            row = told.get(place)
            if row is None:
                known.budget.tabulate(self._steps)
                row = facts.tell(self._values, (total + shift, total))
                row = told[place] = self._then(row) if self._then else row
            weights[row] = weights[row] + ways if row in weights else ways
        return weights


def mixed(roll: ShiftedRoll, shifts: Weights, known: Tabulated) -> dict[Row, int]:
    """The weights of the facts, where the shift is itself random. The roll has all its cuts."""
    totals, _, _, facts, fixed, (moving, _, _), staying, steps = roll
    assert moving is not None
    known.budget.tabulate(10 + steps + len(shifts) * (2 + len(moving)) // 4)
    table = Cumulative(shifts)
    rising, below = table.values, table.below
    cuts = {cut - shift for cut in moving for shift in rising}
    runs = totals.runs(sorted(cuts.union(staying)), known)
    products = len(runs) * (1 + len(moving))
    known.budget.tabulate(products * facts.steps_per_row // 2)
    known.budget.put_off(*product_cost(products, below[-1].bit_length(), runs[0][1].bit_length()))
    # Between two cuts of each kind, the first position and total to be met stand for all.
    firsts: dict[tuple[float, int], tuple[int, int]] = {}
    between: dict[tuple[float, int], int] = {}
    ends = [*moving, inf]
    for total, ways in runs:
        start, band = 0, bisect_right(staying, total)
        for end in ends:
            stop = bisect_left(rising, end - total)
            if stop > start:
                weight = ways * (below[stop] - below[start])
                if (place := (end, band)) in between:
                    between[place] += weight
                else:
                    between[place], firsts[place] = weight, (total + rising[start], total)
                start = stop
    values = dict(fixed)
    weights: dict[Row, int] = {}
    for place, weight in between.items():
        row = facts.tell(values, firsts[place])
        weights[row] = weights.get(row, 0) + weight
    return weights
