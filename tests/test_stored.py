"""What format version 1 stored still opens. `stored/scorer-1` is the scorer that 0.1.0 shipped."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import torch

import liame
from liame.training.loop import optimise
from liame.training.run_folder import RunFolder
from liame.training.scorer.recipe import Recipe, Source, Stage
from samples import BROKEN, PT, RIVER

SCORER = Path(__file__).parent / "stored" / "scorer-1"


def test_a_version_1_scorer_gives_the_results_that_it_gave():
    results = list(liame.Scorer(SCORER).score_many([PT, BROKEN, f"{PT} {RIVER[0]}"]))
    assert [each.score for each in results] == pytest.approx([0.598, 0.532, 0.420], abs=0.03)
    assert [[(b.sentence, b.kind, b.related) for b in each.breaks] for each in results] == [
        [],
        [(2, "transition", 1)],
        [(4, "repetition", 0)],
    ]


def test_a_version_1_run_resumes_with_its_own_recipe_alone(tmp_path):
    stored = json.loads(Path(shutil.copy(SCORER / "run.json", tmp_path)).read_bytes())
    sources, stages = (
        [Source(**s) for s in stored["sources"]],
        [Stage(**s) for s in stored["stages"]],
    )
    recipe = Recipe(sources, stages, reserved=stored["reserved"])
    run = RunFolder(tmp_path, resume=True)
    with pytest.raises(liame.LiameError, match="'stages' changed"):
        run.start({"task": "scorer", **asdict(replace(recipe, stages=stages[:1]))})
    run.start({"task": "scorer", **asdict(recipe)})


def test_a_checkpoint_from_before_the_last_head_resumes(tmp_path):
    def train(heads, steps):
        network = torch.nn.ModuleList(torch.nn.Linear(1, 1) for _ in range(heads))
        optimiser = torch.optim.AdamW(network.parameters())

        def loss_at(step):
            return sum(head(torch.ones(1)).sum() for head in network)

        optimise(network, optimiser, loss_at, steps=steps, checkpoint=tmp_path / "checkpoint.pt")
        return [int(optimiser.state[head.bias]["step"]) for head in network]

    train(heads=1, steps=2)
    assert train(heads=2, steps=3) == [3, 1]
