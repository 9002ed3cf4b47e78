"""Compiling stages for exact odds: work backward from what is asked, and drop all else.

A name is live where some later stage reads it. States hold live names only, which is what lets
them merge, and a roll is asked only for its live facts.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from teamroll.dice.budget import Budget
from teamroll.engine.exact.facts import FactPlan
from teamroll.engine.exact.plain_steps import (
    REPORTED,
    Step,
    chooser,
    hand_on,
    if_followed,
    reporter,
)
from teamroll.engine.exact.plans import (
    Added,
    Block,
    BranchPlan,
    ChoicePlan,
    CounterPlan,
    LoopPlan,
    Names,
    Random,
    RollPlan,
    Segment,
    picker,
)
from teamroll.engine.exact.shift_plans import shifted_rolls
from teamroll.rules import pruning
from teamroll.rules.counters import Counter, Load, Store
from teamroll.rules.expressions import Expression, Values, constant, variable
from teamroll.rules.fusing import together
from teamroll.rules.model import Rule
from teamroll.rules.perks import FRUGAL
from teamroll.rules.stages import (
    ANNOUNCED,
    FINISHED,
    LAST_REPORT,
    USED,
    Choice,
    Let,
    Loop,
    Report,
    Require,
    Roll,
    Stage,
    When,
    nested,
    writes,
)
from teamroll.rules.systems import FACT


class Mode(NamedTuple):
    outputs: tuple[str, ...]
    reports: bool
    rerolls_typed: bool
    """Whether a member with typed dice may roll twice, so that states must count what is used."""
    idle: tuple[Loop, ...]
    """Loops in which nobody takes a turn."""
    switches: tuple[tuple[str, bool], ...]
    chooses: bool = False
    """Whether best play also decides the choices that have a policy."""
    axes: tuple[Counter, ...] = ()
    """The members' counters that ride along as the axes of an array, and stay out of states."""


class Plain(NamedTuple):
    """A step without dice."""

    run: Let | Step
    size: int


def compiled(rule: Rule, mode: Mode) -> Block:
    block: Block | None = rule.plans.get(mode)
    if block is None:
        block = rule.plans[mode] = _Compiler(mode).block(rule.stages, mode.outputs)
    return block


def _unless_idle(stage: Stage, idle: tuple[Loop, ...]) -> Sequence[Stage]:
    """A loop without turns only leaves its names at their start."""
    if not isinstance(stage, Loop) or stage not in idle:
        return [stage]
    starts = [Let("@start:" + gather.name, gather.start) for gather in stage.gathers]
    return starts + [
        Let(start.name.removeprefix("@start:"), variable(start.name)) for start in starts
    ]


