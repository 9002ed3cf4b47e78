"""Several expressions as one Python function, which spares a call for each.

Only the code that `expressions` wrote, and names as quoted text, go into these functions.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from teamroll.errors import TeamrollError
from teamroll.rules.expressions import FAULTS, IS_SMALL, Expression, Values, defined, native

Steps = Sequence[tuple[str, Expression] | Callable[[Values], None]]


def together(parts: Sequence[Expression]) -> Expression:
    """One expression that gives the values of several, as a tuple."""
    code = "(" + "".join(f"{part.code}, " for part in parts) + ")"
    # On a fault each part is run alone, so that the faulty one can explain itself.
    run = defined(
        f"def run(v):\n try: return {code}\n except faults: return alone(v)",
        alone=lambda v: tuple([part.run(v) for part in parts]),
    )
    reads = frozenset().union(*[part.reads for part in parts])
    return native(run, reads, sum(part.size for part in parts), code)


def summed_beside(
    terms: Sequence[tuple[int, Expression]], others: Sequence[Expression]
) -> Callable[[Values], tuple[int | None, tuple[Any, ...]]]:
    """A function that gives a sum of multiples of `terms`, and the values of the `others`.

    The sum is None unless all goes well and it is a small whole number.
    """
    signs = {1: "+", -1: "-"}
    total = " + ".join(f"{signs.get(times, f'{times} * +')}{term.code}" for times, term in terms)
    rest = "".join(f"{each.code}, " for each in others)
    body = f"return (n if {IS_SMALL.format(total)} else None), ({rest})"
    source = f"def run(v):\n try: {body}\n except faults: return None, ()"
    return defined(source, faults=(*FAULTS, TeamrollError))


def fused(
    gives: Sequence[str],
    steps: Steps,
    names: Sequence[str],
) -> Callable[[Values, Sequence[Any]], tuple[Any, ...]]:
    """A function that sets `gives` from a row, takes the steps, and returns `names`.

    A step sets a name from an expression, or is called. If an expression fails, it is run again
    alone, so that it can explain itself.
    """
    lines = [
        "def run(v, row):",
        f" {_listed(gives)} = row",
        *_step_lines(steps, range(len(steps)), " "),
    ]
    return defined("\n".join([*lines, f" return {_listed(names)}"]), steps=steps)


def fused_for_each(
    gives: Sequence[str], steps: Steps, names: Sequence[str], restored: Sequence[str]
) -> Callable[[Values, dict[Any, int]], dict[Any, int]]:
    """What `fused` gives, for each of some weighted rows. Rows that end alike are merged.

    The values are left as they were. `restored` are those that a step may both read and set.
    """
    once, each = _steady_first(steps, {*gives, *restored})
    lines = [
        "def run(values, rows):",
        " v, merged = values.copy(), {}",
        *_step_lines(steps, once, " "),
        f" for {_listed(gives)}, weight in rows.items():",
        *[f"  v[{name!r}] = values[{name!r}]" for name in restored],
        *_step_lines(steps, each, "  "),
        f"  end = {_listed(names)}",
        "  merged[end] = merged.get(end, 0) + weight",
        " return merged",
    ]
    return defined("\n".join(lines), steps=steps)


def _listed(names: Sequence[str]) -> str:
    return "(" + "".join(f"v[{name!r}], " for name in names) + ")"


def _steady_first(steps: Steps, varying: set[str]) -> tuple[list[int], list[int]]:
    """The places of the steps that come out the same for every row, and of the others."""
    named = [step for step in steps if not callable(step)]
    if len({name for name, _ in named}) < len(steps):
        return [], [*range(len(steps))]
    once, each = list[int](), list[int]()
    for index, (name, expression) in enumerate(named):
        if name in varying or not varying.isdisjoint(expression.reads):
            varying.add(name)
        (each if name in varying else once).append(index)
    return once, each


def _step_lines(steps: Steps, places: Iterable[int], indent: str) -> list[str]:
    lines = []
    for index in places:
        if callable(step := steps[index]):
            lines.append(f"steps[{index}](v)")
            continue
        alone = f"v[{step[0]!r}] = steps[{index}][1].run(v)"
        inline = [f"try: v[{step[0]!r}] = {step[1].code}", f"except faults: {alone}"]
        lines += inline if step[1].code else [alone]
    return [indent + line for line in lines]
