"""Finding the rolls that differ only by a shift, as two skills against one difficulty do.

Such a roll has one total. Skill and help shift it, which gives its position. The facts change at
some positions, which move with the shift, and at some totals, which stay. All that is found here
hangs on the rule, its options and the sizes of the dice. It holds no chance, and is kept.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from teamroll.dice.budget import charge
from teamroll.dice.searches import Search
from teamroll.dice.totals import Totals
from teamroll.engine.exact.bands import Bands
from teamroll.engine.exact.facts import FactPlan
from teamroll.rules.cuts import Cuts, reads_of
from teamroll.rules.expressions import Values, expression_of
from teamroll.rules.fusing import fused
from teamroll.rules.pivots import Pivot

_POSITION = "@position"
_MOST_BANDS = 1_000


class ShiftedRoll(NamedTuple):
    totals: Totals
    way: int
    """1 if the pivot rises with the position, or else -1."""
    start: int
    """The pivot at a total of 0, with nothing added."""
    near: Bands
    reach: float
    """`near` serves every shift up to this, either way."""
    between: Callable[[float, float], Search[Bands]]
    """The bands from one position to another."""

    def far(self, shift: int) -> Search[Bands]:
        """Bands that serve a shift which is out of reach, and those around it."""
        low = shift - shift % self.reach
        least, most = self.totals.ends
        return self.between(least + low, most + low + self.reach)


Shifted = Callable[..., Search[ShiftedRoll]]
"""From the settings that don't add to the pivot. It finds none unless the others only shift it."""
_NOT_SHIFTED = Search[ShiftedRoll](lambda: None)


def shifted_rolls(plan: FactPlan) -> Shifted:
    plans = plan.system.plans
    if plan.pivot and plan not in plans:
        plans[plan] = lru_cache(maxsize=256, typed=True)(_Finder(plan, plan.pivot).search)
    found: Shifted = plans.get(plan, lambda *_: _NOT_SHIFTED)
    return found


class _Finder:
    def __init__(self, plan: FactPlan, pivot: Pivot) -> None:
        self.plan, self.pivot = plan, pivot
        self._facts = cache(partial(_Facts, plan, pivot))

    def search(self, *steady: Any) -> Search[ShiftedRoll]:
        return Search(partial(self._roll, self.pivot.with_nothing_added(steady)))

    def _roll(self, settings: list[Any]) -> ShiftedRoll | None:
        plan, system, values = self.plan, self.plan.system, Values()
        system.check(settings, ())
        layout = system.layout_for(*plan.prepare(values, settings)[: len(system.layout_reads)])
        charge(60 + 4 * len(layout.dice))
        varying = []
        for places, _, totals in plan.grouped(layout, ())[1]:
            if totals is None:
                return None
            values[plan.readings[places[0]]] = totals.least
            if totals.least != totals.most:
                varying.append((plan.readings[places[0]], totals))
        if len(varying) != 1 or not plan.cuts(varying[0][0]).is_linear(self.pivot.name):
            return None
        ((reading, totals),) = varying
        (start,), (one,) = (self._pivot_at(values | {reading: total}, ()) for total in (0, 1))
        if type(start) is not int or abs(way := one - start) != 1:
            return None
        facts, (least, most) = self._facts(reading, way), totals.ends
        fixed = [values[name] for name in facts.fixed]
        reach = inf if facts.have_few_cuts else most - least

        def between(low: float, high: float) -> Search[Bands]:
            return facts.search(low, high, *fixed)

        near = between(least - reach, most + reach)
        charge(near.steps)
        return ShiftedRoll(totals, way, start, near.found, reach, between) if near.found else None

    @cached_property
    def _pivot_at(self) -> Callable[[Values, Any], tuple[Any, ...]]:
        return fused((), self.pivot.steps, [self.pivot.name])


class _Facts:
    """The facts from a position and a total, where the pivot goes this `way`."""

    def __init__(self, plan: FactPlan, pivot: Pivot, reading: str, way: int) -> None:
        position: ast.expr = ast.Name(_POSITION)
        signed = position if way > 0 else ast.UnaryOp(ast.USub(), position)
        steps = [(pivot.name, expression_of(signed, "", ())), *pivot.after]
        given = (_POSITION, reading)
        self.fixed = sorted(reads_of(steps).difference(given, [name for name, _ in steps]))
        """The names that they read, and no die changes."""
        self._tell, self._steps_per_row = fused(given, steps, plan.wanted), plan.steps_per_row
        self._moving, self._staying = (Cuts(name, given, steps, plan.wanted) for name in given)
        self._are_apart = reading not in self._moving.reads and _POSITION not in self._staying.reads
        self.have_few_cuts = self._moving.suffice and not self._moving.repeat
        self.search = lru_cache(maxsize=64, typed=True)(self._search)

    def _search(self, low: float, high: float, *fixed: Any) -> Search[Bands]:
        return Search(partial(self._bands, low, high, fixed))

    def _bands(self, low: float, high: float, fixed: tuple[Any, ...]) -> Bands | None:
        values = dict(zip(self.fixed, fixed, strict=True))
        staying, all_stay = self._staying.at(values, (0, 0), None, None)
        positions = self._positions(values, low, high)
        if not (self._are_apart and all_stay and positions):
            return None
        totals = _with_one_before(staying)
        if len(positions) * len(totals) > _MOST_BANDS:
            return None
        charge(len(positions) * len(totals) * (2 + self._steps_per_row))
        rows = [[self._tell(values, (at, total)) for at in positions] for total in totals]
        return Bands(positions[1:], staying, rows)

    def _positions(self, values: Values, low: float, high: float) -> Sequence[int]:
        """One in each stretch from `low` to `high`: the first, where it has a first."""
        if high - low == inf:
            cuts, complete = self._moving.at(values, (0, 0), None, None)
            return _with_one_before(cuts) if complete else ()
        low, high = int(low), int(high)
        cuts, complete = self._moving.at(values, (0, 0), low, high)
        return [low, *[c for c in cuts if low < c <= high]] if complete else range(low, high + 1)


def _with_one_before(cuts: list[int]) -> list[int]:
    return [cuts[0] - 1 if cuts else 0, *cuts]
