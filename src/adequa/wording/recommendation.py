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
    logged: list[str],
    untracked: list[str],
) -> str:
    sentences = []
    if tried > 1:
        sentences.append(
            f"Trying {tried} different models gives noise {tried} chances, so a candidate qualifies only "
            f"if the p of its F, before any term is chosen, is below α/{tried}"
            + (f" = {short(alpha / tried, 3)}" if alpha else "")
            + (f"; {primary}, declared as primary, needs only α." if primary else ".")
        )
        if tried < candidates:
            sentences.append("A pruned model, or the same model in another form, does not count again.")
    if by_level := [name for name in barred if name not in untracked]:
        sentences.append(f"That rules out {listing(by_level)}.")
    if flat := [name for name in barred if name in untracked]:
        sentences.append(
            f"The results were not shown to rise with the values of {listing(flat)}, which rules that out."
        )
    if recommended is None:
        sentences.append("No candidate qualifies, so none is recommended.")
    elif candidates == 1:
        sentences.append(f"The only candidate, {recommended}, qualifies.")
    elif rivals == 1:
        sentences.append(f"Of the candidates that qualify, the model “{recommended}” has the best verdict.")
    else:
        measure = "error on the control mixes" if by_controls else "cross-validated error"
        sentences.append(
            f"Of the {counted(rivals, 'qualifying candidate')} with the best verdict, “{recommended}” is "
            f"the simplest within 2% of the lowest {measure}."
        )
    if logged and rivals > 1:
        sentences.append(
            f"A polynomial in {listing(logged)} itself can be far off between the values tested, so its "
            "error counts a fifth more than that of a model in the logarithm."
        )
    if by_controls and rivals > 1:
        sentences.append("The control mixes took part in the choice, so their error is a little optimistic.")
    return " ".join(sentences)


SENTENCES = {"selection": _explanation}
