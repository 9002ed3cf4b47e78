"""Tables of weighted states, with the side effects that came on the way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from flint import fmpq

from teamroll.dice.weights import Rounded
from teamroll.engine.exact.arithmetic import Arithmetic
from teamroll.engine.exact.plans import State
from teamroll.rules.perks import SPENT
from teamroll.rules.stages import FINISHED

DECIDED = SPENT + "@decided"
"""The report of a `Decided`."""


class Decided(NamedTuple):
    """What best play does where something could be spent."""

    token: str
    margin: int | None
    """That of the roll. Where only success is known, 0 or -1; before the roll, None."""
    spends: bool
    runs_out: bool = True
    round: int = 0


ReportKey = tuple[int | None, str, Any]
"""Whose (None for the member in hand), which report, and its value."""
Reports = dict[ReportKey, Any]
NO_REPORTS: Reports = {}
AGAIN = "@again"
"""Stands for the value of a report that may be made more than once on one way through a rule."""
Flow = Callable[[Any], tuple[list[Any], Reports]]
"""From the chance that enters a table to that of each row (None for none), and of each report."""


class Game(ABC):
    """The chances and decisions behind a table."""

    size: int
    """The steps that solving it takes."""
    bits: int
    """The size of its exact fractions."""

    @abstractmethod
    def solve(self, worths: Sequence[Any], how: Arithmetic) -> tuple[Any, Flow]:
        """Its worth with best play, given that of each row."""


class Table:
    """With a `game`, the weights only list the rows."""

    __slots__ = ("game", "reports", "rounded", "weights", "whole")

    def __init__(
        self,
        weights: dict[State, int],
        whole: int,
        reports: Reports,
        game: Game | None = None,
        rounded: bool = False,
    ) -> None:
        self.weights, self.whole, self.reports = weights, whole, reports
        self.game, self.rounded = game, rounded

    def chance(self, weight: int) -> Fraction:
        return (Rounded if self.rounded else Fraction)(weight, self.whole)


def mixture(tables: Sequence[tuple[Table, int]], rounded: bool) -> Table:
    """One of several plain tables, each with its weight."""
    common, shares = lcm(*[table.whole for table, _ in tables]), sum(w for _, w in tables)
    weights: dict[State, int] = {}
    reports: Reports = {}
    for table, share in tables:
        for row, weight in table.weights.items():
            weights[row] = weights.get(row, 0) + weight * share * (common // table.whole)
        add_reports(reports, table.reports.items(), fmpq(share, shares), None)
    rounded = rounded or any(table.rounded for table, _ in tables)
    return Table(weights, common * shares, reports, rounded=rounded)


def add_reports(
    into: Reports, reports: Iterable[tuple[ReportKey, Any]], chance: Any, actor: int | None
) -> None:
    for (who, label, value), share in reports:
        key = (actor if who is None else who, label, value)
        into[key] = into.get(key, 0) + chance * share


class ReportLog:
    """The reports of steps that follow one another. Those that come again are marked."""

    __slots__ = ("made", "reports")

    def __init__(self) -> None:
        self.reports: Reports = {}
        self.made: set[tuple[int | None, str]] = set()

    def add(self, step: Reports, actor: int | None, round: int = 0) -> None:
        if round:
            step = {_in_round(key, round): chance for key, chance in step.items()}
        add_reports(self.reports, step.items(), 1, actor)
        labels = {(actor if who is None else who, label) for who, label, _ in step}
        for who, label in labels & self.made:
            if not label.startswith(SPENT):
                self.reports[who, label, AGAIN] = 1
        self.made |= labels


def _in_round(key: ReportKey, round: int) -> ReportKey:
    who, label, value = key
    if label == DECIDED:
        return who, label, value._replace(round=round)
    return (who, label, value or round) if label == FINISHED else key
