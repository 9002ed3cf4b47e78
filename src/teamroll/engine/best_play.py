"""Rolling a scene with best play: each decision goes to the option with the best chance."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from teamroll import limits
from teamroll.dice.budget import Budget
from teamroll.dice.die import Draw, Face
from teamroll.dice.weights import Rounded
from teamroll.engine.exact.forward import Tabulator, chance_of_success
from teamroll.engine.exact.solution import Solution
from teamroll.engine.resolvers import Chosen, Decision, Resolver
from teamroll.engine.results import Address, OpenChoice, OpenRoll
from teamroll.engine.scene import Announced, Entry, Scene, Spent, Typed
from teamroll.engine.spending import Offer, PerkRoll, Standing
from teamroll.engine.typed import Throw
from teamroll.engine.walk import ready_team
from teamroll.errors import BudgetError
from teamroll.rules.expressions import Values
from teamroll.rules.records import ACTOR
from teamroll.rules.stages import Choice, Roll
from teamroll.spelling import perk_id

Series = tuple[int, str]
"""A member's place, and the key of their dice."""
_UNSOLVED = "best play is past the work limit here, so nothing more is spent or chosen"
_TIE = Fraction(1, 10**12)


class BestPlay(Resolver):
    """Weighs an option as the odds of the scene with the dice so far, and that option, typed in."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self._added: dict[Series, list[Entry]] = {}
        self._chosen: dict[Series, Any] = {}
        self._weigher = Weigher()

    def roll(self, stage: Roll, values: Values, address: Address) -> Throw | OpenRoll:
        before = self.typed.read_to.get(values[stage.typed_name], 0)
        throw = super().roll(stage, values, address)
        if isinstance(throw, Throw):
            self._note(stage, values, throw, before)
        return throw

    def cast(
        self, roll: PerkRoll, standing: Standing, values: Values, address: Address
    ) -> tuple[Throw, Standing] | OpenRoll:
        before = self.typed.read_to.get(values[roll.stage.typed_name], 0)
        cast = super().cast(roll, standing, values, address)
        if not isinstance(cast, OpenRoll):
            self._note(roll.stage, values, cast[0], before)
        return cast

    def _note(self, stage: Roll, values: Values, throw: Throw, before: int) -> None:
        if not isinstance(throw.dealt, Announced):
            typed = values[stage.typed_name]
            read = typed.entries[before : throw.read_to] if typed else ()
            drawn = throw.dealt[sum(isinstance(each, Face) for each in read) :]
            added = self._added.setdefault((values[ACTOR], stage.faces_key), [])
            added += [Face(face, typed=False) for face in drawn]

    def open_decision(
        self, roll: PerkRoll, standing: Standing, offers: list[Offer], values: Values, place: int
    ) -> Decision | OpenChoice:
        options = [None, *[offer for offer in offers if not offer.void]]
        entries = [as_entry(roll.words(standing, each)) for each in options]
        series = values[ACTOR], roll.stage.faces_key
        added = self._added.setdefault(series, [])
        pick, chances = self._weigh(
            [self._scene(self._added | {series: [*added, each]}, self._chosen) for each in entries]
        )
        added.append(entries[pick])
        # Keeping a roll needs no reason where spending could have made no difference.
        return options[pick], chances if pick or len(set(chances)) > 1 else ()

    def choose(self, stage: Choice, values: Values) -> OpenChoice | Chosen | None:
        if not stage.best:
            return None
        options, key = stage.by_preference(values), (values[ACTOR], stage.key)
        earlier = self._chosen.get(key, stage.answer.run(values))
        answers = [stage.with_answer(earlier, values, option) for option in options]
        pick, chances = self._weigh(
            [self._scene(self._added, self._chosen | {key: each}) for each in answers]
        )
        self._chosen[key] = answers[pick]
        return options[pick], chances

    def _scene(self, added: dict[Series, list[Entry]], chosen: dict[Series, Any]) -> Scene:
        scene = with_entries(self.team.scene, added)
        members = list(scene.members)
        for (actor, key), answer in chosen.items():
            members[actor] = members[actor]._replace(values=members[actor].values | {key: answer})
        return replace(scene, members=tuple(members))

    def _weigh(self, scenes: Sequence[Scene]) -> tuple[int, tuple[Fraction, ...]]:
        """The best, with its chance and that of the first; if it is the first, of the next best."""
        try:
            chances = [] if _UNSOLVED in self.notes else self._weigher.chances(scenes, self.turn)
        except BudgetError:
            self.notes[_UNSOLVED], chances = None, []
        if self._weigher.later_work > limits.ARITHMETIC_STEPS // 4:
            self.notes[_UNSOLVED] = None
        if not chances:
            return 0, ()
        pick = best_of(chances)
        return pick, (chances[pick], chances[0] if pick else max(chances[1:], default=chances[0]))


class Weigher:
    """The chances of scenes that go on from one another. An encounter is solved only once."""

    def __init__(self, *, chooses: bool = False, remembers: bool = True) -> None:
        self._tabulator = Tabulator(Budget(), chooses=chooses)
        self._solution = Solution()
        self._tabulator.solution = self._solution if remembers else None
        self._first_work: int | None = None

    def chances(self, scenes: Sequence[Scene], turn: int) -> list[Fraction]:
        """They may differ from the first that was weighed up to this turn, and not after it."""
        self._solution.answered_turns, found = turn + 1, []
        for scene in scenes:
            self._tabulator.renew_budget()
            team, work = ready_team(scene)
            self._tabulator.work += work + 40 * len(scene.members)
            found.append(chance_of_success(self._tabulator.verdicts(team)))
        self._tabulator.renew_budget()
        self._first_work = self._first_work or self.work
        return found

    @property
    def work(self) -> int:
        """The steps that it has taken so far."""
        return self._tabulator.work

    @property
    def later_work(self) -> int:
        """Those since the first weighing, which does the solving."""
        return self.work - (self._first_work or self.work)


def best_of(chances: Sequence[Fraction]) -> int:
    """The place of the highest; on a tie, the first."""
    tie, pick = _TIE * any(isinstance(each, Rounded) for each in chances), 0
    for index, chance in enumerate(chances):
        pick = index if chance > chances[pick] + tie else pick
    return pick


def as_entry(word: str) -> Spent:
    name, _, detail = word.partition(": ")
    return Spent(perk_id(name), detail, word)


def with_entries(scene: Scene, added: dict[Series, list[Entry]]) -> Scene:
    members, typed = list(scene.members), {(t.actor, t.faces_key): t for t in scene.typed}
    for (actor, key), entries in added.items():
        if entries:
            old = typed.get(
                (actor, key), Typed(len(typed), actor, members[actor].name, key, key, ())
            )
            typed[actor, key] = new = replace(old, entries=(*old.entries, *entries))
            members[actor] = members[actor]._replace(
                values=members[actor].values | {f"@{key}": new}
            )
    return replace(scene, members=tuple(members), typed=tuple(typed.values()))
