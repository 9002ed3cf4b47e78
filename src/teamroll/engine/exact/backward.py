"""Best play: tables in which decisions are open, solved from the end by backward induction.

Such a table only lists the rows that can come about. Its game says how: given what each row is
worth, it finds its own worth, and then where a chance that enters it flows.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

from flint import fmpq

from teamroll import limits
from teamroll.dice.budget import Budget, over_budget
from teamroll.engine.exact.arithmetic import EXACT, ROUNDED, Arithmetic, Axes
from teamroll.engine.exact.plans import State
from teamroll.engine.exact.tables import NO_REPORTS, Flow, Game, ReportKey, Reports, Table
from teamroll.errors import BudgetError

TO_REDUCE = "Use fewer rounds, a lower goal, or fewer members with something to spend"
_FEW_STEPS = 150_000
_SLIGHT = fmpq(1, 10**8)
Node = tuple[tuple[int, ...], tuple[int, ...] | None]
"""Its children, with their weights; or with None, if it is a decision among them."""
Tally = tuple[tuple[ReportKey, int], ...]
"""Reports, each with the number of times that it counts."""


class Tree(Game):
    """Chances and decisions. Equal parts are kept once, and children come before their parents."""

    def __init__(self) -> None:
        self.rows: dict[State, int] = {}
        self._nodes: list[Node] = []
        self._numbers: dict[object, int] = {}
        self._leaves: dict[int, tuple[int, Tally]] = {}
        self._notes: dict[int, tuple[tuple[ReportKey, ...], ...]] = {}
        self._bits: list[int] = []
        self.size = self.bits = self._root = 0

    def leaf(self, row: State, tally: Tally = ()) -> int:
        number = self._numbers.get((row, tally))
        if number is None:
            number = self._add((row, tally), ((), None))
            self._leaves[number] = self.rows.setdefault(row, len(self.rows)), tally
        return number

    def chance(self, ways: Sequence[tuple[int, int]]) -> int:
        weights: dict[int, int] = {}
        for child, weight in ways:
            weights[child] = weights.get(child, 0) + weight
        if len(weights) == 1:
            return ways[0][0]
        node = tuple(weights), tuple(weights.values())
        return self._add(node, node)

    def decision(self, options: Sequence[int], notes: Sequence[tuple[ReportKey, ...]] = ()) -> int:
        """On a tie, the earlier option is taken. Each may have `notes`, to report if it is."""
        distinct = tuple(dict.fromkeys(options))
        if len(distinct) == 1 and not any(notes):
            return distinct[0]
        noted = tuple([notes[options.index(each)] for each in distinct]) if notes else ()
        number = self._add((distinct, None, noted), (distinct, None))
        if noted:
            self._notes[number] = noted
        return number

    def _add(self, key: object, node: Node) -> int:
        number = self._numbers.setdefault(key, len(self._nodes))
        if number == len(self._nodes):
            children, weights = node
            self._nodes.append(node)
            below = max(map(self._bits.__getitem__, children)) if children else 0
            self._bits.append(below + (sum(weights).bit_length() if weights else 0))
            self.size += 1 + len(children)
        return number

    def table(self, root: int) -> Table:
        self._root, self.bits = root, self._bits[root]
        self._numbers.clear()
        table = Table(dict.fromkeys(self.rows, 1), 1, NO_REPORTS, self)
        if any(children and weights is None for children, weights in self._nodes):
            return table
        return settled(table, [EXACT.zero] * len(self.rows), EXACT)

    def solve(self, worths: Sequence[Any], how: Arithmetic) -> tuple[Any, Flow]:
        values: list[Any] = []
        picks: dict[int, Any] = {}
        for number, (children, weights) in enumerate(self._nodes):
            if not children:
                value = worths[self._leaves[number][0]]
            elif weights:
                value = how.mean([values[child] for child in children], weights)
            else:
                value, picks[number] = how.best([values[child] for child in children])
            values.append(value)
        matters = {n: _weight([values[c] for c in self._nodes[n][0]], how) for n in self._notes}

        def flow(mass: Any) -> tuple[list[Any], Reports]:
            masses: list[Any] = [None] * len(self._nodes)
            masses[self._root] = mass
            ends: list[Any] = [None] * len(self.rows)
            reports: Reports = {}
            for number in range(self._root, -1, -1):
                if (mass := masses[number]) is None:
                    continue
                children, weights = self._nodes[number]
                if not children:
                    row, tally = self._leaves[number]
                    ends[row] = joined(ends[row], mass)
                    for key, times in tally:
                        reports[key] = reports.get(key, 0) + times * how.total(mass)
                    continue
                parts = how.spread(mass, weights) if weights else how.follow(mass, picks[number])
                for child, part in zip(children, parts, strict=False):
                    masses[child] = joined(masses[child], part)
                for keys, part in zip(self._notes.get(number, ()), parts, strict=False):
                    for key in keys if part is not None else ():
                        reports[key] = reports.get(key, 0) + how.total(part * matters[number])
            return ends, reports

        return values[self._root], flow


def _weight(worths: Sequence[Any], how: Arithmetic) -> Any:
    """How much a decision's note counts: next to nothing, where its options are all as good."""
    others = [abs(each - worths[0]) > how.tie for each in worths[1:]]
    return 1 * (sum(others) > 0) + how.number(_SLIGHT) if others else 1


