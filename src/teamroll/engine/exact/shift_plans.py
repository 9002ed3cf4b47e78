"""Finding the rolls that differ only by a shift, as two skills against one difficulty do.

Such a roll has one total. Skill and help are added to it, which gives its position. The facts
change at some positions, which move with the shift, and at some totals, which stay.
"""

import ast
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from math import inf
from typing import Any, NamedTuple

from teamroll.dice.budget import Budget, Meter
from teamroll.dice.totals import Totals
from teamroll.engine.exact.facts import FactPlan
from teamroll.errors import TeamrollError
from teamroll.rules.cuts import Cuts, reads_of
from teamroll.rules.expressions import Values, expression_of, fused
from teamroll.rules.pivots import Pivot

_POSITION = "@position"


class Moving(NamedTuple):
    """The positions from `low` to `high` at which the facts change. None if all may be such."""

    cuts: list[int] | None
    low: float = -inf
    high: float = inf

    @property
    def is_all(self) -> bool:
        return self.cuts is not None and self.high == inf


class ShiftedFacts:
    """The facts, from a position and a total. The pivot goes this `way` as the position grows."""

    def __init__(self, plan: FactPlan, pivot: Pivot, reading: str, way: int) -> None:
        position: ast.expr = ast.Name(_POSITION)
        signed = position if way > 0 else ast.UnaryOp(ast.USub(), position)
        steps = [(pivot.name, expression_of(signed, "", ())), *pivot.after]
        given = (_POSITION, reading)
        self.tell = fused(given, steps, plan.wanted)
        self.steps_per_row = 1 + plan.steps_per_row
        self.fixed = sorted(reads_of(steps).difference(given, [name for name, _ in steps]))
        """The names that they read, and no die changes."""
        self._moving, self.staying = (Cuts(name, given, steps, plan.wanted) for name in given)
        self.are_apart = reading not in self._moving.reads and _POSITION not in self.staying.reads
        """Whether each kind of cut can be found without the other."""

    def moving(self, values: Values, low: float, high: float) -> Moving:
        """Cuts that repeat for ever are found near these positions, with room for the next."""
        if not self._moving.suffice:
            return Moving(None)
        if not self._moving.repeat or high - low == inf:
            cuts, complete = self._moving.at(values, (0, 0), None, None)
            return Moving(cuts if complete else None)
        low, high = int(2 * low - high), int(2 * high - low)
        cuts, complete = self._moving.at(values, (0, 0), low, high)
        return Moving(cuts if complete else None, low, high)


class ShiftedRoll(NamedTuple):
    """Some dice, and how they are read. It holds no chance, so it is kept."""

    totals: Totals
    way: int
    start: int
    """The pivot at a total of 0, with nothing added."""
    facts: ShiftedFacts
    fixed: tuple[tuple[str, Any], ...]
    """What else the facts read, by name."""
    moving: Moving
    staying: tuple[int, ...]
    steps: int
    """What it took to find. That is charged at each use, so no answer hangs on what came before."""


def shifted_rolls(plan: FactPlan) -> Callable[[tuple[Any, ...]], ShiftedRoll | None]:
    """From the settings that don't add to the pivot. None unless the others only shift the roll."""
    plans = plan.system.plans
    if plan.pivot and plan not in plans:
        plans[plan] = lru_cache(maxsize=256)(_Finder(plan, plan.pivot).roll)
    found: Callable[[tuple[Any, ...]], ShiftedRoll | None] = plans.get(plan, lambda _: None)
    return found


class _Finder:
    def __init__(self, plan: FactPlan, pivot: Pivot) -> None:
        self.plan, self.pivot = plan, pivot
        self._facts = cache(lambda reading, way: ShiftedFacts(plan, pivot, reading, way))

    def roll(self, steady: tuple[Any, ...]) -> ShiftedRoll | None:
        budget = Budget()
        try:
            with Meter(budget.tabulate):
                return self._found(self.pivot.with_nothing_added(steady), budget)
        except TeamrollError:
            # If the true settings meet this fault too, it is reported with them.
            return None

    def _found(self, settings: list[Any], budget: Budget) -> ShiftedRoll | None:
        plan, system, values = self.plan, self.plan.system, Values()
        system.check(settings, ())
        layout = system.layout_for(plan.prepare(values, settings)[: len(system.layout_reads)])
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
        facts = self._facts(reading, way)
        if not facts.are_apart:
            return None
        staying, all_stay = facts.staying.at(values, (0, 0), None, None)
        moving = facts.moving(values, *[end + way * start for end in totals.ends])
        if not all_stay or (totals.end and moving.cuts is None):
            return None
        fixed, steps = tuple([(name, values[name]) for name in facts.fixed]), budget.table_steps
        return ShiftedRoll(totals, way, start, facts, fixed, moving, tuple(staying), steps)

    @cached_property
    def _pivot_at(self) -> Callable[[Values, Any], tuple[Any, ...]]:
        return fused((), self.pivot.steps, [self.pivot.name])
