"""Rules put together from several dice systems, named rolls, counters and files."""

from fractions import Fraction

import pytest
import tomli_w
from support import member as m
from support import refusal, scene

import teamroll

ROLL = {"stage": "roll"}
LUCK = {"luck": {"of": "member", "start": "skill"}}
SPEND = {"stage": "let", "let": {"luck": "luck - 1"}}
TELL = {"stage": "let", "who": "everyone", "report": {"left": "luck"}}


def chance(rule, *team, difficulty=11, **options):
    return teamroll.odds(scene(rule, *team, difficulty=difficulty, **options)).success


def left(rule, *team):
    """What each member reports, on which rolling and the odds agree."""
    data = scene(rule, *team, difficulty=11)
    rolled = [each.effects["left"] for each in teamroll.roll(data).members]
    assert [each.amounts["left"] for each in teamroll.odds(data).members] == [
        {each: 1} for each in rolled
    ]
    return rolled


def test_one_rule_rolls_two_dice_systems(house):
    helpers = ROLL | {"who": "helper", "check": "over", "sum": {"hits": "successes"}}
    rule = house(helpers, ROLL | {"help": "2 * hits"})
    # Two dice give one success on average, so +2.
    assert chance(rule, 0, 2) == Fraction(12, 20)
    assert chance(rule, 0, m(2, successes=2)) == Fraction(14, 20)
    assert chance(rule, m(0, total=9), m(2, rolled=[4])) == 1
    refusal(scene(rule, 0, m(2, total=2), difficulty=11), "Pip", '"successes"')


def test_a_stage_takes_the_settings_of_its_own_system(house):
    refusal(scene(house(ROLL | {"check": "over", "help": 1}), 1), 'no key "help"')
    refusal(scene(house(ROLL | {"check": "ovr"}), 1), "stages[1]", 'Did you mean "over"?')


def test_named_rolls_keep_their_facts_apart(house):
    stages = [ROLL | {"as": "aim", "let": {"seen": "natural"}}, ROLL, ROLL | {"as": "blow"}]
    verdict = {"success": "aim.natural > natural > blow.natural and seen == aim.natural"}
    assert chance(house(*stages, verdict=verdict), 0, dice="d4") == Fraction(4, 64)


@pytest.mark.parametrize(
    ("name", "success", "words"),
    [
        ("aim", "aim.totl > 3", 'Did you mean "total"?'),
        ("aim", "total > 3", 'nothing is called "total"'),
        ("skill", "true", '"skill" is taken'),
        ("My Aim", "true", "can't be a name"),
    ],
)
def test_a_faulty_named_roll_is_refused(name, success, words, house):
    refusal(scene(house(ROLL | {"as": name}, verdict={"success": success}), 0), words)


def test_the_teams_counter_is_spent_in_order(house):
    let = {"saved": "not success and tokens > 0", "tokens": "tokens - saved"}
    turns = ROLL | {"who": "everyone", "let": let, "sum": {"fell": "not success and not saved"}}
    rule = house(turns, counters={"tokens": {"start": 1}}, verdict={"success": "fell == 0"})
    # At most one of four fails.
    assert chance(rule, 0, 0, 0, 0) == chance(rule, m(0, count=4)) == Fraction(5, 16)


def test_a_members_counter_lasts_from_turn_to_turn(house):
    let = {"saved": "not success and luck > 0", "luck": "luck - saved"}
    tries = ROLL | {"skill": 0, "let": let}
    rounds = {"stage": "repeat", "who": "everyone", "times": 3, "do": [tries]}
    rounds["sum"] = {"fell": "not success and not saved"}
    rule = house(rounds, TELL, counters=LUCK, verdict={"success": "fell == 0"})
    assert chance(rule, 1, 2) == Fraction(4, 8) * Fraction(7, 8)
    assert left(rule, m(1, rolled=[1, 1, 20]), m(2, rolled=[20, 1, 20])) == [0, 1]


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ([SPEND], [4, 7, 9]),
        ([SPEND, SPEND | {"who": "everyone"}, SPEND], [2, 6, 8]),
        ([SPEND | {"who": "helper", "when": "luck > 7"}], [5, 7, 8]),
        ([{"stage": "repeat", "times": 2, "do": [SPEND, SPEND | {"who": "helper"}]}], [3, 5, 7]),
        ([{"stage": "each", "who": "helper", "do": [SPEND | {"who": "leader"}]}], [3, 7, 9]),
        ([{"stage": "each", "who": "helper", "do": [SPEND, SPEND | {"who": "helper"}]}], [5, 4, 6]),
        ([SPEND | {"stage": "repeat", "times": 9, "until": "luck == 2"}], [2, 7, 9]),
    ],
)
def test_whose_counter_a_stage_changes(stages, expected, house):
    assert left(house(*stages, TELL, ROLL, counters=LUCK), 5, 7, 9) == expected


def test_a_rule_with_members_counters_may_read_the_leaders_keys(house):
    rule = house(ROLL | {"help": "leader.skill + luck"}, counters=LUCK)
    assert chance(rule, 1) == Fraction(13, 20)


def test_counters_hold_up_in_live_play(house):
    turns = ROLL | {"who": "everyone", "let": {"luck": "luck + natural"}}
    rule = house(turns, TELL, counters=LUCK, verdict={"success": "luck > 9"})
    play = teamroll.play(scene(rule, 1, 2, difficulty=11))
    assert [each.member for each in play.open] == ["Mara", "Pip"]
    play = play.type_faces(play.open[1], [3])
    assert play.odds().success == Fraction(12, 20)
    play = play.type_faces(play.open[0], [9])
    assert (play.result.success, play.effects) == (True, {"Mara": {"left": 10}, "Pip": {"left": 5}})