def joined(one: Any, other: Any) -> Any:
    """The sum of two chances, where None is none at all."""
    return other if one is None else one if other is None else one + other


def solved(table: Table, worths: Sequence[Any], how: Arithmetic) -> tuple[Any, Flow]:
    """Any table's worth and flow, whether or not it has decisions."""
    if table.game:
        return table.game.solve(worths, how)
    weights = tuple(table.weights.values())

    def flow(mass: Any) -> tuple[list[Any], Reports]:
        if not table.reports:
            return how.spread(mass, weights), NO_REPORTS
        total = how.total(mass)
        reports = {key: total * how.number(share) for key, share in table.reports.items()}
        return how.spread(mass, weights), reports

    return worths[0] if len(worths) == 1 else how.mean(worths, weights), flow


def settled(table: Table, worths: Sequence[Any], how: Arithmetic) -> Table:
    """The plain table that best play makes of it."""
    masses, reports = solved(table, worths, how)[1](how.entering())
    pairs = zip(table.weights, masses, strict=True)
    chances = {row: _exactly(how.total(mass)) for row, mass in pairs if mass is not None}
    chances = {row: chance for row, chance in chances.items() if chance > 0}
    whole = lcm(*[int(each.q) for each in chances.values()])
    weights = {row: int(each.p) * (whole // int(each.q)) for row, each in chances.items()}
    exact_reports = {key: _exactly(share) for key, share in reports.items()}
    return Table(weights, sum(weights.values()), exact_reports, rounded=how.rounds)


def arithmetic_for(game: Game, axes: Axes, budget: Budget) -> Arithmetic:
    """Exact or rounded, one number at a time or in arrays: settled from the cost, beforehand."""
    sums = game.size * prod(axes.sizes)
    if sums > limits.PLAY_SUMS:
        raise too_much_play()
    exact_steps = sums * (1 + game.bits * game.bits // 100_000)
    numbers = EXACT if exact_steps <= limits.EXACT_PLAY_STEPS else ROUNDED
    budget.put_off(sums // 500 if numbers.rounds else exact_steps // 4)
    if not axes.sizes and game.size < _FEW_STEPS:
        return numbers
    # Imported here, as NumPy takes longer to load than most scenes do to solve.
    from teamroll.engine.exact.array_arithmetic import InArrays

    return InArrays(numbers, axes)


def too_much_play() -> BudgetError:
    return over_budget(
        f"best play is past the work limit of {limits.PLAY_SUMS:,} sums. {TO_REDUCE}"
    )


def best_play(table: Table, how: Arithmetic, in_full: bool) -> Table:
    """A row wins if its first value holds. Unless `in_full`, only that is told of the rows."""
    worths = [how.certain(row[0]) for row in table.weights]
    if in_full:
        return settled(table, worths, how)
    chance = _exactly(how.at_start(solved(table, worths, how)[0]))
    won, whole = min(int(chance.p), int(chance.q)), int(chance.q)
    return Table({(True,): won, (False,): whole - won}, whole, NO_REPORTS, rounded=how.rounds)


def _exactly(number: Any) -> fmpq:
    return fmpq(*Fraction(number).as_integer_ratio()) if isinstance(number, float) else fmpq(number)
