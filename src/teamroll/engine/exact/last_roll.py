"""A rule cut in two at the leader's deciding roll: what comes before it, and the roll itself."""

from fractions import Fraction
from operator import add

from teamroll.engine.exact.forward import Tabulator, chance_of_success
from teamroll.engine.exact.plans import BranchPlan, LoopPlan, RollPlan, Segment
from teamroll.engine.team import Team
from teamroll.rules.expressions import Values


def is_the_leaders_roll(segment: Segment) -> bool:
    if isinstance(segment.random, BranchPlan):
        return all(
            not each.random or is_the_leaders_roll(each) for each in segment.random.body.segments
        )
    return isinstance(segment.random, RollPlan)


def prospects(tabulator: Tabulator, team: Team) -> list[tuple[Fraction, Fraction]] | None:
    """Each way that the others' dice can fall: its chance, and the chance of success after it.

    None if the leader's roll can't be taken last.
    """
    if not team.scene.rule.has_one_table:
        return None
    block, values = tabulator.begin(team)
    *earlier, last = block.segments
    before = tabulator.run(earlier, values)
    names = earlier[-1].names if earlier else ()
    found = []
    for state, weight in before.weights.items():
        known, chance = (
            values | dict(zip(names, state, strict=True)),
            Fraction(weight, before.whole),
        )
        if is_the_leaders_roll(last):
            found.append((chance, chance_of_success(tabulator.run([last], known))))
        elif isinstance(last.random, LoopPlan) and (
            ways := _in_a_group(tabulator, last, last.random, known)
        ):
            found += [(chance * share, success) for share, success in ways]
        else:
            return None
    return found


def _in_a_group(
    tabulator: Tabulator, segment: Segment, loop: LoopPlan, values: Values
) -> list[tuple[Fraction, Fraction]]:
    """Where all roll at once, the leader's turn may as well come last."""
    turns = loop.stage.one_round(values, tabulator.team.members)
    own = [turn for turn in turns if turn.get("leader")]
    if not own or loop.stage.times or loop.stage.numbered:
        return []
    others = tabulator.turns_summed(loop, values, [t for t in turns if not t["leader"]])
    leader = tabulator.turns_summed(loop, values, own)
    if others is None or leader is None:
        return []
    tabulator.budget.tabulate(2 * len(others.weights) * len(leader.weights))
    # Both tables count the sums' start, so it is taken off one.
    back = [-each for each in loop.start(values)]
    ways = []
    for sums, weight in others.weights.items():
        winning = sum(
            own_weight
            for added, own_weight in leader.weights.items()
            if segment.follow(values.copy(), tuple(map(add, map(add, sums, back), added)))
            == (True,)
        )
        ways.append((Fraction(weight, others.whole), Fraction(winning, leader.whole)))
    return ways
