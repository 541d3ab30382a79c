"""How the recommended model was chosen."""

from adequa.errors import counted, listing
from adequa.formatting import short


def _explanation(
    candidates: int,
    tried: int,
    alpha: float | None,
    primary: str | None,
    barred: list[str],
    rivals: int,
    recommended: str | None,
    by_controls: bool,
) -> str:
    sentences = []
    if tried > 1:
        sentences.append(
            f"Trying {tried} different models gives noise {tried} chances, so a candidate qualifies only "
            f"if the p of its F, before any pruning, is below α/{tried}"
            + (f" = {short(alpha / tried, 3)}" if alpha else "")
            + (f"; {primary}, declared as primary, needs only α." if primary else ".")
        )
    if barred:
        sentences.append(f"That rules out {listing(barred)}.")
    if recommended is None:
        sentences.append("No candidate qualifies, so none is recommended.")
    elif candidates == 1:
        sentences.append(f"The only candidate, {recommended}, qualifies.")
    elif rivals == 1:
        sentences.append(f"The best verdict among the qualifying candidates is that of {recommended}.")
    else:
        measure = "error on the control mixes" if by_controls else "cross-validated error"
        sentences.append(
            f"Of the {counted(rivals, 'qualifying candidate')} with the best verdict, {recommended} is "
            f"the simplest within 2% of the lowest {measure}."
        )
    if by_controls and rivals > 1:
        sentences.append("The control mixes took part in the choice, so their error is a little optimistic.")
    return " ".join(sentences)


SENTENCES = {"selection": _explanation}
