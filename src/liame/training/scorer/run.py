"""Train the two scorers from a recipe: fit, calibrate, and write their cards."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from liame.concurrency import available_cores
from liame.encoders.hardware import choose_device
from liame.encoders.layers import Floats
from liame.errors import LiameError
from liame.files import read_description
from liame.modelstore.folder import FAST, Description, ModelFolder
from liame.scoring.contextual.networks import Networks
from liame.training.run_folder import FORMAT_VERSION, RUN_FILE, RunFolder
from liame.training.scorer.calibration_set import (
    Case,
    Judged,
    calibration_cases,
    read_cases,
    reordered_cases,
)
from liame.training.scorer.card import write_scorer_card
from liame.training.scorer.corpus import load_corpora
from liame.training.scorer.fit_decision import fit_decision
from liame.training.scorer.fit_reader import fit_reader
from liame.training.scorer.fit_text_network import fit_text_network
from liame.training.scorer.recipe import Recipe, SentenceEncoder

log = logging.getLogger(__name__)


def train_scorer(data: Path, recipe: Recipe, run: RunFolder, device: str) -> None:
    """The run's folder becomes the default kind of scorer, and `fast` within it the fast kind."""
    for name in (*recipe.reserved, *(source.name for source in recipe.sources)):
        if not (file := recipe.file(data, name)).is_file():
            raise LiameError(f"{file} is missing. Name the folder of the corpora.")
    hardware = choose_device(device)
    start_run(run, recipe)
    log.info("Reading the corpora.")
    training, validation = load_corpora(data, recipe, "train", "validation")
    log.info("Training the close reader.")
    reader = fit_reader(recipe, training, hardware, run.path)
    cases = list(calibration_cases(validation, recipe.calibration_texts, recipe.seed))
    teacher = None
    for folder, encoder, weights, shuffles in (
        (run.path, recipe.sentence_encoder, reader, 1),
        (run.path / FAST, recipe.fast_encoder, {}, 3),
    ):
        log.info("Training the text network of %s.", folder)
        weights = weights | fit_text_network(recipe, training, encoder, folder)
        log.info("Calibrating it, quantised, on validation texts.")
        description = describe(recipe, encoder, weights)
        own = [*cases, *reordered_cases(validation, recipe.seed, shuffles)]
        model, teacher = calibrate(folder, description, weights, own, recipe, teacher)
        write_scorer_card(model, recipe, training, teacher)


def start_run(run: RunFolder, recipe: Recipe) -> None:
    file = run.path / RUN_FILE
    if run.resume and file.exists() and "groups_per_step" in read_description(file, FORMAT_VERSION):
        raise LiameError(
            f"{run.path} trains the pairwise scorer of liame 0.1. If it finished, it scores as it "
            "is. If not, finish it with that release, or name a new folder."
        )
    run.start({"task": "scorer", **asdict(replace(recipe, folder=""))})


def describe(
    recipe: Recipe, encoder: SentenceEncoder, weights: Mapping[str, Floats]
) -> Description:
    has_reader = any(name.startswith("adapter.") for name in weights)
    reader = {"reader": asdict(recipe.reader) | {"layers": len(recipe.ranks)}} if has_reader else {}
    return Description(
        task="scorer",
        architecture="contextual",
        backbone=encoder.name,
        revision=encoder.revision,
        weights="lora" if has_reader else "heads",
        runtime="onnx",
        settings={"pooling": encoder.pooling, **reader},
    )


def calibrate(
    folder: Path,
    description: Description,
    weights: Mapping[str, Floats],
    cases: list[Case],
    recipe: Recipe,
    teacher: Judged | None,
) -> tuple[ModelFolder, Judged]:
    """Fit a decision layer to the networks in `weights`, and save the whole as a model."""
    # Rounded as they will be stored, so that the model calibrated is the one that ships.
    stored = {name: each.astype(np.float16).astype(np.float32) for name, each in weights.items()}
    networks = Networks(description, stored, threads=available_cores(), device="cpu")
    readings = read_cases(cases, networks)
    layers, thresholds, judged = fit_decision(readings, recipe.decision_steps, recipe.seed, teacher)

    settings = {**description.settings, "thresholds": asdict(thresholds)}
    model = ModelFolder(folder, replace(description, settings=settings))
    model.save_weights(stored | layers.export("decision."))
    model.description.save(folder)
    return model, judged
