"""Running a plan over all of its states."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeVar

from flint import fmpq

from teamroll.dice.budget import Budget, over_budget
from teamroll.dice.searches import ALLOWANCE
from teamroll.dice.totals import Tabulated
from teamroll.dice.unknowns import UndecidedError
from teamroll.engine.before_dice import idle_loops, rerolls_typed, switches
from teamroll.engine.exact.arithmetic import NO_AXES
from teamroll.engine.exact.axes import CounterTables, axes_of
from teamroll.engine.exact.backward import TO_REDUCE, arithmetic_for, best_play
from teamroll.engine.exact.choices import ChoiceTables
from teamroll.engine.exact.compile import Mode, compiled
from teamroll.engine.exact.contests import contested
from teamroll.engine.exact.layers import Layers, SegmentMemory
from teamroll.engine.exact.plain_rolls import after_sum, each_turn
from teamroll.engine.exact.plain_steps import FOLLOWED, POLICIES, REPORTED
from teamroll.engine.exact.plans import (
    Block,
    BranchPlan,
    ChoicePlan,
    CounterPlan,
    LoopPlan,
    Random,
    RollPlan,
    Segment,
    State,
)
from teamroll.engine.exact.races import raced
from teamroll.engine.exact.rolls import RollTables
from teamroll.engine.exact.solution import Solution
from teamroll.engine.exact.sums import summed
from teamroll.engine.exact.tables import AGAIN, NO_REPORTS, Game, ReportLog, Table
from teamroll.engine.exact.turns import Turns
from teamroll.engine.team import Team
from teamroll.engine.typed import TypedDice
from teamroll.errors import BudgetError
from teamroll.rules.counters import Counter
from teamroll.rules.expressions import Values
from teamroll.rules.model import OUTCOME, SUCCESS
from teamroll.rules.perks import FRUGAL
from teamroll.rules.records import ACTOR
from teamroll.rules.stages import LAST_REPORT, USED

Answer = TypeVar("Answer")
# A count of acing dice is followed for depth // 8 - 3 successes, so the first depth stays under 32.
_DEPTHS = (24, 96, 384)
_CERTAIN = Table({(): 1}, 1, {})


class Tabulator:
    """Runs segments for one team at a time. What it learns about rolls serves the next team too."""

    team: Team

    def __init__(
        self, budget: Budget, *, reports: bool = False, frugal: bool = False, chooses: bool = False
    ) -> None:
        """If it is `frugal`, nothing is spent. If it `chooses`, no choice goes by its policy."""
        self.budget, self.reports, self.frugal, self.chooses = budget, reports, frugal, chooses
        self.solution: Solution | None = None
        self.noted_facts: tuple[str, ...] = ()
        """If given, each decision to spend is reported, by the first of them that its roll has."""
        self.axes = NO_AXES
        self.work = self._look_up = 0
        self.typed = TypedDice(budget)
        self._pools = Tabulated(_DEPTHS[0], budget)
        self.policies: dict[str, None] = {}
        self._tables: dict[tuple[object, State], Table] = {}
        self._sources: dict[Random | None, Callable[[Values], Table]] = {}
        self._memories: dict[Segment, SegmentMemory] = {}

    def begin(self, team: Team, outputs: tuple[str, ...] = (SUCCESS,)) -> tuple[Block, Values]:
        """The plan for this team, and the values to run it on."""
        self.team = team
        self._tables.clear()
        reports = self.reports and LAST_REPORT not in outputs
        rule = team.scene.rule
        on_axes = self._on_axes(team) if rule.counters else ()
        self.axes = axes_of(team, on_axes) if on_axes else NO_AXES
        again = bool(team.scene.typed and (rerolls_typed(team) or self.axes.sizes))
        on_axes = on_axes if self.axes.sizes else ()
        mode = Mode(
            outputs, reports, again, idle_loops(team), switches(team), self.chooses, on_axes
        )
        block, values = compiled(rule, mode), team.values()
        values[REPORTED], values[POLICIES] = (), self.policies
        values[FRUGAL], values[FOLLOWED] = self.frugal, None
        values[USED] = (0,) * len(team.scene.typed)
        # A list is gone through each time that a table is looked up by it.
        listed = 0
        for value in block.signature(values):
            if type(value) is tuple:
                listed += len(value)
        self._look_up = listed // 40
        return block, values

    def _on_axes(self, team: Team) -> tuple[Counter, ...]:
        """The counters that best play may keep as the axes of an array."""
        rule = team.scene.rule
        if not (rule.has_decisions or self.chooses):
            return ()
        # With nothing spent, a perk's counter never moves, and needs no axis.
        rolls = rule.rolls if self.frugal else ()
        idle = {perk.counter for roll in rolls if roll.perks for perk in roll.perks.perks}
        return tuple([each for each in rule.counters if each.is_bounded and each.name not in idle])

    def renew_budget(self) -> None:
        """Start the limits afresh for the next of a series, and add what was spent to `work`."""
        self.work += self.budget.table_steps + self.budget.arithmetic_steps
        self.work += ALLOWANCE - self._pools.allowance
        self.budget.table_steps = self.budget.arithmetic_steps = 0
        self._pools.allowance = ALLOWANCE

    def forget(self) -> None:
        self._sources.clear()
        self._memories.clear()
        self._tables.clear()
        self._pools = Tabulated(self._pools.depth, self.budget)

    def deeply(self, work: Callable[[], Answer]) -> Answer:
        """Do some work, following endless tails further until the rule's questions are settled."""
        while True:
            try:
                return self.budget.run(work, self.forget)
            except UndecidedError:
                deeper = [depth for depth in _DEPTHS if depth > self._pools.depth]
                self._pools.depth = min(deeper, default=_DEPTHS[-1])
                self.forget()
            if not deeper:
                raise over_budget(
                    "this rule passes on the whole of a roll that has no upper bound, "
                    "which is past the limit of exact odds"
                )

    def verdicts(self, team: Team, *, outcomes: bool = False) -> Table:
        """The table of `(success,)`, or of `(success, outcome)`."""
        outputs = (SUCCESS, OUTCOME) if outcomes else (SUCCESS,)
        if team.scene.rule.opposition:
            return contested(self, team, partial(self._verdicts, outputs=outputs))
        return self._verdicts(team, outputs)

    def _verdicts(self, team: Team, outputs: tuple[str, ...]) -> Table:
        try:
            return self.deeply(partial(self._played, team, outputs))
        except BudgetError as error:
            rule = team.scene.rule
            if rule.rounds and rule.has_decisions and TO_REDUCE not in error.problem:
                raise over_budget(f"{error.problem} {TO_REDUCE}") from None
            raise

    def _played(self, team: Team, outputs: tuple[str, ...], followed: object = None) -> Table:
        block, values = self.begin(team, outputs)
        values[FOLLOWED] = followed
        table = self.run(block.segments, values)
        if table.game:
            table = self._with_best_play(table, table.game, in_full=len(outputs) > 1)
        return self._with_last_reports(table) if table.reports and not followed else table

    def _with_best_play(self, table: Table, game: Game, in_full: bool) -> Table:
        solution = self.solution
        how = (solution and solution.how) or arithmetic_for(game, self.axes, self.budget)
        if self.budget.only_counts:
            return Table(dict.fromkeys(table.weights, 1), len(table.weights), {})
        if solution:
            solution.how = how
        return best_play(table, how, in_full)

    def _with_last_reports(self, table: Table) -> Table:
        """Of a report that is made twice, the later stands. Each such one is followed alone."""
        log = ReportLog()
        for in_hand in (True, False):
            step = {key: p for key, p in table.reports.items() if (key[0] is None) == in_hand}
            log.add(step, self.team.leader[ACTOR])
        again = dict.fromkeys(key[:2] for key in log.reports if key[2] == AGAIN)
        reports = {key: p for key, p in log.reports.items() if key[:2] not in again}
        for who, label in again:
            last = self._played(self.team, (SUCCESS, LAST_REPORT), (who, label))
            for (_, made), weight in last.weights.items():
                for key in [(who, label, value) for value in made]:
                    reports[key] = reports.get(key, 0) + fmpq(weight, last.whole)
        return Table(table.weights, table.whole, reports, rounded=table.rounded)

    def run(self, segments: Sequence[Segment], values: Values) -> Table:
        last = segments[-1] if segments else None
        if last and len(segments) == 1 and not self.reports:
            # A source for a loop would tie this tabulator in a cycle, and hold its tables.
            if isinstance(last.random, LoopPlan):
                return self._after(last, self._loop(last.random, values), values)
            return self._after(last, self._source(last)(values), values)
        if last and last.added and len(segments) > 1 and (table := self._on_sum(segments, values)):
            return self._after(last, table, values)
        layers, values = Layers((), (), self.budget), values.copy()
        for segment in segments:
            layers.extend(self._memory(segment), values)
        return layers.weigh()

    def _after(self, segment: Segment, rolled: Table, values: Values) -> Table:
        """The states to which a segment's plain steps take the rows of this table."""
        if rolled.game or rolled.reports or self.reports:
            layers = Layers((), (), self.budget)
            layers.extend(SegmentMemory(segment, lambda _: rolled), values.copy())
            return layers.weigh()
        self.budget.tabulate(len(rolled.weights) * (4 + segment.size) // 20 + len(values) // 128)
        return Table(segment.follow_each(values, rolled.weights), rolled.whole, NO_REPORTS)

    def _on_sum(self, segments: Sequence[Segment], values: Values) -> Table | None:
        """The table of a last roll that only adds the state before it."""
        if self.chooses or self.team.scene.rule.has_decisions:
            return None
        return after_sum(segments[-1], values, partial(self.run, segments[:-1]), self._pools)

    def single(self, segment: Segment) -> Callable[[Values], Table]:
        """What `run` gives for this one segment, for calling many times."""
        source, context = self._source(segment), segment.context
        known: dict[tuple[Table, State], Table] = {}

        def table_of(values: Values) -> Table:
            table = known.get(key := (source(values), context(values)))
            if table is None:
                self.renew_budget()
                table = known[key] = self._after(segment, key[0], values)
            return table

        return table_of

    def turns_summed(self, loop: LoopPlan, values: Values, turns: Sequence[Values]) -> Table | None:
        """Some of the turns of a loop whose turns are independent."""
        if loop.apart is None or loop.marks:
            return None
        tables = [self._block(loop.apart, values | turn) for turn in turns]
        return summed(loop.start(values), tables, self.budget)

    def _block(self, block: Block, values: Values) -> Table:
        if self._look_up:
            self.budget.tabulate(self._look_up)
        key = (block, block.signature(values))
        table = self._tables.get(key)
        if table is None:
            table = self._tables[key] = self.run(block.segments, values)
        return table

    def _memory(self, segment: Segment) -> SegmentMemory:
        if segment not in self._memories:
            self._memories[segment] = SegmentMemory(segment, self._source(segment))
        return self._memories[segment]

    def _source(self, segment: Segment) -> Callable[[Values], Table]:
        source = self._sources.get(segment.random)
        if source is None:
            source = self._sources[segment.random] = self._new_source(segment.random)
        return source

    def _new_source(self, random: Random | None) -> Callable[[Values], Table]:
        match random:
            case LoopPlan():
                return partial(self._loop, random)
            case RollPlan() if perks := random.stage.perks:
                # Imported here, so that a scene without perks doesn't wait for it.
                from teamroll.engine.exact.perk_rolls import PerkTables

                noted = self.noted_facts
                return PerkTables(random, perks, self._pools, self.typed, self.reports, noted).table
            case RollPlan():
                return RollTables(random, self._pools, self.typed).table
            case ChoicePlan():
                counters = self.team.scene.rule.counters
                return ChoiceTables(random.stage, counters, bool(self.noted_facts)).table
            case CounterPlan():
                return CounterTables(random, lambda: self.axes).table
            case BranchPlan():
                return partial(self._branch, random)
        return lambda _: _CERTAIN

    def _branch(self, branch: BranchPlan, values: Values) -> Table:
        if branch.condition.run(values):
            return self._block(branch.body, values)
        return Table({branch.unchanged(values): 1}, 1, {})

    def _loop(self, loop: LoopPlan, values: Values) -> Table:
        self.budget.tabulate(3 * self._look_up)
        key = (loop, loop.signature(values))
        if key not in self._tables:
            self.budget.tabulate(2 + len(loop.gives))
            table = self._apart(loop, loop.apart, values) if loop.apart else None
            self._tables[key] = table or self._in_order(loop, values)
        return self._tables[key]

    def _apart(self, loop: LoopPlan, body: Block, values: Values) -> Table | None:
        if loop.marks:
            marks = [values[mark] if mark else None for mark in loop.marks]
            return raced(loop.start(values), marks, self._each(loop, body, values), self.budget)
        if len(body.segments) == 1 and body.segments[0].goes_straight and not self.reports:
            turns = loop.stage.turns(values, self.team.members)
            steps, long_way = 3 + len(values) // 64 + self._look_up, partial(self._block, body)
            tables = each_turn(body.segments[0], values, turns, self._pools, steps, long_way)
        else:
            tables = []
            for table in self._each(loop, body, values):
                if table.game:
                    return None
                tables.append(table)
        total = summed(loop.start(values), tables, self.budget)
        if total and self.reports:
            log, turns = ReportLog(), loop.stage.turns(values, self.team.members)
            for turn, table in zip(turns, tables, strict=True):
                self.budget.tabulate(2 * len(table.reports))
                log.add(table.reports, turn.get(ACTOR))
            total.reports = log.reports
        return total

    def _each(self, loop: LoopPlan, body: Block, values: Values) -> Iterator[Table]:
        # Every turn sets the same names, so one copy of the values serves them all.
        inner, steps = values.copy(), 3 + len(values) // 64
        for turn in loop.stage.turns(values, self.team.members):
            self.budget.tabulate(steps)
            inner.update(turn)
            yield self._block(body, inner)

    def _in_order(self, loop: LoopPlan, values: Values) -> Table:
        rule, memories = self.team.scene.rule, [*map(self._memory, loop.in_order.segments)]
        turns = Turns(loop, memories, self.team, values, self.budget)
        is_plain = not (self.reports or self.chooses or rule.has_decisions)
        if is_plain and len(memories) == 1 and not loop.stage.times:
            return turns.weighed_at_once()
        return turns.in_layers(self.solution if loop.stage is rule.rounds else None)


def chance_of_success(verdicts: Table) -> Fraction:
    winning = 0
    for row, weight in verdicts.weights.items():
        if row[0]:
            winning += weight
    return verdicts.chance(winning)
