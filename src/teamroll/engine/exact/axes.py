"""Members' counters as the axes of an array.

A turn reads the shared state and the counters of the member in hand, and never anyone else's. So
the others' stay out of the states, and ride along as axes of what each state is worth.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from teamroll import limits
from teamroll.engine.exact.arithmetic import NO_AXES, Axes
from teamroll.engine.exact.backward import too_much_play
from teamroll.engine.exact.plans import CounterPlan
from teamroll.engine.exact.tables import NO_REPORTS, Flow, Game, Table
from teamroll.engine.team import Team
from teamroll.errors import RuleError
from teamroll.rules.counters import Counter, Load
from teamroll.rules.expressions import Values, whole
from teamroll.rules.records import ACTOR
from teamroll.rules.stages import USED


def axes_of(team: Team, counters: Sequence[Counter]) -> Axes:
    found = []
    for member in team.members:
        for counter in counters:
            where = ("counters", counter.name)
            start, most = (whole(member[name], where) for name in (counter.start, counter.most))
            if not 0 <= start <= most:
                raise RuleError(f"it starts at {start}. Keep it from 0 to {most}.", where)
            found += [((member[ACTOR], counter.name), most + 1, start, member["leader"])] * (
                most > 0
            )
    if not found:
        return NO_AXES
    keys, sizes, starts, in_hand = zip(*found, strict=True)
    if prod(sizes[:64]) > limits.COUNTER_CELLS:
        raise too_much_play()
    return Axes({key: at - len(keys) for at, key in enumerate(keys)}, sizes, starts, in_hand)


class _TakeUp(Game):
    """A row for each value of the counter; or one row, where typed dice have told its value."""

    size, bits = 2, 0

    def __init__(self, axis: int, is_told: bool) -> None:
        self.axis, self.is_told = axis, is_told

    def solve(self, worths: Sequence[Any], how: Any) -> tuple[Any, Flow]:
        axis, count = self.axis, len(worths)
        if self.is_told:
            return worths[0], lambda mass: ([how.summed(mass, axis)], NO_REPORTS)
        value = how.side_by_side(worths, axis)
        return value, lambda mass: ([how.at(mass, axis, i) for i in range(count)], NO_REPORTS)


class _PutBy(Game):
    size, bits = 1, 0

    def __init__(self, axis: int, index: int) -> None:
        self.axis, self.index = axis, index

    def solve(self, worths: Sequence[Any], how: Any) -> tuple[Any, Flow]:
        axis, index = self.axis, self.index
        value = how.at(worths[0], axis, index)
        return value, lambda mass: ([how.placed(mass, axis, index)], NO_REPORTS)


class CounterTables:
    """While a member has typed entries left to read, their counter stays in the state."""

    def __init__(self, plan: CounterPlan, axes: Callable[[], Axes]) -> None:
        self.stage, self.counter, self._axes = plan.stage, plan.counter, axes
        self._tables: dict[object, Table] = {}

    def table(self, values: Values) -> Table:
        axes, actor, typed = self._axes(), values[ACTOR], values["@rolled"]
        axis, value = axes.places.get((actor, self.counter.name)), self.stage.value.run(values)
        is_told = bool(typed) and values[USED][typed.slot] < len(typed.entries)
        rows: tuple[Any, ...] = (value,)
        index = None
        if axis is not None and isinstance(self.stage, Load):
            rows = rows if is_told else tuple(range(axes.sizes[axis]))
        elif axis is not None:
            index = values[self.counter.name]
            rows = rows if is_told else (tuple([pair for pair in value if pair[0] != actor]),)
        key = (axis, rows, index, is_told)
        if key not in self._tables:
            game = None
            if axis is not None:
                game = _TakeUp(axis, is_told) if index is None else _PutBy(axis, index)
            self._tables[key] = Table({(row,): 1 for row in rows}, 1, NO_REPORTS, game)
        return self._tables[key]
