"""A race: turns that only add to sums, until one of the sums reaches its mark.

A state is one integer with a field for each sum, offset so that reaching the mark sets the field's
top bit. A turn is then an addition, and the finish a mask.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from teamroll.dice.budget import Budget
from teamroll.engine.exact.plans import State
from teamroll.engine.exact.tables import Table

_FIELD_BITS = 48
_TOP = 1 << (_FIELD_BITS - 1)
_LARGEST = 1 << 20
"""So small a step that no run within the budget can leave its field."""


def raced(
    start: State, marks: Sequence[int | None], tables: Iterable[Table], budget: Budget
) -> Table | None:
    """None if the turns hold more than small numbers, or have side effects."""
    if not _are_small([*start, *[mark or 0 for mark in marks]]):
        return None
    offsets = [_TOP if mark is None else _TOP - mark for mark in marks]
    finish = _packed([0 if mark is None else _TOP for mark in marks])
    running, whole = {_packed(start) + _packed(offsets): 1}, 1
    ended: list[tuple[dict[int, int], int]] = []
    steps: dict[Table, list[tuple[int, int]]] = {}
    for table in tables:
        if over := [state for state in running if state & finish]:
            ended.append(({state: running.pop(state) for state in over}, whole))
            if not running:
                break
        if table not in steps:
            if (
                table.game
                or table.reports
                or not _are_small([n for row in table.weights for n in row])
            ):
                return None
            steps[table] = [(_packed(row), ways) for row, ways in table.weights.items()]
        # Tabulating and weighing are one pass here, so both count against the lower limit.
        budget.tabulate(len(running) * len(steps[table]) * (4000 + whole.bit_length()) // 20_000)
        following: dict[int, int] = defaultdict(int)
        for step, ways in steps[table]:
            for state, weight in running.items():
                following[state + step] += weight * ways
        running, whole = following, whole * table.whole

    weights: dict[State, int] = defaultdict(int)
    for states, whole_then in [*ended, (running, whole)]:
        budget.multiply(len(states) + 1, whole_then.bit_length(), whole.bit_length())
        later = whole // whole_then
        for state, weight in states.items():
            fields = [
                (state >> _FIELD_BITS * i) % (2 * _TOP) - low for i, low in enumerate(offsets)
            ]
            weights[tuple(fields)] += weight * later
    return Table(dict(weights), whole, {})


def _packed(numbers: Iterable[int]) -> int:
    return sum([number << _FIELD_BITS * index for index, number in enumerate(numbers)])


def _are_small(numbers: list[object]) -> bool:
    return all(isinstance(number, int) and abs(number) < _LARGEST for number in numbers)
