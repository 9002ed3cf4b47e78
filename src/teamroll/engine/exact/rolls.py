"""The table of one roll: its live facts, given whatever has been typed."""

from teamroll.dice.totals import Tabulated
from teamroll.engine.exact.outcomes import Outcomes
from teamroll.engine.exact.plans import RollPlan, State
from teamroll.engine.exact.shifts import at_shift, find_shift
from teamroll.engine.exact.tables import NO_REPORTS, Table
from teamroll.engine.scene import Typed
from teamroll.engine.typed import TypedDice
from teamroll.errors import TeamrollError
from teamroll.rules.expressions import Values
from teamroll.rules.stages import ANNOUNCED
from teamroll.rules.systems import Attempt, Layout


class RollTables:
    """The tables of one roll stage, within one calculation.

    A row holds the roll's live facts, then whichever of `announced` and `USED` are live.
    """

    __slots__ = ("_outcomes", "_shifted", "_tables", "known", "plan", "roll", "system", "typed")

    def __init__(self, roll: RollPlan, known: Tabulated, typed: TypedDice) -> None:
        self.roll, self.known, self.typed = roll, known, typed
        self.system, self.plan = roll.stage.system, roll.fact_plan
        self._tables: dict[object, Table] = {}
        self._shifted: dict[object, Table] = {}
        self._outcomes: dict[State, Outcomes] = {}

    def table(self, values: Values) -> Table:
        roll = self.roll
        if values[roll.typed_name]:
            return self._unshifted(values)
        split = roll.split(values)
        if table := self._shifted.get(split):
            return table
        if not (shifted := find_shift(roll, *split, self.known)):
            return self._unshifted(values)
        table = self._shifted[split] = at_shift(*shifted, self.known)
        if roll.tells_announced or roll.tells_used:
            last = roll.last(False, values[roll.used] if roll.used else None)
            table.weights = {row + last: ways for row, ways in table.weights.items()}
        return table

    def _unshifted(self, values: Values) -> Table:
        settings, own, key = self._prepared(values)
        typed, used = (
            values[self.roll.typed_name],
            values[self.roll.used] if self.roll.used else None,
        )
        table = self._tables.get(whole_key := (settings, typed, used) if typed else (key, used))
        if table is None:
            if typed:
                attempt = Attempt(self.system, own, self._layout(key, values))
                table = self._typed(attempt, typed, used)
            else:
                table = self._weighed(
                    self._outcomes_of(key, values), own, self.roll.last(False, used)
                )
            self._tables[whole_key] = table
        return table

    def _prepared(self, values: Values) -> tuple[State, Values, State]:
        """The settings, all that follows from them, and as much of that as the table hangs on."""
        settings = self.roll.settings(values)
        own: Values = {}
        try:
            self.system.check(settings, self.roll.stage.where)
            return settings, own, self.plan.prepare(own, settings)
        except TeamrollError as error:
            raise error.within(values["name"]) from None

    def _layout(self, key: State, values: Values) -> Layout:
        try:
            return self.system.layout_for(*key[: len(self.system.layout_reads)])
        except TeamrollError as error:
            raise error.within(values["name"]) from None

    def _outcomes_of(self, key: State, values: Values) -> Outcomes:
        outcomes = self._outcomes.get(dice := key[: len(self.system.layout_reads)])
        if outcomes is None:
            layout = self._layout(key, values)
            outcomes = self._outcomes[dice] = Outcomes(self.plan, layout, (), self.known)
        return outcomes

    def _weighed(self, outcomes: Outcomes, own: Values, last: State) -> Table:
        weights: dict[State, int] = {}
        tell, whole, rows = self.plan.tell, 0, outcomes.rows(own)
        self.known.budget.tabulate(6 + len(rows) * self.plan.steps_per_row)
        for readings, ways in rows:
            row = tell(own, readings) + last
            weights[row] = weights.get(row, 0) + ways
            whole += ways
        return Table(weights, whole, NO_REPORTS)

    def _typed(self, attempt: Attempt, typed: Typed, used: State | None) -> Table:
        throw = self.typed.throw(attempt, typed, used[typed.slot] if used else 0, None)
        self.known.budget.tabulate(20 + 4 * len(throw.thrown))
        if used:
            used = (*used[: typed.slot], throw.read_to, *used[typed.slot + 1 :])
        if throw.facts is None:
            outcomes = Outcomes(self.plan, attempt.layout, throw.thrown, self.known)
            return self._weighed(outcomes, attempt.values, self.roll.last(False, used))
        row = tuple([throw.facts[name] for name in self.roll.facts])
        return Table({row + self.roll.last(throw.facts[ANNOUNCED], used): 1}, 1, NO_REPORTS)
