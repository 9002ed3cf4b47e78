"""Turns that must be taken in order, as each sees what those before it gathered."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from math import lcm

from teamroll.dice.budget import Budget, product_cost
from teamroll.dice.weights import stand_in
from teamroll.engine.exact.layers import KnownMoves, Layers, SegmentMemory, setter
from teamroll.engine.exact.plans import LoopPlan, State
from teamroll.engine.exact.solution import Solution
from teamroll.engine.exact.tables import NO_REPORTS, Table
from teamroll.engine.team import Team
from teamroll.rules.expressions import Expression, Values
from teamroll.rules.records import ACTOR
from teamroll.rules.stages import USED, Roll, nested

_TURN_NAMES = frozenset({"turn", "round"})


class Turns:
    """One run of a loop. `memories` are those of the segments of a turn."""

    def __init__(
        self,
        loop: LoopPlan,
        memories: Sequence[SegmentMemory],
        team: Team,
        values: Values,
        budget: Budget,
    ) -> None:
        self.loop, self.memories, self.team = loop, memories, team
        self.values, self.budget = values, budget
        self.turns = loop.stage.turns(values, team.members)
        until = loop.stage.until
        self.ends = _Ends(until, loop.gives, values).__getitem__ if until else None

    def in_layers(self, solution: Solution | None) -> Table:
        """With a `solution`, turns that it has solved before are left out."""
        loop, values, memories = self.loop, self.values, self.memories
        layers = Layers(loop.gives, loop.start(values), self.budget)
        known: dict[object, KnownMoves] = defaultdict(KnownMoves)
        for index, turn in enumerate(self.turns):
            self.budget.tabulate(len(values) // 64)
            inner, first = values | turn, len(layers.layers)
            place = (index, values["task"])
            is_shared = solution and index >= solution.answered_turns and self._all_read(layers)
            if solution and is_shared and _closed_from(solution, place, layers):
                break
            for memory in memories:
                is_alike = loop.stage.times and _TURN_NAMES.isdisjoint(memory.segment.inputs)
                moves = known[memory, id(layers.states), turn.get(ACTOR)] if is_alike else None
                ends = self.ends if memory is memories[0] else None
                layers.extend(memory, inner, turn, ends, moves)
                if not layers.reached:
                    return layers.weigh()
            if solution and is_shared:
                layers.layers[first].remember = partial(solution.remember, place, loop.gives)
        return layers.weigh()

    def weighed_at_once(self) -> Table:
        """Where a turn is one segment with no decision or report, no move need be kept."""
        (memory,), budget = self.memories, self.budget
        states, weights, bits = [self.loop.start(self.values)], {0: 1}, 0
        ended: dict[State, int] = {}
        for turn in self.turns:
            for number in [n for n in weights if self.ends(states[n])] if self.ends else ():
                ended[states[number]] = ended.get(states[number], 0) + weights.pop(number)
            if not weights:
                break
            moves, common, rows = self._moves(turn, states, weights)
            budget.put_off(*product_cost(rows + len(ended), bits, common.bit_length(), rows // 4))
            following: dict[int, int] = defaultdict(int)
            for weight, (table, successors) in zip(weights.values(), moves, strict=True):
                if budget.only_counts:
                    weight = 0
                elif table.whole != common:
                    weight *= common // table.whole
                for row, ways in table.weights.items():
                    following[successors[row]] += weight * ways
            if ended and not budget.only_counts:
                ended = {state: weight * common for state, weight in ended.items()}
            states, weights, bits = memory.states, following, bits + common.bit_length()
        for number, weight in weights.items():
            ended[states[number]] = ended.get(states[number], 0) + weight
        if budget.only_counts:
            ended = stand_in([*ended], bits)
        return Table(ended, sum(ended.values()), NO_REPORTS)

    def _moves(
        self, turn: Values, states: list[State], numbers: Collection[int]
    ) -> tuple[list[tuple[Table, dict[State, int]]], int, int]:
        """From each state: the table and its successors. Then their common whole, and all rows."""
        memory, budget, values = self.memories[0], self.budget, self.values | turn
        segment, by_context, enter = (
            memory.segment,
            memory.successors_by_context,
            setter(self.loop.gives),
        )
        budget.tabulate(4 + len(values) // 64 + (6 + len(segment.inputs) // 8) * len(numbers))
        moves: list[tuple[Table, dict[State, int]]] = []
        whole, rows, few_rows = 1, 0, 64 // segment.steps_per_row
        for number in numbers:
            enter(values, states[number])
            table = memory.table_of(values)
            successors = by_context.get(segment.context(values))
            if successors is None or len(table.weights) > few_rows:
                successors = memory.successors(values, table, budget)
            moves.append((table, successors))
            rows += len(table.weights)
            if table.whole != whole:
                whole = lcm(whole, table.whole)
        budget.tabulate(rows // 16)
        return moves, whole, rows

    def _all_read(self, layers: Layers) -> bool:
        """Whether no typed entry of the members' is left, whatever the state."""
        stages = nested(self.team.scene.rule.stages)
        rolled_in_turns = {each.faces_key for each in stages if isinstance(each, Roll)}
        typed = [each for each in self.team.typed() if each.faces_key in rolled_in_turns]
        if USED not in layers.names:
            return not typed
        at = layers.names.index(USED)
        cursors = {layers.states[number][at] for number in layers.reached}
        return all(used[each.slot] >= len(each.entries) for used in cursors for each in typed)


def _closed_from(solution: Solution, place: object, layers: Layers) -> bool:
    """End the layers here, if what each of their states is worth is known."""
    tables = {}
    for number in layers.reached:
        if (table := solution.recall(place, layers.names, layers.states[number])) is None:
            return False
        tables[number] = table
    layers.close(tables)
    return True


class _Ends(dict[State, bool]):
    """Whether a loop stops at each state."""

    def __init__(self, until: Expression, names: tuple[str, ...], values: Values) -> None:
        self.until, self.names, self.outer = until, names, values.copy()

    def __missing__(self, state: State) -> bool:
        self.outer.update(zip(self.names, state, strict=True))
        ends = self[state] = bool(self.until.run(self.outer))
        return ends
