"""Gives one verdict to a model that several candidates write in different terms."""

from adequa.records.results import BEST_FIRST, Results


def standing_forms(results: Results) -> dict[str, str]:
    """For each candidate, the one whose verdict stands for it: itself, unless another form of it does better.

    Each form is judged by its own terms, so one may have an idle term where another has none. They predict
    alike, and the recommendation goes by the better form, so the reader is given that form's verdict.
    """
    models = results.models

    def rank(name: str) -> tuple[bool, int]:
        return not models[name].qualifies, BEST_FIRST.index(models[name].verdict)

    found: dict[str, str] = {}
    for forms in same_models(results):
        best = min(forms, key=lambda name: (rank(name), name != results.recommended))
        found |= {name: name if models[name].verdict == models[best].verdict else best for name in forms}
    return found


def same_models(results: Results) -> list[list[str]]:
    """The candidates, with those together that are one model."""
    groups: dict[object, list[str]] = {}
    for name, model in results.models.items():
        # A polynomial in an age and one in its logarithm can agree at every age tested, and differ between.
        logged = set(model.spec.log or []) & set(model.formula.columns if model.formula else [])
        groups.setdefault((model.same_as or name, frozenset(logged)), []).append(name)
    return list(groups.values())
