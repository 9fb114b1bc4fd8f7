import json
import shutil
from collections import Counter

import pytest

from fakes import FakeWriter
from liame.llm.chat import Reply
from liame.stories.adversarial import filtered, swapped
from liame.stories.choosers import Question, TunedChooser
from liame.stories.corpus import labelled, with_texts
from liame.stories.intake import take_in
from liame.stories.settings import Settings
from liame.stories.similarity import meteor
from liame.stories.workspace import Stage, Workspace
from liame.stories.writing import written
from liame.text.document import Document
from samples import EN, GERMAN, ROOT, read_jsonl, refusal, stories, write_jsonl

pytestmark = pytest.mark.usefixtures("spacy_pipelines")

STORIES = read_jsonl((ROOT / "docs" / "stories.jsonl").read_text("utf-8"))


def lines(path):
    return read_jsonl(path.read_text("utf-8"))


def test_the_quick_presets_own_models_tell_a_story(cli, tmp_path):
    texts = ("Tom bought a tent. A storm tore it open.", "Ana baked a cake. Her son ate it.")
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    command = "stories", "write", source, "--out", tmp_path / "out", "--preset", "quick"
    done = cli(*command, "--candidates", 2, "--negatives", 1)
    assert done.returncode == 0, done.stderr
    [story, *_] = lines(next(tmp_path.glob("out/stages/write-*/records.jsonl")))
    assert story["reconstruction"] in texts
    assert story["candidates"][0]["text"] not in texts


def test_a_build_makes_a_corpus_and_skips_finished_stages(cli, tmp_path, monkeypatch, tiny_encoder):
    monkeypatch.setattr("liame.stories.build.open_language_model", FakeWriter)
    bad = [
        {"id": "short", "text": "Hi."},
        {"id": "de", "text": GERMAN},
        STORIES[0] | {"id": "twin"},
    ]
    source, out = write_jsonl(tmp_path / "in.jsonl", STORIES[:6] + bad), tmp_path / "out"
    command = "stories", "build", source, "--out", out, "--preset", "quick"
    command += "--candidates", 4, "--negatives", 2, "--encoder", tiny_encoder("bert")
    done = cli(*command)
    assert done.returncode == 0, done.stderr
    assert "low quality" in done.stderr
    assert "low quality" in (out / "card.html").read_text("utf-8")

    splits = {name: lines(out / f"{name}.jsonl") for name in ("train", "validation", "test")}
    texts = [each for part in splits.values() for each in part]
    rejected = {each["id"] for each in lines(out / "rejects.jsonl")}
    kept = {each["group"] for each in texts}
    assert rejected >= {"short", "de", "twin"}
    assert len(kept) >= 3
    assert kept | rejected == {row["id"] for row in STORIES[:6] + bad}
    assert len({(each["group"], each["split"]) for each in texts}) == len(kept)
    assert set(Counter(each["group"] for each in texts if not each["label"]).values()) == {2}
    for each in texts:
        assert bool(each["manipulations"]) == bool(each["edits"]) == (each["label"] == 0)
        assert all(each["text"][e["start"] : e["end"]].strip() for e in each["edits"])
        assert "_VERB" in each["pos_mix"]
        assert "<N:" in each["rst_mix"]

    assert "working" not in cli(*command).stderr
    changed = cli(*command, "--criterion", "meteor").stderr
    assert ("Write: working" in changed, "Filter: working" in changed) == (False, True)


def test_a_generator_is_tuned_and_its_best_checkpoint_kept(cli, tmp_path):
    import transformers

    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained("google/flan-t5-small")
    shape = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = transformers.AutoConfig.for_model(
        "longt5", vocab_size=len(tokenizer), decoder_start_token_id=0, dropout_rate=0.0, **shape
    )
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in stories(24)])
    done = cli(
        *("stories", "train", source, "--out", tmp_path / "out", "--generator", tmp_path / "tiny"),
        *("--hold-out", 0.6, "--epochs", 20, "--rate", 0.03, "--train-batch-size", 2),
    )
    assert done.returncode == 0, done.stderr
    (stage,) = (tmp_path / "out" / "stages").glob("train-*")
    rates = [each["word error rate"] for each in lines(stage / "records.jsonl")]
    assert min(rates) < 0.7 < rates[0]
    summary = json.loads((stage / "stage.json").read_bytes())
    counts = [summary[f"{part} stories"] for part in ("training", "validation", "test")]
    assert (counts, summary["word error rate on test"] < 0.7) == ([10, 2, 2], True)
    assert transformers.AutoTokenizer.from_pretrained(stage / "model").tokenize("||") == ["||"]


