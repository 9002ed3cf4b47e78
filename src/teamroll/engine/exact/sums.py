"""Summing independent tables as one polynomial product."""

from collections.abc import Sequence
from itertools import chain
from math import gcd

from teamroll.dice.budget import Budget
from teamroll.dice.weights import add_up_vectors
from teamroll.engine.exact.compile import State
from teamroll.engine.exact.tables import Table

_NUMBERS = frozenset({int, bool})
_FEW = 8


def summed(start: State, tables: Sequence[Table], budget: Budget) -> Table | None:
    """None if the tables hold more than plain numbers, or have decisions."""
    times: dict[Table, int] = {}
    for table in tables:
        if table.game:
            return None
        times[table] = times.get(table, 0) + 1
    states = chain.from_iterable(chain([start], *[table.weights for table in times]))
    if not _NUMBERS.issuperset(map(type, states)):
        return None
    if not start or not tables:
        return Table({start: 1}, 1, {})
    parts = [(table.weights, count) for table, count in times.items()]
    if len(tables) > _FEW:
        parts = [(_in_lowest_terms(weights), count) for weights, count in parts]
    if any(start):
        parts.append(({start: 1}, 1))
    weights = add_up_vectors(parts, budget)
    return Table(weights, sum(weights.values()), {})


def _in_lowest_terms(weights: dict[State, int]) -> dict[State, int]:
    """A long product costs more with every bit."""
    common = gcd(*weights.values())
    return {state: n // common for state, n in weights.items()} if common > 1 else weights
