"""The table of one roll with perks: every way through its chances and decisions."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from teamroll import limits
from teamroll.dice.budget import over_budget
from teamroll.dice.die import Thrown
from teamroll.dice.distribution import bound, open_end
from teamroll.dice.pools import Pool, added, unthrown
from teamroll.dice.readings import read
from teamroll.dice.totals import Tabulated, totals_of
from teamroll.engine.exact.backward import Tally, Tree
from teamroll.engine.exact.facts import FactPlan, Row
from teamroll.engine.exact.hands import Alike, CountedHands, are_counted, hands
from teamroll.engine.exact.outcomes import Outcomes, Rows
from teamroll.engine.exact.plans import RollPlan, State
from teamroll.engine.exact.rolls import RollTables
from teamroll.engine.exact.tables import DECIDED, NO_REPORTS, Decided, ReportKey, Table
from teamroll.engine.narration import TEAM
from teamroll.engine.perk_effects import HELP
from teamroll.engine.scene import Typed
from teamroll.engine.spending import CASTING, START, Landed, Offer, PerkRoll, Standing, misses
from teamroll.engine.typed import TypedDice
from teamroll.engine.typed_spending import typed_cast, typed_decision
from teamroll.rules.expressions import Values
from teamroll.rules.perks import AFTER, FRUGAL, SPENT, RollPerks
from teamroll.rules.systems import FACT, Layout

_GONE = Landed(())
"""Stands for dice that are rolled again, and have no bearing on what follows."""
_MOST_ADDITIONS = 200


class PerkTables:
    """A row holds what that of a plain roll does, and then the live names that perks set."""

    def __init__(
        self,
        roll: RollPlan,
        perks: RollPerks,
        known: Tabulated,
        typed: TypedDice,
        reports: bool,
        noted_facts: Sequence[str],
    ) -> None:
        self.roll, self.perks, self.known, self.typed = roll, perks, known, typed
        self.reports, self._plain = reports, RollTables(roll, known, typed)
        self.notes = bool(noted_facts)
        self.noted = [FACT + name for name in noted_facts if name in roll.stage.system.facts][:1]
        self.facts = [FACT + name for name in roll.facts]
        wanted = tuple(dict.fromkeys([*self.facts, *perks.facts, *self.noted]))
        self.plan = FactPlan.of(roll.stage.system, wanted, also=perks.ranking_facts)
        self._tables: dict[object, Table] = {}
        self._dice: dict[object, tuple[Layout, Any]] = {}

    def table(self, values: Values) -> Table:
        roll = self.roll
        if not self.perks.any_held(values):
            plain = self._plain.table(values)
            more = tuple([values[n] if n in self.perks.reads else 0 for n in roll.perk_names])
            if more and (plain, more) not in self._tables:
                rows = {row + more: weight for row, weight in plain.weights.items()}
                self._tables[plain, more] = Table(rows, plain.whole, NO_REPORTS)
            return self._tables[plain, more] if more else plain
        settings, typed = roll.settings(values), values[roll.typed_name]
        used = values[roll.used] if roll.used else None
        key = (settings, typed, used, *[values[name] for name in self.perks.reads])
        if key not in self._tables:
            steps = PerkRoll(roll.stage, self.perks, settings, values, self.plan, self.known.budget)
            self._tables[key] = _Builder(self, steps, typed, used).table()
        return self._tables[key]

    def outcomes(self, layout: Layout, thrown: Sequence[Thrown]) -> Outcomes:
        key = (id(layout.readings), layout.pools, *thrown)
        if key not in self._dice:
            self._dice[key] = layout, Outcomes(self.plan, layout, thrown, self.known)
        found: Outcomes = self._dice[key][1]
        return found

    def hands(
        self, layout: Layout, thrown: Sequence[Thrown], alike: Alike
    ) -> list[tuple[Landed, int]]:
        key = (id(layout.readings), layout.pools, tuple(alike.items()), *thrown)
        if key not in self._dice:
            ways = hands(layout, thrown, alike, self.known.budget)
            readings = [layout.readings[name] for name in self.plan.readings]
            self.known.budget.tabulate(len(ways) * len(readings) * (8 + len(thrown)))
            dice, found = [die.without_reroll() for die in layout.dice], []
            for faces, weight in ways.items():
                hand = layout.hand([Thrown(d, (f,)) for d, f in zip(dice, faces, strict=True)])
                found.append((Landed(tuple([read(r, hand) for r in readings]), faces), weight))
            self._dice[key] = layout, found
        landed: list[tuple[Landed, int]] = self._dice[key][1]
        return landed


class _Builder:
    def __init__(
        self, tables: PerkTables, roll: PerkRoll, typed: Typed | None, used: State | None
    ) -> None:
        self.tables, self.roll, self.typed, self.used = tables, roll, typed, used
        self.tree, self.budget = Tree(), tables.known.budget
        self._nodes: dict[object, int] = {}
        self._throws: dict[object, list[tuple[Landed, int]]] = {}

    def table(self) -> Table:
        at = self.used[self.typed.slot] if self.typed and self.used else 0
        return self.tree.table(self._node(START, at))

    def _node(self, standing: Standing, at: int) -> int:
        """`at` is how far the typed entries have been read."""
        number = self._nodes.get(key := (standing, at))
        if number is not None:
            return number
        uses = len(standing.taken)
        may_be_plainer = uses > 1 or (standing.landed and standing.landed.faces)
        if may_be_plainer and (plainest := self._plainest(standing)) is not standing:
            number = self._node(plainest, at)
        elif uses > limits.PERK_COUNT:
            raise over_budget(f"over {limits.PERK_COUNT} uses on one roll are past the work limit")
        else:
            self.budget.tabulate(16 + uses)
            number = (self._cast if standing.phase == CASTING else self._decide)(standing, at)
        self._nodes[key] = number
        return number

    def _plainest(self, standing: Standing) -> Standing:
        """Without faces that won't be rolled again, or the order in which things were spent."""
        roll, (phase, taken, landed, added) = self.roll, standing
        if landed and landed.faces:
            is_rethrow = phase == CASTING and roll.way(taken[-1]).again
            if not is_rethrow and not roll.rerolls_in_part(standing):
                landed = landed._replace(faces=None)
        if phase == AFTER and taken != tuple(sorted(taken)):
            first = len(list(takewhile(roll.comes_first, taken)))
            taken = (*taken[:first], *sorted(taken[first:]))
        is_same = landed is standing.landed and taken == standing.taken
        return standing if is_same else Standing(phase, taken, landed, added)

    def _decide(self, standing: Standing, at: int) -> int:
        roll, typed = self.roll, self.typed
        view = roll.view(standing) if standing.landed and not typed else None
        offers = roll.offers(standing, view)
        if roll.known[FRUGAL] and not (typed and at < len(typed.entries)):
            offers = []
        if not offers and not typed:
            return self._taking(standing, None, at, view)
        if decided := typed_decision(roll, standing, offers, typed, at, self.used is not None):
            self.tables.typed.note_read(typed, decided.read_to)
            return self._taking(standing, decided.offer, decided.read_to)
        keeping = self._taking(standing, None, at, view)
        telling = self._telling(standing, [o for o in offers if not o.void])
        notes = self._notes(standing, offers, [None, *telling]) if self.tables.notes else ()
        spending = [self._taking(standing, offer, at) for offer in telling]
        return self.tree.decision([keeping, *spending], notes)

    def _taking(
        self, standing: Standing, offer: Offer | None, at: int, view: Values | None = None
    ) -> int:
        """`view` is the standing's own, if that is at hand."""
        if offer or standing.phase != AFTER:
            return self._node(self.roll.take(standing, offer), at)
        self.budget.tabulate(12 + len(standing.taken))
        return self._leaf(standing, at, view or self.roll.view(standing))

    def _notes(
        self, standing: Standing, offers: list[Offer], options: list[Offer | None]
    ) -> list[tuple[ReportKey, ...]]:
        """For each option, and each perk on offer: whether that is the one which it spends."""
        perks = [perk.declared for perk in self.roll.perks]
        tokens = [offer and perks[offer.perk].called for offer in options]
        margin = None
        for name in self.tables.noted if standing.landed else ():
            fact = self.roll.view(standing)[name]
            margin = fact - 1 if isinstance(fact, bool) else getattr(fact, "edge", fact)
        on_offer = {perks[offer.perk].called: perks[offer.perk].runs_out for offer in offers}
        return [
            tuple(
                [
                    (None, DECIDED, Decided(each, margin, each == token, runs_out))
                    for each, runs_out in on_offer.items()
                ]
            )
            for token in tokens
        ]

    def _telling(self, standing: Standing, offers: list[Offer]) -> list[Offer]:
        """Of the points that could be spent, only the fewest that change something."""
        roll, landed = self.roll, standing.landed
        points = [offer for offer in offers if roll.way(offer).points]
        if not points or not landed or landed.announced is not None:
            return offers
        if len({offer[:2] for offer in offers if not roll.way(offer).again}) != 1:
            return offers
        each, view = roll.amount(standing, points[0]), roll.view(standing)
        if not isinstance(each, int) or each < 1:
            return offers
        cuts, now = self.tables.plan.cuts_of_setting(HELP), view[HELP]
        marks, complete = cuts.at(
            view.copy(), (now, *landed.readings), now, now + each * len(points)
        )
        picks = {-((now - mark) // each) for mark in marks}
        return [o for o in offers if not complete or o.pick in picks or not roll.way(o).points]

    def _cast(self, standing: Standing, at: int) -> int:
        roll, typed, pool = self.roll, self.typed, self.roll.addition(standing)
        if typed and at < len(typed.entries):
            throw, thrown, following = typed_cast(
                roll, standing, self.tables.typed, typed, at, None
            )
            if following:
                return self._node(following, throw.read_to)
            at = throw.read_to
        else:
            thrown = unthrown(pool) if pool else roll.cast(standing)
        if pool:
            amounts = totals_of(pool, tuple(thrown)).each((), self.tables.known)
            return self.tree.chance(
                [(self._node(roll.add(standing, n), at), w) for n, w in amounts]
            )
        if standing.landed and not (last := standing.taken[-1]).void:
            way = roll.way(last)
            matters = way.better or way.stays or way.adds
            if last.pick or not matters:
                taken = (*standing.taken[:-1], last._replace(pick=0))
                landed = standing.landed if matters else _GONE
                standing = standing._replace(taken=taken, landed=landed)
        number = self._nodes.get(key := (standing, at, *thrown))
        if number is None:
            ways = self._landings(standing, thrown)
            self.budget.tabulate(3 * len(ways))
            landings = roll.each_landing(standing, [each for each, _ in ways])
            children = [(self._node(s, at), w) for s, (_, w) in zip(landings, ways, strict=True)]
            number = self._nodes[key] = self.tree.chance(children)
        return number

    def _landings(self, standing: Standing, thrown: Sequence[Thrown]) -> list[tuple[Landed, int]]:
        attempt, by_face = self.roll.attempt(standing), self.roll.rerolls_in_part(standing)
        key = (id(attempt), by_face, *thrown)
        if key in self._throws:
            return self._throws[key]
        if by_face:
            alike = self._alike(standing)
            ways = self._faces_where_needed(standing, thrown, alike)
            ways = ways or self.tables.hands(attempt.layout, thrown, alike)
        else:
            outcomes = self.tables.outcomes(attempt.layout, thrown)
            rows = outcomes.rows(attempt.values, True, self._variants(standing, outcomes))
            if (
                len(self.tables.plan.readings) > 2
                and not outcomes.counted_again
                and not any(totals.end for _, totals in outcomes.totals)
            ):
                rows = self._merged(rows, attempt.values)
            ways = [(Landed(readings), weight) for readings, weight in rows]
        self._throws[key] = ways
        return ways

    def _faces_where_needed(
        self, standing: Standing, thrown: Sequence[Thrown], alike: Alike
    ) -> list[tuple[Landed, int]]:
        """A first throw by its readings, with faces only where something is then on offer.

        Empty unless the readings only count faces.
        """
        roll, attempt = self.roll, self.roll.attempt(standing)
        readings = [attempt.layout.readings[name] for name in self.tables.plan.readings]
        is_begun = standing.landed or any(each.faces for each in thrown)
        if is_begun or not are_counted(attempt.layout, readings, alike):
            return []
        counted = CountedHands(attempt.layout, readings, alike, self.budget)
        rows = self.tables.outcomes(attempt.layout, thrown).rows(attempt.values, True)
        self.budget.tabulate(8 * len(rows))
        whole, ways = sum(weight for _, weight in rows), []
        for row, weight in rows:
            if roll.offers(roll.land(standing, Landed(row))):
                ways += [(Landed(row, faces), w * whole) for faces, w in counted.giving(row)]
            else:
                ways.append((Landed(row), weight * counted.whole))
        return ways

    def _merged(self, rows: Rows, values: Values) -> Rows:
        """One row stands for all that no fact tells apart, whatever is added later."""
        plan, merged = self.tables.plan, dict[object, tuple[Row, int]]()
        kind_of = plan.despite(HELP)
        self.budget.tabulate(len(rows) * plan.steps_per_row)
        for row, weight in rows:
            first, so_far = merged.get(kind := kind_of(values, row), (row, 0))
            merged[kind] = first, so_far + weight
        return list(merged.values())

    def _variants(self, standing: Standing, outcomes: Outcomes) -> list[Values] | None:
        """For an endless total: the roll's values with each addition that it may yet get."""
        roll, amounts = self.roll, {0}
        if not outcomes.is_endless:
            return []
        view = roll.attempt(standing).values
        for index in roll.held:
            perk = roll.perks[index]
            for place, way in enumerate(perk.ways if perk.declared.when == AFTER else ()):
                if way.adds and any(name.startswith(FACT) for name in way.adds.reads):
                    return None
                amount = roll.amount(START, Offer(index, place)) if way.adds else 0
                if not isinstance(amount, Pool) and not amount:
                    continue
                if isinstance(amount, Pool) and open_end(amount, unthrown(amount)):
                    return None
                dice = added([amount])
                ends = [bound(dice, unthrown(dice), end) for end in (-1, 1)]
                most = (
                    roll.left(START, index) if way.points else perk.times or roll.left(START, index)
                )
                for _ in range(1 if way.again else _MOST_ADDITIONS if most is None else most):
                    amounts |= {a + n for a in amounts for n in range(ends[0], ends[1] + 1)}
                    if len(amounts) > _MOST_ADDITIONS:
                        return None
        return [roll.attempt(standing, more).values if more else view for more in amounts]

    def _alike(self, standing: Standing) -> Alike:
        roll, attempt = self.roll, self.roll.attempt(standing)
        ways = [way for index in roll.held for way in roll.perks[index].ways]
        alike: dict[tuple[int, Any], Any] = {}
        if any(way.again == "one" for way in ways):
            return alike
        readings = [attempt.layout.readings[name] for name in self.tables.plan.readings]
        for place, pool in enumerate(attempt.layout.pools):
            scores = [each.score for each in readings if place in each.pools]
            if len(set(pool.dice)) == 1 and pool.keeps_all and all(scores):
                first: dict[object, Any] = {}
                for face in pool.dice[0].shows:
                    kind = [score(face) for score in scores if score]
                    kind += [misses(way, place, face, attempt.values) for way in ways]
                    alike[place, face] = first.setdefault(tuple(kind), face)
        return alike

    def _leaf(self, standing: Standing, at: int, view: Values) -> int:
        plan, roll, used = self.tables.roll, self.roll, self.used
        row = [*map(view.__getitem__, self.tables.facts)]
        if plan.tells_announced:
            row.append(bool(standing.landed and standing.landed.announced is not None))
        if plan.tells_used:
            slot = self.typed.slot if self.typed else None
            row.append(used and tuple([at if i == slot else n for i, n in enumerate(used)]))
        if plan.perk_names:
            row += map(roll.written(standing).__getitem__, plan.perk_names)
        return self.tree.leaf(tuple(row), self._tally(standing) if self.tables.reports else ())

    def _tally(self, standing: Standing) -> Tally:
        """Spending moves a chance from one total to another. Summed up, these give the last."""
        tally = []
        for perk, spent in zip(self.roll.perks, self.roll.spent(standing), strict=True):
            if spent and perk.is_reported:
                whose, label = TEAM if perk.shared else None, SPENT + perk.declared.label
                before = self.roll.known[perk.counter] if perk.counter else 0
                tally += [((whose, label, before), -1), ((whose, label, before + spent), 1)]
        return tuple(tally)
