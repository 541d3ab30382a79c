"""From the limits as they were typed to a region, or to the smallest change that would leave room in it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from adequa.errors import InputError, counted, listing, suggestion
from adequa.expressions.syntax import Apply, Name, Node, columns_in, parse, quoted, substituted
from adequa.expressions.trees import conjuncts, written
from adequa.planning.region import Region, values_of
from adequa.planning.request import Request, Vary, numbers, refusal, tidied
from adequa.stats.arrays import Floats, decimals_of
from adequa.stats.least_squares import dependent_columns
from adequa.study.columns import match_name

MOST_SETTINGS = 10
SHARE_STEP = 0.05  # of a vertex, so that real amounts need two more decimals at most
FEWEST_STEPS = 15


def region_of(request: Request) -> Region:
    limits = limits_of(request.vary)
    parts = [tidied(name) for name in request.parts.split(",") if name.strip()]
    parts, total, where = [match_name(name, limits) or name for name in parts], None, []
    for condition in conditions(request.where, [*limits, *parts]):
        match condition:
            case Apply("==", (left, float(value)) | (float(value), left)) if (
                len(summed := _summed(left)) > 1
                and not request.vertices
                and set(parts or summed) == set(summed)
            ):
                parts, total = parts or summed, value
            case _:
                where.append(condition)
    if not 0 < len({*limits, *parts}) <= MOST_SETTINGS:
        raise refusal("--vary", f"name from 1 to {MOST_SETTINGS} things to vary, as in cement=300:400.")
    if len(set(parts)) < max(len(parts), 2) and (parts or request.vertices):
        raise refusal("--parts", "a mixture has two or more parts. Name each once, as in water,cement,sand.")
    if request.vertices:
        if limited := [name for name in parts if name in limits]:
            raise refusal("--vary", f"the vertices set the range of {limited[0]}. Limit it with --where.")
        region = simplex(parts, _vertices(request.vertices, parts), limits)
    elif parts:
        highs = [limits[name][1] for name in parts if name in limits]
        stepped = [tidied(own.name) for own in request.vary if own.step.strip()]
        region = blend(parts, total or (1 if highs and max(highs) <= 1 else 100), limits, stepped)
    else:
        region = Region(limits)
    return with_conditions(region, where)


def limits_of(vary: Sequence[Vary]) -> dict[str, list[float]]:
    limits: dict[str, list[float]] = {}
    for own in vary:
        name = tidied(own.name)
        low, high, *given = numbers([own.low, own.high, *[own.step] * bool(own.step.strip())], "--vary")
        if not name or match_name(name, limits):
            raise refusal("--vary", f"the name '{name}' is empty or is given twice. Give each its own.")
        if high - low <= 1e-9 * max(abs(high), 1):
            raise refusal(
                "--vary", f"{name} has no room from {low:g} to {high:g}. Give the lower limit first."
            )
        step = given[0] if given else min(usual_step(high - low), 0.1 ** decimals_of(np.array([low, high])))
        if not 1e-10 < step <= high - low + 1e-12:
            cure = f"Use {usual_step(high - low):g}, or leave it out."
            raise refusal("--vary", f"the step of {name} does not fit between its limits. {cure}")
        limits[name] = [low, round(low + math.floor((high - low) / step + 1e-6) * step, 12), round(step, 12)]
    return limits


def usual_step(span: float) -> float:
    """A power of ten that gives from 15 to 150 steps."""
    return 10.0 ** math.floor(math.log10(span / FEWEST_STEPS) + 1e-9)


def simplex(parts: list[str], vertices: list[list[float]], others: dict[str, list[float]]) -> Region:
    """The blends of some real mixes."""
    shares = {f"X{index + 1}": [0, 1, SHARE_STEP] for index in range(len(parts))}
    if taken := [name for name in [*parts, *others] if match_name(name, shares)]:
        raise refusal("--parts", f"{taken[0]} is the name of a pseudo component. Use another.")
    return Region(shares | others, parts, 1, vertices)


def blend(parts: list[str], total: float, limits: dict[str, list[float]], stepped: Iterable[str]) -> Region:
    """Parts with a fixed total. Those that are not `stepped` take the finest step, to make it up."""
    low, high, step = np.array([limits.get(name, [0, total, math.inf]) for name in parts]).T
    if low.min() < 0 or total <= 0:
        raise refusal("--vary", "the parts of a mixture, and their total, cannot be negative.")
    for word, gap, ends in (("lower", low.sum() - total, low), ("upper", total - high.sum(), high)):
        if gap > -1e-9 * total:
            raise refusal(
                "--vary",
                f"the {word} limits of {listing(parts)} add up to {ends.sum():g}, which leaves no room in a "
                f"total of {total:g}. Widen them by more than {abs(round(gap, 9)):g} in all, or give another "
                "total as "
                f'--where "{" + ".join(map(quoted, parts))} == {(low + high).sum() / 2:g}".',
            )
    finest = min(step.min(), usual_step(total - low.sum()), 0.1 ** decimals_of(np.array(total)))
    step = np.where([bool(match_name(name, stepped)) for name in parts], step, finest)
    # Each part's limits, as far as those of the others let it reach them.
    rise = np.ceil((total - high.sum() + high - low) / step - 1e-6).clip(0)
    reach = np.floor(np.minimum(high - low, total - low.sum()) / step + 1e-6)
    own = np.array([low + rise * step, low + reach * step, step]).T.round(12).tolist()
    others = {name: ends for name, ends in limits.items() if name not in parts}
    return Region(dict(zip(parts, own, strict=True)) | others, parts, total)


def conditions(texts: Iterable[str], known: list[str]) -> list[Node]:
    """Each part of each condition, with its names spelt as the settings are."""
    found: list[Node] = []
    for text in filter(str.strip, texts):
        try:
            names = [name for kind in columns_in(text) for name in kind]
        except InputError as error:
            raise refusal("--where", str(error)) from None
        for name in names:
            if not match_name(name, known) or name in columns_in(text)[1]:
                raise refusal("--where", f"'{name}' is no number that is varied. {suggestion(name, known)}")
        found += conjuncts(parse(substituted(text, {n: quoted(match_name(n, known) or n) for n in names})))
    return found


def with_conditions(region: Region, where: list[Node]) -> Region:
    if not len(region.inner):
        raise refusal("--vary", "no mix within the limits can be made up of these steps. Use finer ones.")
    for condition in where:
        text, columns = written(condition), region.columns(region.sample)
        if not np.isin(np.nan_to_num(values_of(text, columns)), (0, 1)).all():
            raise refusal("--where", f"'{text}' is no condition. Write a limit, as in water / cement <= 0.6.")
        narrower = replace(region, where=[*region.where, text])
        has_room = len(narrower.inner) and np.ptp(narrower.inner, axis=0).all()
        if not has_room or getattr(condition, "operation", "") == "==":
            raise refusal(
                "--where", f"{text} leaves no room within the other limits. {_eased(condition, region)}"
            )
        region = narrower
    return region


def _eased(condition: Node, region: Region) -> str:
    if not isinstance(condition, Apply) or condition.operation not in ("<", "<=", ">", ">="):
        return "Give it a range, with <= and >=. Only the sum of a mixture's parts can be fixed."
    (left, right), sign = condition.operands, condition.operation
    if isinstance(left, float):
        left, right, sign = right, left, sign.translate(str.maketrans("<>", "><"))
    text = written(left if isinstance(right, float) else Apply("-", (left, right)))
    values = values_of(text, region.columns(region.inner))
    if not len(values := values[np.isfinite(values)]) or not np.ptp(values):
        return "Leave it out."
    step = usual_step(float(np.ptp(values)))
    low, high, eased = np.round(np.quantile(values, [0, 1, 0.1 if "<" in sign else 0.9]) / step) * step
    return (
        f"There it runs from about {low:g} to {high:g}, and {text} {sign} {eased:g} would leave a tenth of "
        "the room."
    )


def _summed(node: Node) -> list[str]:
    """The names in a + b + c. None in any other expression."""
    if isinstance(node, Apply) and node.operation == "+":
        each = [_summed(operand) for operand in node.operands]
        return [name for own in each for name in own] if all(each) else []
    return [node.name] if isinstance(node, Name) else []


def _vertices(texts: Sequence[str], parts: list[str]) -> list[list[float]]:
    vertices, q = [numbers(text.split(":"), "--vertex") for text in texts], len(parts)
    for text, vertex in zip(texts, vertices, strict=True):
        if len(vertex) != q or min(vertex) < 0:
            raise refusal("--vertex", f"'{text}' is not {q} amounts, of {':'.join(parts)}. Correct it.")
    if gap := len(vertices) - q:
        cure = f"{'Take away' if gap > 0 else 'Add'} {counted(abs(gap), 'vertex', 'vertices')}"
        raise refusal("--vertex", f"{q} parts need {q} vertices. {cure}.")
    if len(dependent := dependent_columns(np.array(vertices).T)):
        changes = [
            f"vertex {index + 1} as {':'.join(f'{amount:g}' for amount in own)}"
            for index, own in enumerate(_independent(np.array(vertices)).tolist())
            if own != vertices[index]
        ]
        raise refusal(
            "--vertex",
            f"of vertices {listing(list(dependent + 1))}, one is a blend or a multiple of the others, as "
            "when two parts always keep one proportion, so no model could tell them apart. It would work "
            f"with {listing(changes)}.",
        )
    return vertices


def _independent(vertices: Floats) -> Floats:
    """With the fewest amounts raised by a tenth. A part that is the same in all stays so if it can."""

    def merit(option: Floats) -> tuple[int, int, float]:
        singular = np.linalg.svd(option / np.where(option.any(0), option.max(0), 1), compute_uv=False)
        kept = singular[singular > 1e-4]
        return len(kept), int(np.sum(np.ptp(option, axis=0) == 0)), round(kept[-1], 9)

    for _ in vertices:
        if len(dependent_columns(vertices.T)):
            raised = 0.1 * np.where(vertices > 0, vertices, vertices.max(0) + ~vertices.any(0))
            singles = np.eye(vertices.size).reshape(-1, *vertices.shape)
            vertices = max(((vertices + raised * own).round(6) for own in singles), key=merit)
    return vertices
