"""Summing independent tables as one polynomial product."""

from collections.abc import Sequence
from itertools import chain
from math import gcd
from typing import Any

from teamroll.dice.budget import Budget
from teamroll.dice.weights import add_up_vectors
from teamroll.engine.exact.plans import State
from teamroll.engine.exact.tables import Table

_FEW_TABLES, _FEW_BITS = 8, 256
_SMALL_NUMBERS = frozenset(range(-24, 25))


def summed(start: State, tables: Sequence[Table], budget: Budget) -> Table | None:
    """None if the tables hold more than plain numbers, or have decisions."""
    is_short = len(start) == 1 and len(tables) <= _FEW_TABLES
    if is_short and (total := _short_sum(start[0], tables)):
        budget.tabulate(len(total.weights))
        return total
    times: dict[Table, int] = {}
    for table in tables:
        times[table] = times.get(table, 0) + 1
    if any(table.game for table in times):
        return None
    parts = [(_in_lowest_terms(table.weights), count) for table, count in times.items()]
    if any(type(n) is not int or n for n in start):
        parts.append(({start: 1}, 1))
    states = chain.from_iterable([weights for weights, _ in parts])
    if not {*map(type, chain.from_iterable(states))} <= {int, bool}:
        return None
    if not start or not tables:
        return Table({start: 1}, 1, {})
    weights = add_up_vectors(parts, budget)
    return Table(weights, sum(weights.values()), {})


def _short_sum(start: Any, tables: Sequence[Table]) -> Table | None:
    """Tables of small numbers multiply as integers, with a field of bits for each weight."""
    whole = product = 1
    for table in tables:
        whole *= table.whole
    if (bits := whole.bit_length()) > _FEW_BITS or type(start) is not int:
        return None
    for table in tables:
        if table.game:
            return None
        least = packed = 0
        for (number,), weight in table.weights.items():
            if number not in _SMALL_NUMBERS:
                return None
            if number < least:
                packed, least = packed << (least - number) * bits, number
            packed |= weight << (number - least) * bits
        product *= packed
        start += least
    weights: dict[State, int] = {}
    mask = (1 << bits) - 1
    while product:
        if weight := product & mask:
            weights[start,] = weight
        product >>= bits
        start += 1
    return Table(weights, whole, {})


def _in_lowest_terms(weights: dict[State, int]) -> dict[State, int]:
    """The product costs more with every bit."""
    common = gcd(*weights.values())
    return {state: n // common for state, n in weights.items()} if common > 1 else weights