@pytest.mark.parametrize(
    ("counters", "stage", "words"),
    [
        ({"skill": {}}, ROLL, 'counters: skill: "skill" is taken'),
        ({"luck": {"of": "party"}}, ROLL, "team or member"),
        ({"luck": {"start": "skil"}}, ROLL, 'start: nothing is called "skil"'),
        ({"luck": {"start": "helpers", "most": 3}}, ROLL, "only a member's counter"),
        (LUCK, ROLL | {"who": "luck > 0"}, 'Test it in "when"'),
        (LUCK, ROLL | {"who": "helper", "sum": {"luck": 1}}, 'Change it with "let"'),
        (LUCK, SPEND | {"who": "everyone", "until": "luck == 0"}, 'Test it in "when"'),
    ],
)
def test_a_faulty_counter_is_refused(counters, stage, words, house):
    refusal(scene(house(stage, ROLL, counters=counters), 1, difficulty=11), words)


def test_the_highest_leads_and_the_first_wins_a_tie(house):
    rule = house(ROLL, leader={"highest": "skill + modifier"})
    team = [1, m(2, modifier=2), 4, m(9, qualified=False)]
    result = teamroll.roll(scene(rule, *team, difficulty=11))
    assert [each.role for each in result.members] == ["helper", "leader", "helper", "out"]
    assert chance(rule, *team) == Fraction(14, 20)


@pytest.mark.parametrize(
    ("leader", "words"),
    [
        ({"lowest": "skill"}, 'no key "lowest"'),
        ({"highest": "helpers"}, "roles follow from this"),
        ({"highest": "skil"}, 'Did you mean "skill"?'),
        ({"highest": "name"}, "expected a whole number"),
        ("best", "first or last"),
    ],
)
def test_a_faulty_leader_is_refused(leader, words, house):
    refusal(scene(house(ROLL, leader=leader), 1, 2, difficulty=11), "leader", words)


def test_a_team_with_nobody_to_lead_is_refused(house):
    keys = {"leader": {"highest": "skill"}, "foe": "action == 'hinder'"}
    rule = house(ROLL, member={"action": {"choices": ["help", "hinder"]}}, **keys)
    team = m(1, qualified=False), m(2, action="hinder")
    refusal(scene(rule, *team, difficulty=11), "List a qualified member first")


def test_an_included_file_is_found_beside_its_includer_and_runs_last(house, write):
    write("game/dice.toml", tomli_w.dumps({"include": ["workshop"], "options": {"dice": "d4"}}))
    ending = {"include": ["dice.toml"], "options": {"edge": 1}}
    write("game/end.toml", tomli_w.dumps(ending | {"stages": [ROLL | {"help": "edge + aid"}]}))
    aid = {"stage": "let", "let": {"aid": "helpers"}}
    assert chance(house(aid, include=["game/end.toml"]), 0, 0, difficulty=6) == Fraction(1, 4)
    rule = house(aid, include=["game/end.toml"], options={"edge": 2})
    assert chance(rule, 0, 0, difficulty=6) == Fraction(2, 4)


def test_a_file_that_is_reached_twice_runs_once(house, write):
    write("spend.toml", tomli_w.dumps({"id": "spend", "title": "Spend", "stages": [SPEND]}))
    write("tell.toml", tomli_w.dumps({"include": ["./spend.toml"], "stages": [SPEND]}))
    write("end.toml", tomli_w.dumps({"stages": [TELL]}))
    rule = house(ROLL, include=["workshop", "spend.toml", "tell.toml", "end.toml"], counters=LUCK)
    assert left(rule, 5) == [3]
    assert teamroll.rule(rule).title == "house"


def test_a_fault_in_the_including_file_stays_its_own(house, write):
    write("other.toml", tomli_w.dumps({"options": {"edge": 1}, "stages": [ROLL]}))
    keys = {"include": ["workshop", "other.toml"]}
    refusal(scene(house(ROLL | {"help": "halp"}, **keys), 0), "house.toml: stages[1]: help")
    refusal(scene(house(ROLL, options={"edge": {"mn": 3}}, **keys), 0), "house.toml: options: edge")


def test_an_included_file_overrides_what_is_extended(house, write):
    write("ours.toml", tomli_w.dumps({"options": {"dice": "d4", "bonus": 1}}))
    keys = {"extends": "fixed-bonus", "include": ["ours.toml"]}
    assert chance(house(**keys, options={"rolls": False}), 0, 0, difficulty=5) == Fraction(1, 4)
    rule = house(**keys, options={"rolls": False, "bonus": 2})
    assert chance(rule, 0, 0, difficulty=5) == Fraction(2, 4)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "other.toml"),
        ('include = ["house.toml"]', "ends up including itself"),
        ("stagez = []", 'other.toml: there is no key "stagez"'),
        ("stages = [", "other.toml"),
        ('stages = [{ stage = "roll", help = "halp" }]', "house.toml: other.toml: stages[1]: help"),
        ("options.edge = { default = 2, mn = 3 }", "house.toml: other.toml: options: edge: there"),
    ],
)
def test_a_faulty_included_file_is_named(text, words, house, write):
    if text:
        write("other.toml", text)
    refusal(scene(house(ROLL, include=["workshop", "other.toml"]), 0), "house.toml", words)
