"""What captions and notes say of the specimens' shape and size."""

import re

from adequa.headings.meaning import meaning_of

UNIT = r'(?:mm|cm|inch(?:es)?|in(?= ?[x×*.,)]|$| cyl| cub)|")'
FIGURE = r"\d+(?:\.\d+)?"
SIZE = re.compile(rf"(?i)((?:{FIGURE} ?{UNIT}?(?: ?dia\w*\.?)? ?[x×*] ?){{0,2}}{FIGURE}) ?({UNIT})(?!\w)")
MILLIMETRES = {"m": 1, "c": 10, "i": 25.4, '"': 25.4}  # by a unit's first letter
SPAN = re.compile(r"(?i)(?:span|luz|vão|portée)\D{0,8}(\d+) ?mm|(\d+) ?mm span")
LOADING = {
    "beam": r"(?i)third[- ]point|(?:two|four|[24])[- ]point",
    "centre": r"(?i)cent(?:re|er|ral)[- ]point|(?:three|3)[- ]point",
}


def fitting_tests(said: list[str], kinds: list[str]) -> list[str]:
    """Those of these kinds that a stated size could be of, written as for `--load`."""
    span = SPAN.search(" | ".join(said))
    tests = []
    for sizes in _sizes(said):
        least, most = f"{min(sizes):g}", f"{max(sizes):g}"
        if least == most:
            tests.append(f"cube:{least}")
        elif len(sizes) == 2:
            tests += [f"cylinder:{least}", f"split:{least}x{most}"]
        elif span and sizes.count(min(sizes)) == 2:
            tests += [f"{kind}:{least}x{least}x{span[1] or span[2]}" for kind in LOADING]
    return [test for test in dict.fromkeys(tests) if test.partition(":")[0] in kinds]


def stated_test(said: list[str], kinds: list[str]) -> str | None:
    """Only where there is one size, and the shape or the loading is named."""
    text = " | ".join(said)
    shapes = {phrase.means for phrase in meaning_of(text).phrases} & {"cube", "cylinder"}
    named = [kind for kind, words in LOADING.items() if re.search(words, text)]
    named += ["cylinder", "split"] if shapes == {"cylinder"} else []
    named += ["cube"] if shapes == {"cube"} and _is_of_cubes(text) else []
    tests = fitting_tests(said, [kind for kind in kinds if kind in named])
    is_one_size = len({frozenset(sizes) for sizes in _sizes(said)}) == 1
    return tests[0] if is_one_size and len(tests) == 1 else None


def _sizes(said: list[str]) -> list[list[float]]:
    return [
        [MILLIMETRES[unit[0].lower()] * float(size) for size in re.findall(FIGURE, sizes)]
        for text in said
        for sizes, unit in SIZE.findall(SPAN.sub("", text))
    ]


def _is_of_cubes(text: str) -> bool:
    """Whether a size is theirs, unlike those of 'Cubes with 20 mm granite' and 'Cubes, slump 75 mm'."""
    parts = SIZE.split(next(filter(SIZE.search, re.split(r"[|,;]", text)), ""))
    before, after = (
        [phrase.means for phrase in meaning_of(part).phrases if phrase.means not in ("size", "dimension")]
        for part in (parts[0], parts[-1])
    )
    has_sides = len(parts) > 1 and len(re.findall(FIGURE, parts[1])) > 1
    return has_sides or after[:1] == ["cube"] or (before[-1:] == ["cube"] and not after)
