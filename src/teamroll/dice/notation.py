"""Dice notation: the part on which the popular tools agree."""

import re
from functools import lru_cache

from teamroll import limits
from teamroll.dice.die import FUDGE, Die
from teamroll.dice.pools import Pool, SeparateDice, Term
from teamroll.errors import DiceError, LimitError
from teamroll.spelling import PLAIN_SIGNS

_COMMON_DICE = {f"d{sides}": Die(sides) for sides in (4, 6, 8, 10, 12, 20)}
_TERM = re.compile(
    r"(?P<count>\d*)d(?P<sides>\d+|%|f)(?P<aces>!)?"
    r"(?:(?P<pick>[kd][hl])(?P<picked>\d*))?(?P<aces_last>!)?|(?P<number>\d+)",
    re.IGNORECASE,
)
_PICK = re.compile(r"(?P<pick>[kd][hl])(?P<picked>\d*)", re.IGNORECASE)
_DEEPEST = 4
_DISPUTED = (
    (r"[kd][hl]", "keeping and dropping go once, straight after the dice: 4d6kh3."),
    (r"k(\d*)", 'tools disagree on "k". Write kh{0} to keep the highest or kl{0} for the lowest.'),
    (r"d(\d+)", 'tools disagree on "d". Write dl{0} to drop the lowest or dh{0} for the highest.'),
    (r"r", "tools disagree on whether a reroll repeats, so the notation has none."),
    (r"\s*[<>=]|c[sf]", "tools disagree on comparisons, so the notation has none."),
    (r"!|p", 'tools disagree on other kinds of explosion. Write one "!" to roll again and add.'),
)
_LACKING = (
    (r"[*\u00d7]", 'multiplying ("*") is not in the notation. Add instead: 2d6+2d6.'),
    (r"[/\u00f7]", 'dividing ("/") is not in the notation. Roll 2d6, and divide the total.'),
    (r"mi(n|\d)", 'a least face ("min") is not in the notation. Write the dice alone: 1d20+5.'),
    (r"ma(x|\d)", 'a greatest face ("max") is not in the notation. Write the dice alone: 1d20+5.'),
    (r"[\[\]]", 'labels ("[fire]") are not in the notation. Leave them out: 2d6+3.'),
)


def parse(source: str) -> Pool:
    text = _plain(source)
    pool, end = _sum(text, 0, 0)
    if end < len(text):
        raise _fault(text, end, _unexpected(text, end, bool(pool.terms)))
    return pool


def _sum(text: str, start: int, depth: int) -> tuple[Pool, int]:
    """Read up to a comma or a closing brace. With only plus and minus, brackets are signs."""
    terms: list[Term] = []
    constant, sign, at = 0, 1, start
    brackets = [(1, 0)]
    wants_value = True
    while at < len(text):
        char, end = text[at], at + 1
        if char in "+-":
            if wants_value and text[:at].rstrip()[-2:] in ("++", "+-", "-+", "--"):
                raise _fault(text, at, "too many signs. Keep one.")
            sign = (sign if wants_value else 1) * (-1 if char == "-" else 1)
            wants_value = True
        elif char == " ":
            pass
        elif not wants_value:
            if char in ",}":
                break
            if char != ")":
                raise _fault(text, at, _lacking(text, at) or _unexpected(text, at, bool(terms)))
            if len(brackets) == 1:
                raise _fault(text, at, 'this ")" closes nothing. Remove it.')
            brackets.pop()
        elif char == "(":
            brackets.append((brackets[-1][0] * sign, at))
            sign = 1
        elif char == "{":
            term, end = _group(text, at, sign * brackets[-1][0], depth)
            terms.append(term)
            wants_value = False
        elif match := _TERM.match(text, at):
            sign *= brackets[-1][0]
            if match["number"]:
                constant += sign * _within(match["number"], limits.NUMBER, "for a number")
            else:
                terms.append(_term(match, sign))
            end, wants_value = match.end(), False
        else:
            raise _fault(text, at, _lacking(text, at) or "expected a number, or dice such as 2d6.")
        at = end
    if wants_value:
        raise _fault(text, at, "it ends too soon. Add a number, or dice such as 2d6.")
    if len(brackets) > 1:
        raise _fault(text, brackets[-1][1], 'this "(" is never closed. Add ")".')
    return Pool.of(terms, constant, text[start:at].strip()), at


def _group(text: str, start: int, sign: int, depth: int) -> tuple[Term, int]:
    """`{d8!,d6!}kh`: totals, of which some are kept."""
    _within(depth + 1, _DEEPEST, "braces inside one another")
    parts: list[Die | Pool] = []
    at = start
    while text[at] != "}":
        part, at = _sum(text, at + 1, depth + 1)
        is_one_die = part.terms == (Term(1, part.dice[:1], 1),) and not part.constant
        parts.append(part.dice[0] if is_one_die else part)
        if at == len(text):
            raise _fault(text, start, 'this "{" is never closed. Add "}".')
    pick = _PICK.match(text, at + 1)
    if pick and len(parts) == 1:
        problem = "tools disagree on keeping from one total. Write 4d6kh3, or {d8,d6}kh."
        raise _fault(text, start, problem)
    return _keeping(sign, tuple(parts), pick), pick.end() if pick else at + 1


