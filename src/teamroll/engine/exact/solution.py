"""What best play has found of one encounter, so that its later turns aren't solved again."""

from collections.abc import Sequence
from typing import Any

from teamroll.engine.exact.arithmetic import Arithmetic
from teamroll.engine.exact.plans import State
from teamroll.engine.exact.tables import NO_REPORTS, Flow, Game, Table
from teamroll.rules.stages import USED


class Solution:
    """It serves scenes that differ only in the dice and answers of their first turns."""

    def __init__(self) -> None:
        self.how: Arithmetic | None = None
        self.answered_turns = 0
        """The turns that the scene in hand may have answered in its own way."""
        self._worths: dict[tuple[object, ...], Any] = {}

    def remember(self, turn: object, names: Sequence[str], state: State, worth: Any) -> None:
        self._worths[_key(turn, names, state)] = worth

    def recall(self, turn: object, names: Sequence[str], state: State) -> Table | None:
        """A table without rows that is worth what this state is, if that is known."""
        worth = self._worths.get(_key(turn, names, state))
        return None if worth is None else Table({}, 1, NO_REPORTS, _Known(worth))


def _key(turn: object, names: Sequence[str], state: State) -> tuple[object, ...]:
    return turn, *[pair for pair in zip(names, state, strict=True) if pair[0] != USED]


class _Known(Game):
    size, bits = 1, 0

    def __init__(self, worth: Any) -> None:
        self.worth = worth

    def solve(self, worths: Sequence[Any], how: Arithmetic) -> tuple[Any, Flow]:
        return self.worth, lambda mass: ([], NO_REPORTS)
