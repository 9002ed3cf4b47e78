"""Carrying states through a run of segments.

The run is first tabulated, with small numbers, as layers of moves. That fixes the cost of the
arithmetic, which is charged before any of it is done. The loops here are the engine's hottest, so
states go by number, and `zip` goes unchecked.
"""
# ruff: noqa: B905

from collections.abc import Callable, Collection
from functools import lru_cache
from math import lcm

from flint import fmpq

from teamroll.dice.budget import Budget, product_cost
from teamroll.dice.weights import stand_in
from teamroll.engine.exact.open_layers import Layer, Move, OpenLayers
from teamroll.engine.exact.plain_steps import REPORTED
from teamroll.engine.exact.plans import Segment, State
from teamroll.engine.exact.tables import (
    NO_REPORTS,
    ReportKey,
    ReportLog,
    Reports,
    Table,
    add_reports,
)
from teamroll.rules.expressions import Values
from teamroll.rules.fusing import fused
from teamroll.rules.records import ACTOR


@lru_cache(maxsize=1024)
def setter(names: tuple[str, ...]) -> Callable[[Values, State], object]:
    return fused(names, (), ())


class SegmentMemory:
    """What one calculation has learnt about one segment."""

    __slots__ = ("numbers", "segment", "states", "successors_by_context", "table_of")

    def __init__(self, segment: Segment, table_of: Callable[[Values], Table]) -> None:
        self.segment, self.table_of = segment, table_of
        self.successors_by_context: dict[State, _Successors] = {}
        self.states: list[State] = []
        self.numbers: dict[State, int] = {}

    def successors(self, values: Values, table: Table, budget: Budget) -> "_Successors":
        """The successors in this context, with the table's new rows charged for."""
        rows, per_row = table.weights, self.segment.steps_per_row + len(values) // 128
        successors = self.successors_by_context.get(key := self.segment.context(values))
        if successors is None:
            successors = self.successors_by_context[key] = _Successors(self, values)
            budget.tabulate(len(rows) * per_row)
        elif len(rows) * per_row > 64:
            budget.tabulate(len(rows) // 8 + len(rows.keys() - successors.keys()) * per_row)
        return successors


class _Successors(dict[State, int]):
    """For one segment in one context: the state that each row leads to, found when first met."""

    __slots__ = ("follow", "known", "numbers", "reported", "start", "states")

    def __init__(self, memory: SegmentMemory, values: Values) -> None:
        self.follow, self.known = memory.segment.follow, values.copy()
        self.start = {name: values[name] for name in memory.segment.overwrites}
        self.states, self.numbers = memory.states, memory.numbers
        self.reported: dict[State, tuple[ReportKey, ...]] = {}

    def __missing__(self, row: State) -> int:
        values = self.known
        if self.start:
            values.update(self.start)
        state = self.follow(values, row)
        if values[REPORTED]:
            self.reported[row] = values[REPORTED]
        number = self[row] = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number


class KnownMoves:
    """The moves of one member through one segment, and the latest layer that they made up."""

    def __init__(self) -> None:
        self.moves: dict[int, Move] = {}
        self.last: dict[int, Move] = {}
        self.reached: Collection[int] = ()


class Layers:
    __slots__ = ("bits", "budget", "ended", "is_open", "layers", "names", "reached", "states")

    def __init__(self, names: tuple[str, ...], start: State, budget: Budget) -> None:
        self.names, self.states, self.budget = names, [start], budget
        self.reached: Collection[int] = (0,)
        self.layers: list[Layer] = []
        self.bits, self.is_open = 0, False
        self.ended: list[State] = []

    def extend(
        self,
        memory: SegmentMemory,
        values: Values,
        turn: Values | None = None,
        ends: Callable[[State], bool] | None = None,
        known: KnownMoves | None = None,
    ) -> None:
        """Add the move from each state through a segment. Those where `ends` holds stop here.

        `known` are the moves of this member's earlier turns, where a turn is like any other.
        """
        segment, table_of, by_context = (
            memory.segment,
            memory.table_of,
            memory.successors_by_context,
        )
        context, enter = segment.context, setter(self.names)
        states, budget = self.states, self.budget
        going = self.reached
        if ends:
            going = [number for number in going if not ends(states[number])]
            if len(going) < len(self.reached):
                self.ended += [states[number] for number in set(self.reached).difference(going)]
        actor, round = (turn.get(ACTOR), turn.get("round", 0)) if turn else (None, 0)
        if known and self.is_open and known.last.keys() == set(going):
            budget.tabulate(8 + len(going) // 8)
            self.layers.append(Layer(known.last, known.reached, 1, states, actor, round))
            self.names, self.states, self.reached = segment.names, memory.states, known.reached
            return
        earlier = known.moves if known else {}
        fresh = len(set(going).difference(earlier)) if earlier else len(going)
        budget.tabulate(
            4 + len(going) // 2 + (5 + (len(self.names) + len(segment.inputs)) // 12) * fresh
        )
        moves: dict[int, Move] = {}
        reached: list[int] = []
        whole, few_rows, reports = 1, 64 // segment.steps_per_row, 0
        for number in going:
            if number in earlier:
                table, targets, reported = moves[number] = earlier[number]
            else:
                enter(values, states[number])
                table = table_of(values)
                successors = by_context.get(context(values))
                if successors is None or len(table.weights) > few_rows:
                    successors = memory.successors(values, table, budget)
                targets, reported = (
                    [*map(successors.__getitem__, table.weights)],
                    successors.reported,
                )
                moves[number] = (table, targets, reported)
            reached += targets
            if table.whole != whole:
                whole = lcm(whole, table.whole)
            if table.game:
                self.is_open = True
            if table.reports or reported:
                reports += len(table.reports) + 1
        self.names, self.states, self.reached = segment.names, memory.states, set(reached)
        self.layers.append(Layer(moves, self.reached, whole, states, actor, round))
        if known:
            known.moves.update(moves)
            known.last, known.reached = moves, self.reached
        if self.is_open:
            budget.tabulate(len(reached) // 16)
            return
        if len(reached) > 100 or self.bits > 1000:
            budget.tabulate(len(reached) // 16)
            products = len(reached) + len(self.ended)
            budget.put_off(
                *product_cost(products, self.bits, whole.bit_length(), len(self.reached))
            )
        self.bits += whole.bit_length()
        if reports:
            # Reports are kept in lowest terms, and each greatest common divisor is dear.
            budget.tabulate(2 * reports)
            budget.put_off(*product_cost(reports, self.bits, self.bits // 4))

    def close(self, tables: dict[int, Table]) -> None:
        """End every state with a table that has no rows."""
        moves: dict[int, Move] = {number: (table, [], {}) for number, table in tables.items()}
        self.layers.append(Layer(moves, (), 1, self.states, None, 0))
        self.reached, self.is_open = (), True

    def weigh(self) -> Table:
        if self.budget.only_counts:
            return self._stand_in()
        if self.is_open:
            return OpenLayers(self.layers, self.states, self.reached).table()
        weights, whole = {0: 1}, 1
        log = ReportLog()
        ended: dict[State, int] = {}
        for layer in self.layers:
            moves, layer_whole, actor, states = layer.moves, layer.whole, layer.actor, layer.starts
            following = dict.fromkeys(layer.reached, 0)
            tallies: dict[ReportKey, int] = {}
            inner: Reports = {}
            for number, weight in weights.items():
                if number not in moves:
                    ended[states[number]] = ended.get(states[number], 0) + weight
                    continue
                table, targets, reported = moves[number]
                if table.reports:
                    add_reports(inner, table.reports.items(), fmpq(weight, whole), actor)
                if table.whole != layer_whole:
                    weight *= layer_whole // table.whole
                for target, ways in zip(targets, table.weights.values()):
                    following[target] += weight * ways
                if reported:
                    for row, ways in table.weights.items():
                        for key in reported.get(row, ()):
                            tallies[key] = tallies.get(key, 0) + weight * ways
            weights, whole = following, whole * layer_whole
            if ended:
                ended = {state: weight * layer_whole for state, weight in ended.items()}
            if inner:
                log.add(inner, actor, layer.round)
            if tallies:
                log.add(
                    {key: fmpq(weight, whole) for key, weight in tallies.items()},
                    actor,
                    layer.round,
                )
        for number, weight in weights.items():
            ended[self.states[number]] = ended.get(self.states[number], 0) + weight
        return Table(ended, whole, log.reports)

    def _stand_in(self) -> Table:
        weights = stand_in([*self.ended, *[self.states[n] for n in self.reached]], self.bits)
        return Table(weights, sum(weights.values()), NO_REPORTS)
