"""Searches for a short cut, whose results are kept from one calculation to the next.

They have an allowance of their own, so that they never cause a refusal, or put one off for long.
A calculation counts the steps of each that it uses, kept or not. So the way that it goes doesn't
hang on what came before.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from teamroll.dice.budget import Meter, over_budget
from teamroll.dice.unknowns import UndecidedError
from teamroll.errors import TeamrollError

Found = TypeVar("Found")
ALLOWANCE = 60_000
"""The steps of all the searches that one calculation uses."""
_MOST_STEPS = 10_000


class Search(Generic[Found]):
    __slots__ = ("found", "steps")

    def __init__(self, find: Callable[[], Found | None]) -> None:
        self.found: Found | None = None
        """None too after a fault. If the dice can meet that, the long way reports it."""
        self.steps = 20
        with Meter(self._spend), suppress(TeamrollError, UndecidedError):
            self.found = find()

    def _spend(self, steps: int) -> None:
        self.steps = min(self.steps + steps, _MOST_STEPS)
        if self.steps == _MOST_STEPS:
            raise over_budget("this short cut is not worth its search")
