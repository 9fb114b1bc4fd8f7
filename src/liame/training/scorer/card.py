"""A scorer's card, written from its run."""

from collections.abc import Sequence

import numpy as np

from liame.evaluation.splits import members_of
from liame.modelstore.folder import ModelFolder
from liame.reports.findings import Table
from liame.scoring.odds import sigmoid
from liame.training.cards import write_card
from liame.training.scorer.calibration_set import Judged
from liame.training.scorer.corpus import Corpus
from liame.training.scorer.recipe import Recipe

_LENGTH_BANDS = ((1, 3), (4, 7), (8, 15), (16, 100))
_PROBABILITY_BANDS = ((0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01))
_SUMMARY = (
    "Judges whether a Portuguese or English text holds together, where it breaks, and whether it "
    "answers its context. It does not judge truth, grammar or merit."
)
_NOTICE = (
    "liame's MIT licence covers its code, not these weights. They were trained on texts under the "
    "terms above, and work with the pretrained models named above, which have terms of their own "
    "and training data of their own. Check those for your use."
)


def write_scorer_card(
    model: ModelFolder, recipe: Recipe, training: list[Corpus], judged: Judged
) -> None:
    steps = f"The text network: {recipe.text_network_steps:,} steps on running text."
    if "reader" in model.description.settings:
        stages = ", then ".join(
            f"{s.steps:,} at a rate of {s.learning_rate}" for s in recipe.stages
        )
        steps += (
            f" The close reader adapts `{recipe.reader.name}` at revision "
            f"`{recipe.reader.revision}`, in these steps: {stages}."
        )
    else:
        training = [corpus for corpus in training if corpus.passages or not corpus.rows]
        steps += " Its decision layer learnt from the labels and from the default scorer's scores."
    steps += (
        f" Seed {recipe.seed}. Texts that share a sentence with a held-out split or with these "
        f"corpora were dropped: {', '.join(recipe.reserved) or 'none'}."
    )
    sections: dict[str, str | Sequence[Table]] = {
        "Training": steps,
        "Data": [_sources(training)],
        "Calibration": [_verdicts(judged), _probabilities(judged)],
        "Notice": _NOTICE,
    }
    write_card(model, _SUMMARY, sections)


def _sources(training: Sequence[Corpus]) -> Table:
    rows = [
        {
            "corpus": corpus.source.name.removeprefix("./"),
            "genre": corpus.source.genre,
            "form": corpus.source.form,
            "training texts": len(corpus.rows or corpus.passages),
            "terms": corpus.source.terms,
        }
        for corpus in training
    ]
    return Table("sources", "A source with no training texts served for calibration alone.", rows)


def _verdicts(judged: Judged) -> Table:
    def group(origin: str, lang: str, count: int) -> tuple[str, str, tuple[int, int]]:
        return origin, lang, next(band for band in _LENGTH_BANDS if min(count, 100) <= band[1])

    groups = [group(r.case.origin, r.case.trial.lang, len(r.faulty)) for r in judged.readings]
    is_sound = np.array([each.case.trial.kind == "sound" for each in judged.readings])
    rows = []
    for (origin, lang, (low, high)), members in sorted(members_of(groups).items()):
        flagged, sound = judged.incoherence[members] > 0, is_sound[members]
        if origin in ("written", "running") and sound.any() and not sound.all():
            rows.append(
                {
                    "texts": origin,
                    "language": lang,
                    "sentences": f"{low} to {high}",
                    "sound": int(sound.sum()),
                    "sound called incoherent": f"{flagged[sound].mean():.0%}",
                    "faulty called incoherent": f"{flagged[~sound].mean():.0%}",
                }
            )
    title = (
        "On validation texts, each judged by a layer fitted to other texts. "
        "They set the thresholds, so this is not a test."
    )
    return Table("verdicts", title, rows)


def _probabilities(judged: Judged) -> Table:
    chosen = [
        (np.logaddexp.reduce(faults, axis=1), reading.faulty)
        for reading, faults in zip(judged.readings, judged.faults, strict=True)
        if reading.case.is_labelled and "shuffle" not in reading.case.trial.kind
    ]
    logits, faulty = (np.concatenate(each) for each in zip(*chosen, strict=True))
    probabilities = sigmoid(logits)
    rows = [
        {
            "probability": f"{low} to {min(high, 1)}",
            "sentences": int(band.sum()),
            "at fault": f"{faulty[band].mean():.0%}",
        }
        for low, high in _PROBABILITY_BANDS
        if (band := (probabilities >= low) & (probabilities < high)).any()
    ]
    share = np.mean([any(own) for _, own in chosen])
    return Table(
        "probabilities", f"Among the same texts, shuffles apart; {share:.0%} have a fault.", rows
    )
