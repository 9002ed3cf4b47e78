"""Pools: dice that are added up, of which some may be dropped."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from teamroll import limits
from teamroll.dice.die import Die, Thrown
from teamroll.errors import LimitError


class Term(NamedTuple):
    """Some dice or pools, of which the highest or lowest `keep` are added or taken away."""

    sign: int
    parts: "tuple[Die | Pool, ...]"
    keep: int
    highest: bool = True

    def kept(self, values: Sequence[int]) -> list[int]:
        """The places of the parts that count. Of tied ones, the earlier do."""
        if self.keep == len(values):
            return list(range(self.keep))
        return sorted(range(len(values)), key=values.__getitem__, reverse=self.highest)[: self.keep]


class Pool(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    constant: int
    dice: tuple[Die, ...]

    @classmethod
    def of(cls, terms: Sequence[Term], constant: int = 0, text: str = "these dice") -> "Pool":
        dice: list[Die] = []
        for term in terms:
            for part in term.parts:
                dice += (part,) if isinstance(part, Die) else part.dice
                within_limit(len(dice))
        return cls(text, tuple(terms), constant, tuple(dice))

    @property
    def keeps_all(self) -> bool:
        return all(
            term.keep == len(term.parts)
            and all(isinstance(part, Die) or part.keeps_all for part in term.parts)
            for term in self.terms
        )

    @property
    def has_like_dice(self) -> bool:
        """Whether its dice can change places."""
        parts = [part for term in self.terms for part in term.parts]
        lone = all(isinstance(part, Die) or len(part.dice) == 1 for part in parts)
        return len(self.terms) == 1 and lone and len(set(parts)) == 1

    def by_term(
        self, thrown: Sequence[Thrown]
    ) -> "Iterator[tuple[Term, list[tuple[Die | Pool, Sequence[Thrown]]]]]":
        """Each term, with the thrown dice of each of its parts."""
        end = 0
        for term in self.terms:
            shares = []
            for part in term.parts:
                start, end = end, end + (1 if isinstance(part, Die) else len(part.dice))
                shares.append((part, thrown[start:end]))
            yield term, shares

    def total(self, thrown: Sequence[Thrown]) -> int:
        total = self.constant
        for term, shares in self.by_term(thrown):
            values = [_total(*share) for share in shares]
            total += term.sign * sum([values[place] for place in term.kept(values)])
        return total

    def kept(self, thrown: Sequence[Thrown]) -> list[bool]:
        """For each die, whether it counts."""
        if self.keeps_all:
            return [True] * len(thrown)
        flags: list[bool] = []
        for term, shares in self.by_term(thrown):
            chosen = set(term.kept([_total(*share) for share in shares]))
            for place, (part, dice) in enumerate(shares):
                own = [True] if isinstance(part, Die) else part.kept(dice)
                flags += [flag and place in chosen for flag in own]
        return flags

    def changed(self, change: Callable[[Die], Die]) -> "Pool":
        """The same pool, with each die changed."""
        new = {die: change(die) for die in set(self.dice)}
        terms = [
            term._replace(
                parts=tuple(new[p] if isinstance(p, Die) else p.changed(change) for p in term.parts)
            )
            for term in self.terms
        ]
        return Pool.of(terms, self.constant, self.text)

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text


class SeparateDice(tuple[Die, ...]):
    """Dice that are read one by one and never summed, such as `d8,d6`."""

    __slots__ = ()

    def __str__(self) -> str:
        return ",".join(map(str, self))


def _total(part: Die | Pool, thrown: Sequence[Thrown]) -> int:
    return int(thrown[0].value) if isinstance(part, Die) else part.total(thrown)


def within_limit(dice: int) -> int:
    if dice > limits.DICE:
        raise LimitError(f"this is past the limit of {limits.DICE:,} dice.")
    return dice


def unthrown(pool: Pool) -> list[Thrown]:
    return [Thrown(die) for die in pool.dice]


def added(amounts: Sequence[int | Pool]) -> Pool:
    """Dice and numbers as one sum."""
    terms = [term for each in amounts if isinstance(each, Pool) for term in each.terms]
    constant = sum(each.constant if isinstance(each, Pool) else each for each in amounts)
    text = "+".join(str(each) for each in amounts if each != 0).replace("+-", "-")
    return Pool.of(terms, constant, text or "0")


def best_of(so_far: Pool, another: Pool, more: int) -> Pool:
    """The best of a result and so many more rolls of another pool; if negative, the worst."""
    if not more:
        return so_far
    parts = (so_far, *[another] * within_limit(abs(more)))
    return Pool.of([Term(1, parts, 1, more > 0)], text=another.text)
