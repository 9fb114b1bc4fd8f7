import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from typer import Option, Typer

from liame.cli.options import (
    Device,
    InputOptions,
    LanguageModelOptions,
    Pipelines,
    Seed,
    choices,
    flattened,
    panel,
)
from liame.discourse.syntax import choose_pipelines
from liame.errors import LiameError, require_extra
from liame.stories.settings import PRESETS, Criterion, Manipulation, Preset, Settings

log = logging.getLogger(__name__)

app = Typer(
    no_args_is_help=True,
    help="Build an adversarial corpus from coherent stories. Each stage runs the earlier ones "
    "that are not finished.",
)

_STAGES = {
    "build": "Run every stage.",
    "plots": "Reduce each story to its events.",
    "manipulate": "Make altered plots.",
    "train": "Fine-tune the generator on held-out stories.",
    "write": "Tell the intact and the altered plots as stories.",
    "filter": "Keep the negatives that look most coherent.",
    "translate": "Translate the kept texts into Portuguese.",
    "export": "Annotate the texts, and write the splits and the card.",
}
_KINDS = ", ".join(get_args(Manipulation))

_plot, _write, _filter, _end = map(panel, ("Plots", "Writing", "Filter", "Corpus"))


@dataclass(frozen=True)
class StageOptions:
    """None leaves a setting as the preset has it."""

    extractor: Annotated[Literal["syntax", "llm"] | None, _plot("What finds the events.")] = None
    token_budget: Annotated[int | None, _plot("Of a story, in one prompt.", min=16)] = None
    manipulations: Annotated[list[str] | None, _plot(f"Any of: {_KINDS}.")] = None
    candidates: Annotated[int | None, _plot("Altered plots a story.", min=1, max=100)] = None
    event_model: Annotated[str | None, _plot("A COMET or instruction model, or 'llm'.")] = None
    generator: Annotated[str | None, _write("A seq2seq model or folder, or 'llm'.")] = None
    hold_out: Annotated[float | None, _write("The share that trains it.", min=0, max=0.9)] = None
    epochs: Annotated[float | None, _write("Of its training.", min=0.01, max=1000)] = None
    rate: Annotated[float | None, _write("Its learning rate.", min=1e-9, max=1)] = None
    train_batch_size: Annotated[int | None, _write("Stories a step.", min=1)] = None
    top_k: Annotated[int | None, _write("Tokens that the search weighs.", min=1, max=50)] = None
    penalty: Annotated[float | None, _write("On likeness to earlier tokens.", min=0, max=1)] = None
    floor: Annotated[float | None, _write("The least probability tried.", min=0, max=1)] = None
    encoder: Annotated[str | None, _filter("A model or folder.")] = None
    negatives: Annotated[int | None, _filter("Kept for each story.", min=1)] = None
    rounds: Annotated[int | None, _filter("0 keeps random negatives.", min=0)] = None
    filter_steps: Annotated[int | None, _filter("Of fine-tuning a round. 0 freezes.", min=0)] = None
    criterion: Annotated[Criterion | None, _filter("What a round may not worsen.")] = None
    translate: Annotated[Literal["pt"] | None, _end("Translate the final corpus.")] = None
    translator: Annotated[str | None, _end("A seq2seq model, or 'llm'.")] = None
    annotate: Annotated[bool, _end("Add RST trees and POS tags.")] = True
    spacy_model: Pipelines = None
    seed: Seed = 0
    device: Device = "auto"

    def settings(self, preset: Settings, model: LanguageModelOptions) -> Settings:
        given: dict[str, Any] = asdict(self) | asdict(model)
        kinds = choices(self.manipulations, Manipulation, "--manipulations")
        given["manipulations"] = tuple(kinds) or None
        given["pipelines"] = choose_pipelines(self.spacy_model, preset.pipelines)
        if model.llm and self.extractor is None:
            given["extractor"] = "llm"
        chosen = {name: given[name] for name in asdict(preset) if given.get(name) is not None}
        settings = replace(preset, **chosen)
        if settings.negatives > settings.candidates:
            raise LiameError("--negatives are chosen among --candidates. Raise the second.")
        if settings.endpoint and not model.llm:
            raise LiameError("--endpoint needs the name of its model. Add --llm.")
        return settings


def _command(stage: str) -> Callable[..., None]:
    def run(
        source: InputOptions,
        model: LanguageModelOptions,
        options: StageOptions,
        out: Annotated[Path, Option("--out", "-o", help="The build's folder.")],
        preset: Annotated[Preset, Option(help="Settings to start from.")] = "default",
        antonyms: Annotated[list[Path] | None, _plot("Your own lists of opposites.")] = None,
        train_on: Annotated[list[Path] | None, _write("Other stories to train it on.")] = None,
    ) -> None:
        require_extra("stories", "liame stories")
        settings, inputs = options.settings(PRESETS[preset], model), source.open()
        teaching = replace(source, paths=train_on, text=None).open() if train_on else None
        for path in (*(source.paths or ()), *(train_on or ())):
            read, written = path.resolve(), out.resolve()
            if read.is_relative_to(written) or written.is_relative_to(read):
                raise LiameError(f"{out} and the input {path} overlap. Name another --out.")

        from liame.corruption.antonyms import read_antonyms
        from liame.stories.build import Build
        from liame.stories.card import LOW_QUALITY
        from liame.stories.workspace import Workspace

        own = [each for path in antonyms or () for each in read_antonyms(path)]
        with Workspace.open(out) as workspace:
            build = Build(workspace, settings, inputs, teaching or (), own)
            if stage not in ("build", "export"):
                getattr(build, stage)
                return
            notes = [LOW_QUALITY] * (preset == "quick")
            build.check()
            build.export(notes)
        log.info(" ".join([f"The corpus is in {out}. See card.html there.", *notes]))

    return flattened(run)


for name, purpose in _STAGES.items():
    app.command(name, help=purpose)(_command(name))