class _Compiler:
    def __init__(self, mode: Mode) -> None:
        self.mode, self.switches = mode, dict(mode.switches)
        # A plan is kept, so it has a budget of its own: no answer may hang on what came before.
        self.budget = Budget()
        self.axes = {name: each for each in mode.axes for name in (each.name, each.changed)}
        self.rolls: dict[tuple[int, Names], RollPlan] = {}
        self.loops: dict[tuple[Loop, Names], tuple[Random | None, Names]] = {}

    def reading(self, live: Names, expressions: Iterable[Expression | None]) -> Names:
        return live.union(*[pruning.reads(each, self.switches) for each in expressions if each])

    def block(self, stages: Sequence[Stage], outputs: tuple[str, ...]) -> Block:
        stages = [each for stage in stages for each in _unless_idle(stage, self.mode.idle)]
        own, live, names = writes(stages), frozenset(outputs), outputs
        segments: list[Segment] = []
        plain: list[Plain] = []
        for stage in reversed(stages):
            step, before = self.step(stage, live)
            self.budget.tabulate(4 + len(live) // 8 + (_steps_to_compile(step) if step else 0))
            if isinstance(step, Plain):
                plain.insert(0, step)
            elif step:
                entering = tuple(sorted(before & own))
                segments.insert(0, _segment(step, plain, live, names, before, entering))
                plain, names = [], entering
            live = before
        if plain or not segments:
            segments.insert(0, _segment(None, plain, live, names, live, ()))
        return Block(live, picker(sorted(live)), tuple(segments))

    def step(self, stage: Stage, live: Names) -> tuple[Plain | Random | None, Names]:
        """The plan for one stage, if anything depends on it, and what is live before it."""
        match stage:
            case Load() | Store() if counter := self.axes.get(stage.name):
                reads = stage.value.reads | {"@rolled", USED}
                return CounterPlan(stage, counter, (stage.name,)), live - {stage.name} | reads
            case Let() if stage.name in live:
                return Plain(stage, stage.value.size), self.reading(
                    live - {stage.name}, [stage.value]
                )
            case Require():
                reads = stage.that.reads | stage.error.reads
                return Plain(stage.apply, stage.that.size), live | reads
            case Report() if LAST_REPORT in live and stage.label.source != FINISHED:
                return self.step(if_followed(stage), live)
            case Report() if self.mode.reports:
                reads = stage.label.reads | stage.value.reads
                return Plain(reporter(stage), stage.value.size + 20), live | reads
            case Choice() if stage.into in live:
                at = stage.at if self.switches.get(stage.key, True) else None
                parts = [e for e in (stage.answer, stage.default, stage.among, stage.most, at) if e]
                size = sum(part.size for part in parts) + 8
                before = self.reading(live - {stage.into}, parts)
                if stage.best or self.mode.chooses:
                    return ChoicePlan(stage, (stage.into,)), before | {FRUGAL}
                return Plain(chooser(stage), size), before
            case Roll():
                return self.roll(stage, live)
            case When():
                return self.branch(stage, live)
            case Loop():
                # Enclosing loops plan their bodies several times over.
                names = live & writes((stage,))
                if (stage, names) not in self.loops:
                    self.loops[stage, names] = self.loop(stage, names)
                random, reads = self.loops[stage, names]
                return random, live - names | reads
        return None, live

    def roll(self, stage: Roll, live: Names) -> tuple[Random, Names]:
        own = writes((stage,))
        # However often a loop's body is planned, its rolls are the same, and share their tables.
        if (key := (id(stage), live & own)) not in self.rolls:
            self.rolls[key] = self._roll_plan(stage, live)
        plan = self.rolls[key]
        before = self.reading(live - own, stage.settings) | {stage.typed_name, plan.used}
        return plan, before - {""} | {*(stage.perks.reads if stage.perks else ())}

    def _roll_plan(self, stage: Roll, live: Names) -> RollPlan:
        facts = tuple(name for name in stage.system.facts if stage.prefix + name in live)
        last = [name for name in (stage.prefix + ANNOUNCED, USED) if name in live]
        perk_names = tuple(n for n in (stage.perks.writes if stage.perks else ()) if n in live)
        used = USED if self.mode.rerolls_typed else ""
        plan = FactPlan.of(stage.system, tuple([FACT + name for name in facts]))
        return RollPlan(
            stage=stage,
            gives=(*[stage.prefix + name for name in facts], *last, *perk_names),
            perk_names=perk_names,
            facts=facts,
            tells_announced=stage.prefix + ANNOUNCED in live,
            tells_used=USED in live,
            settings=together(stage.settings).run,
            typed_name=stage.typed_name,
            used=used,
            fact_plan=plan,
            shifted=shifted_rolls(plan),
            split=plan.pivot.split(stage.settings, [variable(used)] if used else [])
            if plan.pivot
            else lambda _: (None, ()),
        )

    def branch(self, stage: When, live: Names) -> tuple[Plain | Random | None, Names]:
        gives = tuple(sorted(live & writes(stage.body)))
        body = self.block(stage.body, gives)
        before = live | body.inputs | stage.condition.reads
        if not body.is_plain:
            return BranchPlan(stage.condition, gives, picker(gives), body), before
        follow = body.segments[0].follow
        if not body.segments[0].then:
            return None, live

        def branch(values: Values) -> None:
            if stage.condition.run(values):
                follow(values, ())

        return Plain(branch, stage.condition.size + body.segments[0].size), before

    def loop(self, stage: Loop, live: Names) -> tuple[Random | None, Names]:
        """The plan for a loop of which these gathered names are live, and all that it reads."""
        names = frozenset(gather.name for gather in stage.gathers)
        needed, seen = names & (live | (stage.until.reads if stage.until else live)), None
        # What one turn reads, the turn before must hand on; repeat until that settles.
        while needed != seen:
            gathers = [gather for gather in stage.gathers if gather.name in needed]
            turn = self.block(stage.body, tuple(gather.given for gather in gathers))
            needed, seen = needed | names & turn.inputs, needed
        if turn.is_plain and not turn.segments[0].then:
            return None, frozenset()
        gives = tuple(gather.name for gather in gathers)
        marks = pruning.finish_lines(stage.until, names) if stage.until else {}
        apart = marks is not None and not names & turn.inputs and all(g.adds for g in gathers)
        in_order = self.block(
            [*self.rolls_first(stage, names), *[hand_on(stage, each) for each in gathers]], gives
        )
        start = together([gather.start for gather in gathers])
        reads = self.reading(turn.inputs - {stage.item, "turn", "round"}, [stage.until]) - names
        reads = self.reading(reads, [stage.who, stage.of, stage.times, start])
        signature = picker(sorted(reads))
        return LoopPlan(
            stage,
            gives,
            start.run,
            signature,
            in_order,
            turn if apart else None,
            tuple(map(marks.get, gives)) if marks else (),
        ), reads

    def rolls_first(self, loop: Loop, gathered: Names) -> Sequence[Stage]:
        """Set apart the start of a turn that reads nothing gathered: one table serves for all."""
        apart = 0
        for stage in loop.body:
            if isinstance(stage, Load) or not gathered.isdisjoint(
                self.step(stage, writes((stage,)) - gathered)[1]
            ):
                break
            apart += 1
        start = loop.body[:apart]
        if not any(isinstance(stage, Roll) for stage in nested(start)):
            return loop.body
        return [When(constant(True), start), *loop.body[apart:]]


def _steps_to_compile(step: Plain | Random) -> int:
    return 100 + 20 * step.size if isinstance(step, Plain) else 600 + 20 * len(step.gives)


def _segment(
    random: Random | None,
    then: list[Plain],
    live: Names,
    names: tuple[str, ...],
    before: Names,
    entering: tuple[str, ...],
) -> Segment:
    gives = random.gives if random else ()
    steps, size = tuple(each.run for each in then), sum(each.size for each in then)
    context = tuple(sorted(live - set(gives)))
    overwrites = (*context, REPORTED)
    if len(lets := [each.name for each in steps if isinstance(each, Let)]) == len(steps):
        overwrites = tuple([name for name in context if name in lets])
    is_used_up = len(entering) == 1 and entering[0] not in context
    return Segment(
        random=random,
        then=steps,
        size=size,
        steps_per_row=1 + size // 16,
        context_names=context,
        overwrites=overwrites,
        goes_straight=isinstance(random, RollPlan) and random.is_plain and not overwrites,
        added=_added(random, entering[0]) if is_used_up else None,
        names=names,
        inputs=tuple(sorted(before)),
    )


def _added(random: Random | None, name: str) -> Added | None:
    if not isinstance(random, RollPlan) or not random.is_plain or not random.fact_plan.pivot:
        return None
    times = random.fact_plan.pivot.slope_of(name, random.stage.settings)
    return Added(name, times) if times else None
