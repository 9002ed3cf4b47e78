"""The odds against rolled opposition: those at each of its totals, weighed together."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from teamroll import limits
from teamroll.dice.budget import over_budget
from teamroll.dice.totals import Tabulated, totals_of
from teamroll.dice.unknowns import Tail
from teamroll.engine.exact.tables import Table, mixture
from teamroll.engine.team import Team
from teamroll.engine.walk import Walk
from teamroll.rules.reader.contests import THEIRS, difficulty_from
from teamroll.rules.stages import Roll

if TYPE_CHECKING:
    from teamroll.engine.exact.forward import Tabulator

_NEGLIGIBLE = 10**12


def contested(tabulator: "Tabulator", team: Team, verdicts: Callable[[Team], Table]) -> Table:
    tasks, rounded = difficulties(tabulator, team)
    tables, budget = [], tabulator.budget
    for task, weight in tasks.items():
        walk = Walk(team.scene, narrates=False, only=team.only, task=task).set_up()
        tables.append((verdicts(walk.team), weight))
        # Each total has the limits to itself, and the second shows what all of them will cost.
        cost = walk.work + 100 + budget.table_steps + budget.arithmetic_steps
        if len(tables) == min(2, len(tasks)) and cost * len(tasks) > limits.ARITHMETIC_STEPS:
            raise over_budget(
                f"exact odds against {len(tasks):,} opposing totals are past the work limit"
            )
        tabulator.renew_budget()
    tabulator.team = team
    return mixture(tables, rounded)


def difficulties(tabulator: "Tabulator", team: Team) -> tuple[dict[int, int], bool]:
    """The weight of each, and whether an endless tail of no account was left out."""
    scene, budget = team.scene, tabulator.budget
    values = team.shared | scene.members[0].values
    stage = next(each for each in scene.rule.opposition if isinstance(each, Roll))
    attempt = stage.attempt([each.run(values) for each in stage.settings], values)
    throw = tabulator.typed.throw(attempt, values[stage.typed_name], 0, None)
    if throw.facts:
        return {difficulty_from(throw.facts[THEIRS.removeprefix(stage.prefix)], values): 1}, False
    totals, known = totals_of(attempt.layout.pools[0], tuple(throw.thrown)), Tabulated(24, budget)
    while True:
        rows = totals.each((), known)
        left_out = sum(weight for total, weight in rows if isinstance(total, Tail))
        if left_out * _NEGLIGIBLE <= sum(weight for _, weight in rows):
            break
        known.depth += known.depth // 2
    tasks: dict[int, int] = {}
    for total, weight in rows:
        if not isinstance(total, Tail):
            task = difficulty_from(total, values)
            tasks[task] = tasks.get(task, 0) + weight
    return tasks, bool(left_out)
