"""Picks the recommended model, allowing for the number of models that were tried."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from adequa.records.findings import Finding
from adequa.records.results import BEST_FIRST, Model, Selection
from adequa.study.schema import Study

NEAR_TIE = 1.02  # within this factor of the lowest error, the simpler model wins
# Cross-validation sees only the ages that were tested, where a polynomial agrees with a logarithm.
RAW_HANDICAP = 1.2


@dataclass(frozen=True)
class Span:
    """Equal for candidates that are one model in two spellings."""

    transform: str | None
    signature: tuple[float, ...]

    def same_as(self, other: "Span") -> bool:
        pairs = zip(self.signature, other.signature, strict=True)
        return self.transform == other.transform and all(
            math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-9) for pair in pairs
        )


@dataclass(frozen=True)
class Candidate:
    model: Model
    span: Span | None = None
    span_before_pruning: Span | None = None


def recommend(
    candidates: dict[str, Candidate], study: Study, not_tried: dict[str, Finding]
) -> tuple[dict[str, Model], str | None, Selection]:
    """The models with their standing, the recommended one if any, and why."""
    tried = _distinct_models(candidates)
    models = {
        name: replace(
            each.model,
            qualifies=_qualifies(each.model, 1 if name == study.primary else tried),
            same_as=_twin(name, candidates),
        )
        for name, each in candidates.items()
    }
    qualifying = {name: model for name, model in models.items() if model.qualifies}
    pool = _best_class({name: m for name, m in qualifying.items() if not m.spec.column} or qualifying)
    recommended, by_controls = _best(pool) if pool else (None, False)
    fitted = {name: model for name, model in models.items() if model.verdict != "not_estimable"}
    fallback = _best(_best_class(fitted))[0] if fitted else None
    lead = study.primary if study.primary in fitted else recommended or fallback
    selection = Selection(
        models_tried=tried,
        ranked_by="control_rmse" if by_controls else "cv_rmse",
        lead=lead,
        in_full=[
            name for name in dict.fromkeys([lead, recommended, *study.detail]) if name and name in fitted
        ],
        explanation=Finding(
            "selection",
            candidates=len(models),
            tried=tried,
            alpha=study.alpha if isinstance(study.alpha, float) else None,
            primary=study.primary,
            barred=[name for name, m in models.items() if m.verdict in BEST_FIRST[:2] and not m.qualifies],
            rivals=len(pool),
            recommended=recommended,
            by_controls=by_controls,
            logged=sorted({column for model in pool.values() for column in model.spec.log or []}),
            untracked=[
                name for name, m in models.items() if m.about_zero and m.tests["tracking"].reject is False
            ],
        ),
        not_tried=not_tried,
    )
    return models, recommended, selection


def selection_p(model: Model) -> float | None:
    """The p of the model's F before any pruning, which is the one that selection has not flattered."""
    own = model.tests["overall_f"].p if model.tests else None
    return model.pruning.unpruned_f.p if model.pruning and model.pruning.unpruned_f.p is not None else own


def _distinct_models(candidates: dict[str, Candidate]) -> int:
    spans: list[Span] = []
    for each in candidates.values():
        span = each.span_before_pruning
        if span and selection_p(each.model) is not None and not any(map(span.same_as, spans)):
            spans.append(span)
    return len(spans)


def _qualifies(model: Model, tried: int) -> bool:
    p = selection_p(model)
    if model.about_zero and p is not None and not model.tests["tracking"].reject:
        return False
    return model.verdict in ("forecast", "decision") and (p is None or p < (model.alpha or 0) / tried)


def lacks_a_logarithm(model: Model, logged: Collection[str]) -> bool:
    """Whether it is a polynomial in a column that another candidate takes the logarithm of."""
    if model.formula is None or model.spec.definition.kind not in ("polynomial", "mixture"):
        return False
    return any(name in logged and name not in (model.spec.log or []) for name in model.formula.columns)


def _twin(name: str, candidates: dict[str, Candidate]) -> str | None:
    own = candidates[name]
    # All saturated models span the same on the data, yet predict differently between its points.
    if own.span is None or not own.model.df_residual:
        return None
    first = next(other for other, each in candidates.items() if each.span and each.span.same_as(own.span))
    return None if first == name else first


def _best_class(models: dict[str, Model]) -> dict[str, Model]:
    best = min((model.verdict for model in models.values()), key=BEST_FIRST.index, default=None)
    return {name: model for name, model in models.items() if model.verdict == best}


def _best(pool: dict[str, Model]) -> tuple[str, bool]:
    by_controls = any(model.cv_rmse is None and model.control for model in pool.values())
    found = {name: m.control.rmse if by_controls and m.control else m.cv_rmse for name, m in pool.items()}
    errors = {name: math.inf if error is None else error for name, error in found.items()}
    logged = {column for model in pool.values() for column in model.spec.log or []}
    errors = {
        name: error * (RAW_HANDICAP if lacks_a_logarithm(pool[name], logged) else 1)
        for name, error in errors.items()
    }
    near = [name for name in pool if errors[name] <= NEAR_TIE * min(errors.values())]
    most_df = max(pool[name].df_residual or 0 for name in near)
    simplest = [name for name in near if pool[name].df_residual == most_df]
    lowest = min(errors[name] for name in simplest)
    return next(name for name in simplest if errors[name] <= lowest * (1 + 1e-7)), by_controls
