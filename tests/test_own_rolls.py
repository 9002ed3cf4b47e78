"""Dice systems that a rule file declares under `[rolls]`."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from support import account, refusal, scene
from support import member as m

import teamroll

D4, D6, D8, D10 = (range(1, sides + 1) for sides in (4, 6, 8, 10))
FATE = (-1, 0, 1)
TOTAL = {"total": "dice"}
SIGNS = {"faces": ["SA", "S", "F", "blank"], "count": 2}
NET = {"count": "dice", "each": "occurs(face, 'S') - occurs(face, 'F')"}


@pytest.fixture
def own(house):
    """A rule that rolls one pool, and reports one fact of it."""

    def rule_file(pool, fact=TOTAL, **keys):
        return house(
            {"stage": "roll", "report": {"shown": "shown"}},
            check="own",
            difficulty=False,
            rolls={"own": {"pools": {"dice": pool}, "facts": {"shown": fact}} | keys},
            verdict={"success": "shown >= 5"},
        )

    return rule_file


def spread(rule, **keys):
    return teamroll.odds(scene(rule, m(0, **keys))).members[0].amounts["shown"]


def shown(rule, **keys):
    return teamroll.roll(scene(rule, m(0, **keys))).members[0].effects["shown"]


def counted(dice, value):
    seen = Counter(value(*faces) for faces in product(*dice))
    return {each: Fraction(ways, seen.total()) for each, ways in seen.items()}


def best_two(*faces):
    return sum(sorted(faces)[-2:])


@pytest.mark.parametrize(
    ("pool", "dice", "value"),
    [
        ({"dice": "'d8,d6,d10'", "keep": 2}, [D8, D6, D10], best_two),
        ({"dice": "'d8+d6+d10'", "keep": 2}, [D8, D6, D10], best_two),
        ({"dice": "'3d4'", "keep": 2}, [D4] * 3, best_two),
        ({"dice": "'2d4'", "count": 2, "keep": 2}, [D4] * 4, best_two),
        ({"dice": "'3d4+1'", "keep": 2}, [D4] * 3, lambda *faces: best_two(*faces) + 1),
        ({"dice": "'2d4'", "extra": 1}, [D4] * 3, lambda *faces: sum(faces)),
        ({"dice": "'d4'", "sizes": [4, 6, 8], "step_up": 1}, [D6], int),
        ({"dice": "'d4,d8'", "sizes": [4, 6, 8], "step_up": 1}, [D6, D8], int.__add__),
        ({"sides": 6, "count": 2, "keep": -1}, [D6] * 2, min),
        ({"sides": 6, "count": 2, "keep": 5}, [D6] * 2, int.__add__),
        ({"sides": 6, "count": -1}, [], int),
        ({"sides": 6, "floor": 3}, [D6], lambda face: max(face, 3)),
        ({"sides": 6, "reroll": 2}, [D6] * 2, lambda a, b: b if a <= 2 else a),
        ({"sides": 6, "reroll": 1, "floor": 3}, [D6] * 2, lambda a, b: max(3, b if a == 1 else a)),
        ({"dice": "'dF'", "reroll": -1}, [FATE] * 2, lambda a, b: b if a == -1 else a),
        ({"sides": 6, "explode": 8}, [D6], int),
        ({"faces": [0, 0, 2, -5], "count": 2}, [(0, 0, 2, -5)] * 2, int.__add__),
        ({"dice": "'2d4'", "advantage": 1}, [D4] * 4, lambda a, b, c, d: max(a + b, c + d)),
        ({"sides": 4, "advantage": [1, -1]}, [D4] * 3, lambda a, b, c: min(max(a, b), c)),
    ],
)
def test_a_pools_total(pool, dice, value, own):
    assert spread(own(pool)) == counted(dice, value)


@pytest.mark.parametrize(
    ("fact", "value"),
    [
        ({"highest": "dice"}, max),
        ({"lowest": "dice"}, lambda *faces: sorted(faces)[1]),
        ({"die": "dice", "place": 2}, lambda a, b, c: b),
        ({"count": "dice", "each": "face >= 4"}, lambda *f: min(2, sum(n >= 4 for n in f))),
        ({"highest": "dice", "each": "-face"}, lambda *faces: -sorted(faces)[1]),
    ],
)
def test_readings_see_the_dice_that_are_kept(fact, value, own):
    assert spread(own({"dice": "'d4,d6,d8'", "keep": 2}, fact)) == counted([D4, D6, D8], value)


def test_a_large_pool_is_totalled_and_counted_together(own):
    read = {"all": TOTAL, "ones": {"count": "dice", "each": "face == 1"}}
    rule = own({"sides": 6, "count": 12}, "all - ones", read=read)
    peer = 12 @ icepool.Die([0, 2, 3, 4, 5, 6])
    assert spread(rule) == {total: peer.probability(total) for total in peer}


@pytest.mark.parametrize(("count", "sides"), [(12, 6), (7, 10)])
def test_a_large_pool_that_drops_dice_is_read_in_two_ways(count, sides, own):
    read = {"all": TOTAL, "least": {"lowest": "dice"}}
    rule = own({"sides": sides, "count": count, "keep": 3}, "all - least", read=read)
    peer = icepool.d(sides).highest(count, 2)
    assert spread(rule) == {total: peer.probability(total) for total in peer}


def test_a_range_of_faces_explodes(own):
    rule = own({"sides": 4, "explode": 3})
    # A 3 and then anything but a 1, or a 4.
    assert teamroll.odds(scene(rule, 0)).success == Fraction(3, 16) + Fraction(1, 4)
    assert shown(rule, rolled=[3, 4, 2]) == 9


def test_each_roll_of_an_exploding_die_is_counted(own):
    rule = own({"sides": 6, "explode": True}, {"count": "dice", "each": "face >= 5"})
    assert teamroll.odds(scene(rule, 0)).success == Fraction(1, 6) ** 4 / 3
    assert shown(rule, rolled=[6, 6, 5]) == 3


def test_a_reroll_is_typed_after_the_first_faces(own):
    rule = own({"sides": 6, "count": 2, "reroll": 2})
    assert shown(rule, rolled=[2, 6, 1]) == 7
    assert spread(rule, rolled=[2, 6]) == counted([D6], lambda face: face + 6)


def test_symbols(own):
    rule = own(SIGNS, NET)
    assert spread(rule) == counted([(1, 1, -1, 0)] * 2, int.__add__)
    assert shown(rule, rolled="as, Blank") == 1
    refusal(scene(rule, m(0, rolled=["SS"])), "Mara", "no face", "SA, S, F or blank")
    refusal(scene(rule, m(0, rolled=[3])), "no face 3")


def test_symbols_that_differ_only_in_case_stay_apart(own):
    rule = own({"faces": ["S", "s", "Sa", "sA"]}, {"count": "dice", "each": "occurs(face, 'S')"})
    assert [shown(rule, rolled=[face]) for face in ("S", "s", "aS", "As")] == [1, 0, 1, 0]
    refusal(scene(rule, m(0, rolled=["SA"])), "no face", "Sa or sA")


def test_an_announced_result_tells_what_all_its_faces_agree_on(own):
    keys = {"read": {"both": TOTAL, "top": {"highest": "dice"}}}
    rule = own({"sides": 6, "count": 2}, "top", announced={"fits": "both == result"}, **keys)
    assert shown(rule, total=11) == 6
    assert teamroll.odds(scene(rule, m(0, total=10))).success == 1
    refusal(scene(rule, m(0, total=7)), "Mara", "doesn't tell")


def test_an_announced_result_that_no_dice_give_is_refused_as_such(own):
    rule = own({"sides": 6, "count": 2}, announced={"fits": "shown == result"})
    refusal(scene(rule, m(0, total=13)), "Mara", "can't give 13")


def test_the_usual_line_does_without_facts_that_a_result_leaves_open(house):
    system = {"pools": {"dice": {"sides": 6, "count": 2}}, "announced": {"fits": "both == result"}}
    system["facts"] = {"both": TOTAL, "top": {"highest": "dice"}}
    keys = {"check": "own", "difficulty": False, "verdict": {"success": "both >= 7"}}
    rule = house({"stage": "roll"}, rolls={"own": system}, **keys)
    assert teamroll.roll(scene(rule, m(0, total=7))).success


def test_a_roll_that_takes_no_result_asks_for_faces(own):
    rule = own({"sides": 6})
    assert teamroll.play(scene(rule, 0)).open[0].announced_as is None
    refusal(scene(rule, m(0, total=4)), "Mara", "Type its faces")


def test_settings_come_from_the_stage_then_an_option_then_the_default(house):
    system = {
        "settings": {"size": {"default": 4, "min": 2}, "many": "skill"},
        "require": [{"that": "many <= 3", "error": "{many} dice are too many."}],
        "pools": {"dice": {"sides": "size", "count": "many"}},
        "facts": {"shown": TOTAL, "success": {"is": "shown == size * many"}},
    }
    keys = {"check": "own", "difficulty": False, "rolls": {"own": system}}
    assert teamroll.odds(scene(house({"stage": "roll"}, **keys), 2)).success == Fraction(1, 16)
    keys["options"] = {"size": 6}
    rule = house({"stage": "roll", "size": 3}, **keys)
    assert teamroll.odds(scene(rule, 2)).success == Fraction(1, 9)
    rule = house({"stage": "roll"}, **keys)
    assert teamroll.odds(scene(rule, 2)).success == Fraction(1, 36)
    refusal(scene(rule, 4), "4 dice are too many.")
    refusal(scene(rule, 2, size=1), "size is 1. Make it 2 or more.")


def test_a_base_is_built_on_and_its_then_follows_each_roll(house):
    rolls = {
        "plain": {"base": "sum", "settings": {"dice": "'d4'"}, "facts": {"top": "natural == 4"}},
        "risky": {
            "base": "plain",
            "then": [{"stage": "roll", "when": "top", "check": "plain", "as": "again"}],
        },
    }
    turns = {"stage": "roll", "who": "everyone", "sum": {"twice": "top and again.top"}}
    rule = house(turns, check="risky", rolls=rolls, verdict={"success": "twice > 0"})
    assert teamroll.odds(scene(rule, 0, 0, difficulty=3)).success == 1 - Fraction(15, 16) ** 2
    assert account(scene(rule, m(1, rolled=[4, 1]), difficulty=3)) == [
        "Mara: 2 against 3, a failure",
        "Mara: 5 against 3, a success",
    ]


@pytest.mark.parametrize(
    ("pool", "fact", "words"),
    [
        ({}, TOTAL, 'pools: dice: give one of "dice", "sides" and "faces"'),
        ({"sides": 6, "faces": [1]}, TOTAL, "give one of"),
        ({"sides": 6, "keeps": 1}, TOTAL, 'Did you mean "keep"?'),
        ({"sides": "skil"}, TOTAL, 'sides: nothing is called "skil"'),
        ({"sides": 1}, TOTAL, "Make it 2 or more"),
        ({"sides": 1001}, TOTAL, "limit of 1,000 faces"),
        ({"sides": 6, "count": 10**9}, TOTAL, "limit of 1,000 dice"),
        ({"sides": 6, "advantage": 10**9}, TOTAL, "limit of 1,000 dice"),
        ({"sides": 6, "explode": 1}, TOTAL, "explode for ever"),
        ({"dice": "'d6-d4'", "keep": 1}, TOTAL, "keep"),
        ({"dice": "'d7'", "sizes": [4, 6]}, TOTAL, "Use d4 or d6"),
        ({"sides": 6, "step_up": 1}, TOTAL, 'step_up: this needs "sizes"'),
        ({"faces": [1, "S"]}, TOTAL, "faces: list numbers"),
        ({"faces": [1, 2], "explode": True}, TOTAL, "explode"),
        (SIGNS, TOTAL, 'symbols are read with "count" and "each"'),
        ({"Faces": ["S", "F"]}, TOTAL, 'symbols are read with "count" and "each"'),
        (SIGNS | {"keep": 1}, NET, "keep"),
        (SIGNS | {"advantage": 1}, NET, "advantage"),
        (SIGNS | {"reroll": 1}, NET, "reroll"),
        (SIGNS, {"count": "dice", "each": "face"}, "each: expected a whole number"),
        ({"sides": 6}, {"total": "dise"}, 'no pool "dise". Did you mean "dice"?'),
        ({"sides": 6}, TOTAL | {"highest": "dice"}, "give one of total, highest"),
        ({"sides": 6}, "3", '"facts" that read them'),
    ],
)
def test_a_faulty_pool_is_refused(pool, fact, words, own):
    refusal(scene(own(pool, fact), 0), words)


@pytest.mark.parametrize(
    ("rolls", "words"),
    [
        ({"own": {"base": "summ"}}, 'Did you mean "sum"?'),
        ({"own": {"base": "other"}, "other": {"base": "own"}}, "base"),
        ({"own": {"base": "sum", "then": [{"stage": "roll"}]}}, "past the limit"),
        ({"own": {"base": "sum", "settings": {"when": 1}}}, "a stage has a key of this name"),
        ({"owl": {"base": "sum"}}, 'Did you mean "owl"?'),
        ({"own": 3}, "expected a table"),
    ],
)
def test_a_faulty_roll_is_refused(rolls, words, house):
    rule = house({"stage": "roll"}, include=["workshop"], check="own", rolls=rolls)
    refusal(scene(rule, 0, difficulty=5), "house.toml", words)
