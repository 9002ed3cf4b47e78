"""Layers of moves in which decisions are open, as one game."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from teamroll.engine.exact.arithmetic import Arithmetic
from teamroll.engine.exact.backward import joined, solved
from teamroll.engine.exact.plans import State
from teamroll.engine.exact.tables import (
    NO_REPORTS,
    Flow,
    Game,
    ReportKey,
    ReportLog,
    Reports,
    Table,
    add_reports,
)

Move = tuple[Table, list[int], dict[State, tuple[ReportKey, ...]]]
"""From one state: what can happen, the state that each row leads to, and the reports of each."""


class Layer:
    """The moves from some states, by their numbers. A state without a move ends here."""

    __slots__ = ("actor", "moves", "reached", "remember", "round", "starts", "whole")

    def __init__(
        self,
        moves: dict[int, Move],
        reached: Collection[int],
        whole: int,
        starts: list[State],
        actor: int | None,
        round: int,
    ) -> None:
        self.moves, self.reached, self.whole, self.starts = moves, reached, whole, starts
        self.actor, self.round = actor, round
        self.remember: Callable[[State, Any], None] | None = None
        """Is told what each state is worth."""


class OpenLayers(Game):
    def __init__(self, layers: list[Layer], states: list[State], reached: Collection[int]) -> None:
        self.layers = layers
        self.rows: dict[State, int] = {}
        self.ends: list[dict[int, int]] = []
        """For each layer, and then the last states: the row of each state that ends there."""
        self.size = self.bits = 0
        arriving: Collection[int] = (0,)
        measures: dict[int, tuple[set[int], int, int]] = {}
        for layer in layers:
            moves = layer.moves
            self.ends.append(self._rows_of([n for n in arriving if n not in moves], layer.starts))
            if id(moves) not in measures:
                tables = [table for table, _, _ in moves.values()]
                measures[id(moves)] = (
                    set().union(*[targets for _, targets, _ in moves.values()]),
                    sum([t.game.size if t.game else len(t.weights) for t in tables]),
                    max(
                        [t.game.bits if t.game else t.whole.bit_length() - 1 for t in tables],
                        default=0,
                    ),
                )
            arriving, size, bits = measures[id(moves)]
            self.size, self.bits = self.size + size, self.bits + bits
        self.ends.append(self._rows_of(reached, states))

    def _rows_of(self, numbers: Collection[int], states: list[State]) -> dict[int, int]:
        return {n: self.rows.setdefault(states[n], len(self.rows)) for n in numbers}

    def table(self) -> Table:
        return Table(dict.fromkeys(self.rows, 1), 1, NO_REPORTS, self)

    def solve(self, worths: Sequence[Any], how: Arithmetic) -> tuple[Any, Flow]:
        if how.in_arrays:
            from teamroll.engine.exact.array_layers import solve_in_arrays

            return solve_in_arrays(self, worths, how)
        values = {number: worths[row] for number, row in self.ends[-1].items()}
        flows: list[dict[int, Flow]] = []
        for layer, ends in zip(self.layers[::-1], self.ends[-2::-1], strict=True):
            later, values = values, {number: worths[row] for number, row in ends.items()}
            flows.append({})
            for number, (table, targets, _) in layer.moves.items():
                values[number], flows[-1][number] = solved(table, [later[n] for n in targets], how)
            if layer.remember:
                for number, value in values.items():
                    layer.remember(layer.starts[number], value)
        return values[0], lambda mass: self._flow(mass, flows[::-1], how)

    def _flow(
        self, mass: Any, flows: list[dict[int, Flow]], how: Arithmetic
    ) -> tuple[list[Any], Reports]:
        masses, log, rows = {0: mass}, ReportLog(), list[Any]([None] * len(self.rows))
        for layer, ends, own in zip(self.layers, self.ends, flows, strict=False):
            following: dict[int, Any] = {}
            inner: Reports = {}
            made: Reports = {}
            for number, mass in masses.items():
                if number in ends:
                    rows[ends[number]] = joined(rows[ends[number]], mass)
                    continue
                table, targets, reported = layer.moves[number]
                parts, reports = own[number](mass)
                add_reports(inner, reports.items(), 1, layer.actor)
                for row, target, part in zip(table.weights, targets, parts, strict=True):
                    if part is not None:
                        following[target] = joined(following.get(target), part)
                        for key in reported.get(row, ()):
                            made[key] = made.get(key, 0) + how.total(part)
            log.add(inner, layer.actor, layer.round)
            log.add(made, layer.actor, layer.round)
            masses = following
        for number, mass in masses.items():
            rows[self.ends[-1][number]] = joined(rows[self.ends[-1][number]], mass)
        return rows, log.reports