@lru_cache(maxsize=256)
def parse_separate(source: str) -> SeparateDice:
    """Read `d8,d6`, `d8 & d6` or `2d6,d8` as a list of plain dice."""
    text = _plain(source)
    dice: list[Die] = []
    at = 0
    for piece in text.replace("&", ",").split(","):
        if piece in _COMMON_DICE:
            dice.append(_COMMON_DICE[piece])
            at += len(piece) + 1
            continue
        match = _TERM.fullmatch(
            text, at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())
        )
        if not match or match["number"] or match.end() != match.end("sides"):
            raise _fault(
                text, at, "expected plain dice, such as d8 or d8,d6. A bonus goes in modifier."
            )
        term = _term(match, 1)
        like = Pool.of([term]).dice
        if like[0].sides < 2 or like[0] == FUDGE:
            raise _fault(text, at, f"a {like[0]} won't do here. Use a die such as d4 or d6.")
        dice += like
        at += len(piece) + 1
    _within(len(dice), limits.DICE, "dice")
    return SeparateDice(dice)


def _plain(source: str) -> str:
    _within(len(source), limits.EXPRESSION_LENGTH, "characters in a dice expression")
    return " ".join((source if source.isascii() else source.translate(PLAIN_SIGNS)).split())


def _within(amount: int | str, limit: int, what: str) -> int:
    if int(amount) > limit:
        raise LimitError(f"this is past the limit of {limit:,} {what}.")
    return int(amount)


def _term(match: re.Match[str], sign: int) -> Term:
    text, sides = match.string, match["sides"].lower()
    count = _within(match["count"] or 1, limits.DICE, "dice")
    aces = bool(match["aces"] or match["aces_last"])
    if match["aces"] and match["aces_last"]:
        raise _fault(text, match.end() - 1, 'one "!" is enough.')
    if count == 0:
        raise _fault(text, match.start(), "no dice to roll. Ask for 1 or more.")
    if sides == "f":
        if aces:
            raise _fault(text, match.start(), 'Fate dice don\'t explode. Remove the "!".')
        die = FUDGE
    else:
        die = Die(100 if sides == "%" else _within(sides, limits.FACES, "faces on a die"), aces)
    if die.sides == 0:
        raise _fault(text, match.start("sides"), "a d0 has no faces. Give it 1 or more.")
    if die.sides == 1 and aces:
        raise _fault(text, match.end() - 1, 'a d1 would explode for ever. Remove the "!".')
    term = _keeping(sign, (die,) * count, match if match["pick"] else None)
    if match["pick"] and match["aces_last"]:
        pick = match["pick"].lower()
        ours = f"{text[match.start() : match.start('pick')]}!{pick}{match['picked']}"
        problem = f'tools disagree on "!" after {pick}. Write {ours} to explode every die first.'
        raise _fault(text, match.end() - 1, problem)
    return term


def _keeping(sign: int, parts: tuple[Die | Pool, ...], match: re.Match[str] | None) -> Term:
    count = len(parts)
    if match is None:
        return Term(sign, parts, count)
    pick, picked = match["pick"].lower(), int(match["picked"] or 1)
    keep = picked if pick[0] == "k" else count - picked
    if not 1 <= keep <= count:
        problem = f"can't {'keep' if pick[0] == 'k' else 'drop'} {picked} of {count}."
        raise _fault(match.string, match.start("pick"), f"{problem} Keep 1 to {count}.")
    return Term(sign, parts, keep, highest=pick in ("kh", "dl"))


def _lacking(text: str, at: int) -> str | None:
    rest = text[at:].lower()
    return next((problem for pattern, problem in _LACKING if re.match(pattern, rest)), None)


def _unexpected(text: str, at: int, after_dice: bool) -> str:
    if after_dice:
        for pattern, problem in _DISPUTED:
            if (match := re.match(pattern, text[at:], re.IGNORECASE)) and (
                text[at - 1] != " " or not text[at].isalpha()
            ):
                return problem.format(*match.groups())
    if text[at] in "dD" and text[at - 1].isdigit():
        return "this die has no size. Write it as in 2d6."
    if text[at] in ",&":
        return "separate dice have no total. Join them with + to add them."
    return 'this "}" closes nothing. Remove it.' if text[at] == "}" else "expected + or - here."


def _fault(text: str, at: int, problem: str) -> DiceError:
    start = max(0, at - 30)
    return DiceError(
        f"at character {at + 1}, {problem}\n  {text[start : at + 30]}\n  {' ' * (at - start)}^"
    )
