"""How sure a model is when it is right, and when it is wrong."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from liame.evaluation.plots import panels
from liame.evaluation.predictions import Prediction
from liame.reports.findings import Plot

_MOST_VIOLINS = 12


def confidence_plots(systems: Mapping[str, Sequence[Prediction]], trait: str) -> list[Plot]:
    def by_length(axes: Any, name: str) -> None:
        for outcome, colour, answers in _outcomes(systems[name]):
            words, confidence = [each.words for each, _ in answers], [sure for _, sure in answers]
            style = {"s": 7, "alpha": 0.5, "linewidths": 0, "rasterized": True}
            axes.scatter(words, confidence, color=colour, label=outcome, **style)
        axes.set(xlabel="words", ylabel="confidence")
        axes.legend(markerscale=2)

    def violins(axes: Any, name: str) -> None:
        values = sorted({_value(each, trait) for each in systems[name]})[:_MOST_VIOLINS]
        for side, (outcome, colour, answers) in zip(
            ("low", "high"), _outcomes(systems[name]), strict=True
        ):
            axes.plot([], color=colour, label=outcome)
            for position, value in enumerate(values):
                if sure := [sure for each, sure in answers if _value(each, trait) == value]:
                    style = {"side": side, "showmedians": True, "showextrema": False}
                    axes.violinplot(
                        [sure], [position], facecolor=(colour, 0.5), linecolor=colour, **style
                    )
        axes.set_xticks(range(len(values)), values, rotation=30 * (len(values) > 3))
        axes.set(ylabel="confidence")
        axes.legend()

    return [
        panels("Confidence by length", list(systems), by_length),
        panels(f"Confidence by {trait}", list(systems), violins),
    ]


def _outcomes(
    predictions: Sequence[Prediction],
) -> Iterator[tuple[str, str, list[tuple[Prediction, float]]]]:
    scored = [(each, each.probabilities) for each in predictions if each.probabilities]
    for outcome, colour, is_right in (("right", "C0", True), ("wrong", "C1", False)):
        yield (
            outcome,
            colour,
            [(e, max(p)) for e, p in scored if (np.argmax(p) == e.label) == is_right],
        )


def _value(prediction: Prediction, trait: str) -> str:
    value = prediction.traits.get(trait, "all")
    return f"{len(value)} {trait}" if isinstance(value, list) else str(value)
