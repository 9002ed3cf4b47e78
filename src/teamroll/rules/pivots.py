"""The one value, such as the margin, through which a skill or some help reaches the facts."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from teamroll.rules.cuts import needed, reads_of
from teamroll.rules.expressions import Expression, Values, variable
from teamroll.rules.fusing import summed_beside
from teamroll.rules.systems import SETTING, DiceSystem, Step

Split = Callable[[Values], tuple[int | None, tuple[Any, ...]]]
"""Gives what a roll's settings add to its pivot, if that is a number, and all else about it."""


class Pivot(NamedTuple):
    name: str
    steps: list[Step]
    """From the readings to it."""
    after: list[Step]
    """From it, and from the readings themselves, to the facts."""
    slopes: tuple[int, ...]
    """For each setting that does nothing but add to it, how many times it does. For others, 0."""

    def split(self, settings: Sequence[Expression], more: Sequence[Expression]) -> Split:
        pairs = list(zip(self.slopes, settings, strict=True))
        steady = [each for slope, each in pairs if not slope]
        return summed_beside([pair for pair in pairs if pair[0]], [*steady, *more])

    def with_nothing_added(self, steady: Sequence[Any]) -> list[Any]:
        """All the settings, from those that `split` leaves."""
        rest = iter(steady)
        return [0 if slope else next(rest) for slope in self.slopes]

    def slope_of(self, name: str, settings: Sequence[Expression]) -> int:
        """How many times these settings add a name to it. 0 if they use it in any other way."""
        added, tied = Counter[str](), set[str]()
        for slope, each in zip(self.slopes, settings, strict=True):
            _add_terms(each, each.tree if slope else None, slope, added, tied)
        return 0 if name in tied else added[name]


def pivot_of(system: DiceSystem, steps: Sequence[Step], wanted: Sequence[str]) -> Pivot | None:
    """A fact that reads the dice, and to which some settings do nothing but add.

    If there are several, one that stands between the dice and all the wanted facts comes first.
    """
    ends, fallback = [("", variable(name)) for name in wanted], None
    for name, _ in steps:
        itself, others = [("", variable(name))], [step for step in steps if step[0] != name]
        beside = reads_of([*needed([*system.lets, *others], ends), *ends])
        before = needed([*system.lets, *steps], itself)
        slopes = _slopes(system, before, name, beside)
        if any(slopes) and not reads_of(before).isdisjoint(system.readings):
            pivot = Pivot(name, needed(steps, itself), needed(others, ends), slopes)
            if beside.isdisjoint(system.readings):
                return pivot
            fallback = fallback or pivot
    return fallback


def _slopes(system: DiceSystem, steps: list[Step], pivot: str, beside: set[str]) -> tuple[int, ...]:
    """`beside` are the names that count in some other way, so all that they rest on does too."""
    tied = beside - {pivot} | set(system.layout_reads)
    tied = tied.union(*[demand.that.reads for demand in system.demands])
    slopes = Counter({pivot: 1})
    # Every `let` is worked out for each roll, and may fail, whether or not the pivot reads it.
    for name, expression in reversed([*system.lets, *[s for s in steps if s not in system.lets]]):
        adds = name in slopes and name not in tied
        _add_terms(expression, expression.tree if adds else None, slopes[name], slopes, tied)
    return tuple(
        slopes[SETTING + name]
        if SETTING + name not in tied and setting.min is None and isinstance(0, setting.types)
        else 0
        for name, setting in system.settings.items()
    )


def _add_terms(
    whole: Expression, node: ast.expr | None, times: int, slopes: Counter[str], tied: set[str]
) -> None:
    """Count the names that a part of an expression adds. Any other that it reads is `tied`."""
    match node:
        case ast.Name(id=name):
            slopes[name] += times
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            _add_terms(whole, left, times, slopes, tied)
            _add_terms(whole, right, times if isinstance(op, ast.Add) else -times, slopes, tied)
        case None:
            tied.update(whole.reads)
        case _:
            tied.update(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