def test_bad_settings_are_refused_before_any_work(cli, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", STORIES)
    build = "stories", "build", source, "--out", tmp_path / "out"
    assert "--preset quick" in refusal(cli(*build))
    assert "--llm" in refusal(cli(*build, "--generator", "llm"))
    assert "overlap" in refusal(cli(*build[:-1], tmp_path))
    assert not list((tmp_path / "out" / "stages").glob("plots*"))
    shutil.copytree(ROOT / "examples", tmp_path / "mine")
    assert "not a story build" in refusal(cli(*build[:-1], tmp_path / "mine"))


def test_a_killed_stage_resumes_after_its_last_part(tmp_path):
    seen = []

    def work(part):
        if 70 in part and len(seen) < 65 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            raise KeyboardInterrupt
        seen.extend(part)
        return [{"id": each} for each in part]

    def run():
        with Workspace.open(tmp_path / "out") as workspace:
            return workspace.stage("plots", {}, lambda stage: stage.in_parts(range(100), work))

    with pytest.raises(KeyboardInterrupt):
        run()
    assert [each["id"] for each in run().records] == seen == list(range(100))


def test_stories_are_split_by_group_after_the_generators_share():
    documents = [
        Document(text, str(n), fields={"group": n // 2}) for n, text in enumerate(stories(250))
    ]
    taken = take_in(documents, (), 0.2, seed=1)
    counts = {"generator": 50, "train": 140, "validation": 30, "test": 30}
    assert Counter(each["split"] for each in taken) == counts
    assert len({(each["group"], each["split"]) for each in taken}) == 125


def test_a_telling_that_mends_its_plot_is_no_negative():
    plot = ["Ana bought a kite", "She flew it"]
    altered = {"plot": [plot[0], "Ana sold a kite", plot[1]]}
    story = {"id": "1", "lang": "en", "sentences": ["Ana bought a kite.", "Then she flew it."]}
    tellings = [
        "Ana bought a kite. She flew it.",
        "Ana bought a kite and she flew it.",
        "ana bought a kite, she flew it",
        "Ana bought a kite. Ana sold a kite. She flew it.",
    ]
    story |= {"plot": plot, "candidates": [altered] * 3}
    (told,) = written([story], lambda plots: list(map(Reply, tellings)))
    assert [each["text"] for each in told["candidates"]] == tellings[3:]


def test_a_record_claims_only_the_edits_that_its_text_shows():
    plot = ["Ana bought a kite", "She flew it"]
    candidate = {
        "manipulations": ["contradiction", "repetition"],
        "plot": [plot[0], "Ana sold a kite", plot[1], plot[1]],
        "edits": [{"kind": "contradiction", "unit": 1}, {"kind": "repetition", "unit": 3}],
        "text": "Ana bought a kite. Ana sold a kite. She flew it.",
    }
    story = dict.fromkeys(("id", "group", "source", "split"), "1") | {"lang": "en", "plot": plot}
    story |= {"sentences": [f"{each}." for each in plot], "reconstruction": ". ".join(plot)}
    negative = labelled([with_texts(story | {"candidates": [candidate], "chosen": [0]})])[-1]
    assert negative["manipulations"] == ["contradiction"]
    assert negative["edits"] == [{"kind": "contradiction", "sentence": 1, "start": 19, "end": 35}]


def test_no_text_gets_both_labels():
    def story(id, origin):
        known = {"id": id, "group": id, "lang": "en", "source": None, "split": "train"}
        return known | {"texts": [{"name": origin, "origin": origin, "sentences": [EN]}]}

    dropped, kept = labelled([story("a", "manipulated"), story("b", "human")])
    assert (kept["label"], "b/human" in dropped["reason"]) == (1, True)


class ByShortness:
    def fit(self, questions, seed):
        self.trained_on = {question.plot for question in questions}
        assert {len(question.choices) for question in questions} == {3}

        def score(plot, texts):
            assert plot not in self.trained_on
            return [-len(text) for text in texts]

        return score


@pytest.mark.parametrize("criterion", ["sum", "median", "meteor"])
def test_the_filter_keeps_the_hardest_negatives_unless_its_criterion_worsens(criterion, tmp_path):
    # The longer a candidate, the easier for the model, and the nearer to the reconstruction.
    candidates = [{"text": " ".join(EN.split()[:size])} for size in range(2, 20, 3)]
    known = {
        "lang": "en",
        "sentences": ["A story."],
        "reconstruction": EN,
        "candidates": candidates,
    }
    given = [known | {"id": str(n), "group": str(n), "plot": [str(n)]} for n in range(20)]
    settings = Settings(negatives=2, rounds=25, criterion=criterion)
    kept = filtered(given, settings, ByShortness, stage := Stage(tmp_path))
    if criterion == "meteor":
        assert not all(each["accepted"] for each in stage.summary["rounds"])
    else:
        assert [each["chosen"] for each in kept] == [[0, 1]] * 20
    assert json.dumps(kept) == json.dumps(filtered(given, settings, None, Stage(tmp_path)))


def test_the_easiest_negative_goes_first_and_a_tie_changes_nothing():
    assert sorted(swapped([0, 1, 2], [1, 5, 3, 4, 3])) == [1, 2, 3]


def test_a_tuned_chooser_learns_from_texts_longer_than_its_encoder(tiny_encoder):
    plot, right = " ".join(stories(3)), " ".join(stories(3))
    wrong = " ".join(["apples"] * 60)
    chooser = TunedChooser(str(tiny_encoder("longformer")), 25, "cpu")
    leads = []
    for choices in ([right, wrong], [wrong, right]):
        first, second = chooser.fit([Question(plot, choices)], 0)(plot, [right, wrong])
        leads.append(first - second)
    assert leads[0] > leads[1] + 0.01


def test_meteor_stems_portuguese():
    assert meteor("as meninas cantavam", "as menina cantaram", "pt") > 0.9
