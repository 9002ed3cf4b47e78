"""A rule as exact odds run it: blocks of segments, each with one thing that is random."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from teamroll.dice.searches import Search
from teamroll.engine.exact.bands import Bands
from teamroll.engine.exact.facts import FactPlan
from teamroll.engine.exact.plain_steps import Step
from teamroll.engine.exact.shift_plans import Shifted
from teamroll.rules.counters import Counter, Load, Store
from teamroll.rules.expressions import Expression, Values
from teamroll.rules.fusing import Steps, fused, fused_for_each
from teamroll.rules.pivots import Split
from teamroll.rules.stages import (
    Choice,
    Let,
    Loop,
    Roll,
)

State = tuple[Any, ...]
Pick = Callable[[Values], State]
Names = frozenset[str]


@dataclass(eq=False, repr=False)
class RollPlan:
    """A roll, cut down to its live facts."""

    stage: Roll
    gives: tuple[str, ...]
    facts: tuple[str, ...]
    """Those that are live, by the dice system's names for them."""
    tells_announced: bool
    tells_used: bool
    perk_names: tuple[str, ...]
    settings: Pick
    typed_name: str
    used: str
    """Where it is kept how far typed dice have been read, if that can matter."""
    fact_plan: FactPlan
    split: Split
    shifted: Shifted

    @property
    def is_plain(self) -> bool:
        """Whether it may be shifted, and its rows hold facts alone."""
        tells_more = self.stage.perks or self.tells_announced or self.tells_used
        return bool(self.fact_plan.pivot) and not tells_more

    def last(self, announced: bool, used: State | None) -> State:
        """What follows the facts in a row."""
        return (announced,) * self.tells_announced + (used,) * self.tells_used


@dataclass(eq=False, repr=False)
class BranchPlan:
    """Stages with dice that run only if a condition holds."""

    condition: Expression
    gives: tuple[str, ...]
    unchanged: Pick
    body: "Block"


@dataclass(eq=False, repr=False)
class LoopPlan:
    """Turns, cut down to the live names that they gather."""

    stage: Loop
    gives: tuple[str, ...]
    start: Pick
    signature: Pick
    in_order: "Block"
    """One turn, from the gathered values to the gathered values."""
    apart: "Block | None"
    """What one turn adds, where turns only add to sums and never see one another."""
    marks: tuple[str | None, ...]
    """In a race: for each sum, the name of the mark at which it ends the loop."""


@dataclass(eq=False, repr=False)
class ChoicePlan:
    """A choice that best play decides."""

    stage: Choice
    gives: tuple[str, ...]


@dataclass(eq=False, repr=False)
class CounterPlan:
    """A read or a write of a counter that rides along as an axis."""

    stage: Load | Store
    counter: Counter
    gives: tuple[str, ...]


Random = RollPlan | BranchPlan | LoopPlan | ChoicePlan | CounterPlan


class Added(NamedTuple):
    """A name that does nothing but add to a roll's pivot, so many times."""

    name: str
    times: int


@dataclass(eq=False, repr=False)
class Segment:
    """Something random, the plain steps after it, and the names that then make up a state."""

    random: Random | None
    then: tuple[Let | Step, ...]
    size: int
    steps_per_row: int
    context_names: tuple[str, ...]
    """All else that those steps read or hand on: with the same row, it gives the same state."""
    overwrites: tuple[str, ...]
    """The names that those steps may both read and set."""
    goes_straight: bool
    """Whether it is a plain roll, and steps that leave nothing behind for the next row."""
    added: Added | None
    """The state before it, if that only adds to its plain roll."""
    names: tuple[str, ...]
    inputs: tuple[str, ...]
    """All that this segment and those after it read."""

    @cached_property
    def context(self) -> Pick:
        return picker(self.context_names)

    @cached_property
    def follow(self) -> Callable[[Values, State], State]:
        """Lays a row over the values, takes those steps, and picks the state."""
        return fused(self._gives, self._steps, self.names)

    @cached_property
    def follow_each(self) -> Callable[[Values, dict[State, int]], dict[State, int]]:
        """From the weights of the rows to those of the states."""
        if not self.then and self._gives == self.names:
            return lambda _, weights: weights
        return fused_for_each(self._gives, self._steps, self.names, self.overwrites)

    @cached_property
    def follow_bands(self) -> Callable[..., Search[Bands]]:
        """From the bands of a roll's facts, and then the context, to the bands of the states."""
        # The context leaves out a name that can't matter, as in `0 * x`, but it is still read.
        lets = [each for each in self.then if isinstance(each, Let)]
        blanks = {name: 0 for each in lets for name in each.value.reads}

        @lru_cache(maxsize=64, typed=True)
        def search(facts: Bands, *context: Any) -> Search[Bands]:
            values = blanks | dict(zip(self.context_names, context, strict=True))
            return Search(partial(facts.changed, partial(self.follow, values), self.steps_per_row))

        return search

    @property
    def _gives(self) -> tuple[str, ...]:
        return self.random.gives if self.random else ()

    @property
    def _steps(self) -> Steps:
        return [(each.name, each.value) if isinstance(each, Let) else each for each in self.then]


@dataclass(eq=False, repr=False)
class Block:
    """Stages in a row, as segments."""

    inputs: Names
    signature: Pick
    """Picks the inputs: the same values give the same table."""
    segments: tuple[Segment, ...]

    @property
    def is_plain(self) -> bool:
        return self.segments[-1].random is None


def picker(names: Iterable[str]) -> Pick:
    match tuple(names):
        case ():
            return lambda _: ()
        case (only,):
            return lambda values: (values[only],)
        case several:
            return itemgetter(*several)
