"""Train a scorer from a recipe: fit, quantise, calibrate, and write its card."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from liame.concurrency import available_cores
from liame.errors import LiameError
from liame.reports.findings import Table
from liame.runtime import load_runtime
from liame.runtime.folder import Description, ModelFolder
from liame.runtime.hardware import choose_device
from liame.scoring.calibration import Calibration
from liame.scoring.result import COHERENT_FROM
from liame.training.cards import write_card
from liame.training.run_folder import RunFolder
from liame.training.scorer.calibrate import LENGTH_BANDS, calibrate
from liame.training.scorer.corpus import Passage, load_passages
from liame.training.scorer.fit import fit
from liame.training.scorer.recipe import Recipe
from liame.training.scorer.trials import Trial, run_trials

log = logging.getLogger(__name__)

_SHAPE = {"full_layers": 9, "lora_rank": 16, "lora_alpha": 32}
_SUMMARY = (
    "Scores how well each sentence of a Portuguese or English text follows the one before. "
    "It learnt from sentence pairs alone: true neighbours against pairs out of order, from two "
    "texts, or repeated. It does not judge truth, grammar or merit."
)
_NOTICE = (
    "liame's MIT licence covers its code, not these weights. They adapt an encoder under "
    "Apache-2.0, and were trained on texts under the terms above. Check those terms for your use."
)


def train_scorer(data: Path, recipe: Recipe, run: RunFolder, device: str) -> None:
    for name in (*recipe.reserved, *(source.name for source in recipe.sources)):
        if not (data / f"{name}.jsonl.gz").is_file():
            raise LiameError(f"{data} has no {name}.jsonl.gz. Name the folder of the corpora.")
    hardware = choose_device(device)
    run.start({"task": "scorer", **asdict(recipe)})
    description = Description(task="scorer", weights="lora", runtime="onnx", settings=_SHAPE)
    model = ModelFolder(run.path, description)
    log.info("Reading the corpora.")
    passages = load_passages(data, recipe, "train")
    weights = fit(recipe, passages, description, hardware, run.path)
    model.save_weights({name: values.float().cpu().numpy() for name, values in weights.items()})

    log.info("Calibrating the quantised model on validation texts.")
    runtime = load_runtime(model, threads=available_cores())
    trials = run_trials(recipe, load_passages(data, recipe, "validation"), runtime)
    calibration = calibrate(trials)
    replace(description, settings={**_SHAPE, "calibration": asdict(calibration)}).save(run.path)
    reserved = ", ".join(recipe.reserved) or "none"
    stages = ", then ".join(
        f"{s.steps:,} steps at a rate of {s.learning_rate}" for s in recipe.stages
    )
    training = (
        f"{stages}; {recipe.groups_per_step} groups of pairs a step; seed {recipe.seed}. Texts "
        f"that share a sentence with a held-out split or these corpora were dropped: {reserved}."
    )
    sections: dict[str, str | Sequence[Table]] = {
        "Training": training,
        "Data": [_sources(recipe, passages)],
        "Calibration": [_calibration_table(trials, calibration)],
        "Notice": _NOTICE,
    }
    write_card(model, _SUMMARY, sections)


def _sources(recipe: Recipe, passages: dict[str, list[Passage]]) -> Table:
    total = sum(source.share for source in recipe.sources)
    rows = [
        {
            "corpus": source.name,
            "genre": source.genre,
            "texts": len(passages[source.name]),
            "share of training": f"{source.share / total:.0%}",
            "terms": source.terms,
        }
        for source in recipe.sources
    ]
    return Table("sources", "The training split of each corpus.", rows)


def _calibration_table(trials: Sequence[Trial], calibration: Calibration) -> Table:
    rows = []
    for lang in sorted({trial.lang for trial in trials}):
        for low, high in LENGTH_BANDS:
            band = [t for t in trials if t.lang == lang and low <= t.size <= high]
            if band:
                scores = np.array(
                    [list(map(calibration.score, (t.sound, t.shuffled))) for t in band]
                )
                sound, shuffled = (scores < COHERENT_FROM).mean(axis=0)
                rows.append(
                    {
                        "language": lang,
                        "sentences": f"{low} to {high}",
                        "texts": len(band),
                        "sound called incoherent": f"{sound:.0%}",
                        "shuffled called incoherent": f"{shuffled:.0%}",
                        "sound above shuffled": f"{np.mean(scores[:, 0] > scores[:, 1]):.0%}",
                    }
                )
    title = "On the validation texts that the thresholds were fitted to, so not a test."
    return Table("calibration", title, rows)
