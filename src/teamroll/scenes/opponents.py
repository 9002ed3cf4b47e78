"""A scene's difficulty: a number, dice, or a list of opponents of whom the highest counts."""

import re
from typing import Any

from teamroll import limits
from teamroll.dice.distribution import bound
from teamroll.dice.pools import Pool, Term, unthrown
from teamroll.errors import LimitError, SceneError, located
from teamroll.rules.expressions import Values
from teamroll.rules.model import Key, Rule
from teamroll.rules.reader.contests import (
    LOSES_ANY_TIE,
    OPPONENTS,
    TIE_BREAK,
    TIES,
    TO_BEAT,
    difficulty_from,
    lost_tie,
)
from teamroll.rules.values import items, read_value

_BETWEEN = re.compile(r",\s*(?![^{]*\})")
_DICE = re.compile(r"d[\df%]", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")


def read_opponents(raw: Any, key: Key) -> list[int | Pool]:
    if isinstance(raw, str) and len(raw) <= limits.EXPRESSION_LENGTH:
        raw = raw if _THOUSANDS.fullmatch(raw.strip()) else _BETWEEN.split(raw.strip("[] "))
    given = items(raw)
    if not given:
        raise SceneError("this is empty. List an opponent.", ("difficulty",))
    if len(given) > limits.OPPONENTS:
        raise LimitError(f"past the limit of {limits.OPPONENTS} opponents.", ("difficulty",))
    rolled = key._replace(kind="modifier")
    return [
        read_value("difficulty", each, rolled if _DICE.search(str(each)[:500]) else key)
        for each in given
    ]


def against(opponents: list[int | Pool], rule: Rule, ties: str | None) -> Values:
    """`task`, and for a contest what settles it. Until then, `task` is a middling total."""
    own = rule.ties == "beat"
    lost = {"win": (0, 0), "lose": (1, 1), None: (own, own or rule.ties == "lose-to-dice")}[ties]
    numbers = [each + lost[0] - own for each in opponents if isinstance(each, int)]
    pools = tuple(each for each in opponents if isinstance(each, Pool))
    if not pools:
        return {"task": max(numbers), "lost_tie": int(lost[0] > own)}
    with located("difficulty"):
        text = f"{{{', '.join(map(str, pools))}}}kh"
        dice = pools[0] if len(pools) == 1 else Pool.of([Term(1, pools, 1)], text=text)
    values: Values = {
        OPPONENTS: dice,
        TIE_BREAK: lost[1] - own,
        LOSES_ANY_TIE: lost[0] > own,
        TO_BEAT: max(numbers, default=None),
    }
    plain = dice.changed(lambda die: die._replace(aces=False))
    middle = sum(bound(plain, unthrown(plain), end) for end in (-1, 1)) // 2
    task = difficulty_from(middle, values)
    return values | {"task": task, "lost_tie": lost_tie(task, values)}


def takes_ties(rule: Rule) -> bool:
    """False where the rule has an option of its own by that name."""
    return "ties" in rule.options and rule.options["ties"].about == TIES.about
