"""The sums of best play, on exact fractions or in floating point."""

from collections.abc import Sequence
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq


class Axes(NamedTuple):
    """One for each counter of each member: its number of values, and the one that it starts at."""

    places: dict[tuple[int, str], int]
    """By member and counter, from the end."""
    sizes: tuple[int, ...]
    starts: tuple[int, ...]
    in_hand: tuple[bool, ...]
    """Whether it is the leader's."""


NO_AXES = Axes({}, (), (), ())


class Arithmetic:
    """Exact. A worth is a chance of success, and a mass is the chance of getting somewhere."""

    zero: Any = fmpq(0)
    one: Any = fmpq(1)
    tie: Any = 0
    """Worths that differ by no more than this are equal."""

    rounds = in_arrays = False

    def number(self, share: fmpq) -> Any:
        return share

    def certain(self, wins: bool) -> Any:
        """The worth of an end."""
        return self.one if wins else self.zero

    def at_start(self, worth: Any) -> Any:
        """The one number that the whole game is worth."""
        return worth

    def entering(self) -> Any:
        """The mass that enters the whole game."""
        return self.one

    def mean(self, worths: Sequence[Any], weights: Sequence[int]) -> Any:
        return sum(map(mul, worths, weights)) / sum(weights)

    def best(self, worths: Sequence[Any]) -> tuple[Any, Any]:
        """The highest worth, and which it is: the first, on a tie."""
        pick = 0
        for index in range(1, len(worths)):
            if worths[index] > worths[pick] + self.tie:
                pick = index
        return worths[pick], pick

    def spread(self, mass: Any, weights: Sequence[int]) -> list[Any]:
        each = mass / sum(weights)
        return [each * weight for weight in weights]

    def follow(self, mass: Any, pick: Any) -> list[Any]:
        return [*[None] * pick, mass]

    def total(self, mass: Any) -> Any:
        return mass


class Rounding(Arithmetic):
    zero, one, tie = 0.0, 1.0, 1e-13
    rounds = True

    def number(self, share: fmpq) -> Any:
        return int(share.p) / int(share.q)

    def mean(self, worths: Sequence[Any], weights: Sequence[int]) -> Any:
        whole = sum(weights)
        return sum([worth * (w / whole) for worth, w in zip(worths, weights, strict=True)])

    def spread(self, mass: Any, weights: Sequence[int]) -> list[Any]:
        whole = sum(weights)
        return [mass * (weight / whole) for weight in weights]


EXACT, ROUNDED = Arithmetic(), Rounding()
