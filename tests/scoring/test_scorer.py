import gzip
import json
import pickle
import subprocess
import sys
import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import onnxruntime
import pytest

import liame
from liame.modelstore.folder import SHIPPED_MODELS, ModelFolder
from liame.scoring.contextual.networks import Networks
from liame.scoring.contextual.vectors import directions
from samples import BROKEN, EN, FOOTBALL, LIBRARY, PT, RECIPE, RIVER, stories

MIXED = [*RIVER[:2], RECIPE, *RIVER[2:], *LIBRARY, FOOTBALL]


def networks(device, name="scorer"):
    model = ModelFolder.open(SHIPPED_MODELS / name, "scorer")
    return Networks(model.description, model.weights(), threads=2, device=device)


def flagged(result, text):
    return [text[each.start : each.end] for each in result.breaks]


@pytest.mark.parametrize(("sentences", "lang"), [(RIVER, "pt"), (LIBRARY, "en")])
def test_a_sound_text_is_coherent_and_beats_its_reverse(scorer, sentences, lang):
    sound, backwards = scorer.score_many([" ".join(sentences), " ".join(sentences[::-1])])
    assert (sound.lang, sound.verdict, sound.breaks) == (lang, "coherent", ())
    assert backwards.score < sound.score


@pytest.mark.parametrize(("sentences", "intruder"), [(RIVER, RECIPE), (LIBRARY, FOOTBALL)])
def test_an_intruder_is_the_break(scorer, sentences, intruder):
    text = " ".join([*sentences[:2], intruder, *sentences[2:]])
    result = scorer.score(text)
    assert flagged(result, text) == [intruder]
    assert (result.breaks[0].kind, result.breaks[0].related) == ("off_topic", None)


@pytest.mark.parametrize(
    ("text", "added", "kind", "related"),
    [
        (EN, "The library did not stay open until midnight.", "contradiction", 0),
        (PT, "A água não invadiu as casas do bairro.", "contradiction", 1),
        (EN, "In March the library started staying open until midnight.", "repetition", 0),
        (PT, "Dezenas de casas do bairro do porto foram invadidas pela água.", "repetition", 1),
    ],
)
def test_a_break_names_its_kind_and_the_earlier_sentence(scorer, text, added, kind, related):
    result = scorer.score(f"{text} {added}")
    assert [(b.sentence, b.kind, b.related) for b in result.breaks] == [(4, kind, related)]
    assert result.score < scorer.score(text).score


@pytest.mark.parametrize(
    "text",
    [
        "oi gente, tb achei o texto dificil. li duas vezes e n entendi a parte da avaliacao. "
        "vc pode explicar de novo na aula? acho q ia ajudar mto.",
        '"Where are you going?" she asked.\n\n"To the shop," he said. "We need milk."\n\n'
        '"Take an umbrella, then."\n\nHe did not, and came home soaked.',
        "The library will change in three ways.\n\n- It will stay open until midnight on weekdays."
        "\n- It will lend laptops to its members for free.\n\nAll this starts in March.",
        "\n\n".join(RIVER).lower(),
    ],
    ids=["informal", "dialogue", "list", "paragraphs"],
)
def test_a_manner_of_writing_is_not_incoherence(scorer, text):
    result = scorer.score(text)
    assert (result.verdict, result.breaks) == ("coherent", ())


def test_text_that_goes_round_in_circles_is_below_text_that_moves_on(scorer):
    start = "Grace was hungry after work. She went to the store to buy some candy. "
    onward = "It had just closed. So she walked home and made soup."
    circling = "She went to the mall to buy some candy. She went back to the store to buy candy."
    assert scorer.score(start + circling).score < scorer.score(start + onward).score - 0.1


@pytest.mark.parametrize(
    "text",
    [
        f"Cats are popular pets. The stock market fell on Monday. {FOOTBALL} My aunt makes soup.",
        f"{RECIPE} O goleiro defendeu dois pênaltis. A inflação caiu. Minha tia mora em Recife.",
    ],
    ids=["en", "pt"],
)
def test_unrelated_sentences_are_incoherent(scorer, text):
    assert scorer.score(text).verdict == "incoherent"


def test_a_break_is_found_late_in_a_long_text(scorer, data):
    with gzip.open(data / "fairytales.jsonl.gz") as lines:
        tale = next(row["text"] for row in map(json.loads, lines) if len(row["text"]) > 25_000)
    spans = liame.text.prose.read_prose(liame.Document(tale)).sentences[:80]
    stray = "Whisk two eggs with the sugar and bake at 180 degrees for forty minutes."
    cut = spans[-10].start
    text = f"{tale[:cut]}{stray} {tale[cut : spans[-1].end]}"
    assert stray in flagged(scorer.score(text), text)


def test_repetition_scores_low_and_names_the_first_saying(scorer):
    result = scorer.score("O ônibus atrasou. " * 5)
    assert result.score < 0.2
    assert (result.breaks[0].kind, result.breaks[0].related) == ("repetition", 0)


@pytest.mark.parametrize(
    "dressed",
    [
        unicodedata.normalize("NFD", PT),
        PT.replace(". ", ". 😀 "),
        PT.replace(" ", "\xa0", 3).replace(". ", ".\r\n"),
        PT.replace(". ", ".").replace("feira.", "feira ."),
        PT.replace("rio", "**rio**", 1) + "\n\n```\nx = 1\n```",
        f"<p>{PT}</p>",
        f"Bom dia, pessoal!\n\n{PT}\n\nAbraços,\nAna",
        f"{PT}\n\nReferências\n\nSILVA, Ana. Rios urbanos. São Paulo: Ática, 1996.",
        f"A cheia\n\n{PT}\n\nTarefas\n- Ler\n- Resumir",
    ],
    ids=range(9),
)
def test_what_surrounds_the_prose_does_not_move_its_score(scorer, dressed):
    result = scorer.score(dressed)
    assert result.score == pytest.approx(scorer.score(PT).score, abs=1e-6)
    assert result.breaks == ()


def test_a_score_does_not_depend_on_the_other_texts(scorer):
    texts = [BROKEN, *(f"{EN} It had {n} visitors. {PT}" for n in range(8))]
    forwards = [each.score for each in scorer.score_many(texts)]
    assert forwards == [each.score for each in scorer.score_many(texts[::-1])][::-1]
    assert forwards[0] == liame.Scorer(threads=1).score(BROKEN).score


def test_score_many_is_lazy_and_keeps_every_row(scorer):
    endless = ([PT, None, float("nan"), 7][n % 4] for n in count())
    results = list(islice(scorer.score_many(endless), 4))
    assert [(each.id, each.status) for each in results] == [
        ("1", "ok"),
        ("2", "empty"),
        ("3", "empty"),
        ("4", "invalid"),
    ]
    assert (results[1].score, results[1].verdict) == (None, None)


@pytest.mark.parametrize(
    ("text", "status", "verdict"),
    [("palavra " * 200, "ok", "incoherent"), ("k" * 40_000, "too_short", None)],
    ids=["a loop", "letters"],
)
def test_a_text_with_no_end_of_sentence_gets_an_answer(scorer, text, status, verdict):
    result = scorer.score(text)
    assert (result.status, result.verdict) == (status, verdict)


def test_the_end_of_a_very_long_sentence_is_read(scorer):
    long = "O rio subiu" + ", e a água chegou a mais uma rua da cidade" * 25
    one, other = (scorer.score(f"{RIVER[0]} {long}, {end}") for end in (RIVER[2], RECIPE))
    assert one.score != other.score


def test_a_typed_control_token_is_text():
    loaded = networks("cpu")
    for subwords in (loaded.encoder.subwords, loaded.reader.encoder.subwords):
        typed = subwords.encode("a [SEP] b [CLS] c <s> d </s>")
        assert not {subwords.start, subwords.separator} & set(typed)


def test_a_scorer_pickles_small(scorer):
    pickled = pickle.dumps(scorer)
    assert len(pickled) < 500
    assert pickle.loads(pickled).score(PT) == scorer.score(PT)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_used_scorer_works_in_a_forked_process():
    program = f"""
import liame, multiprocessing
first = liame.score({PT!r})
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(liame.score, [{PT!r}]).get(timeout=30) == first
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def least_cosine(first, second):
    one, other = (e.read_units(e.encoder.stream(remember=False), MIXED) for e in (first, second))
    return min((directions(one, row) * directions(other, row)).sum(1).min() for row in range(4))


def test_the_int8_graphs_agree_with_torch():
    both = networks("cpu"), networks("cpu:0")
    assert least_cosine(*both) > 0.98
    faults, exact = (each.reader.read(MIXED).faults for each in both)
    assert abs(faults - exact).mean() <= 0.1 * exact.std()


def test_the_fast_graph_differs_from_torch_by_rounding_alone(tmp_path, monkeypatch):
    def unrounded(graph, hidden, matrix, bias):
        product = graph.node("MatMul", hidden, graph.constant(matrix.T))
        return graph.node("Add", product, graph.constant(bias))

    exact = networks("cpu:0", "fast")
    assert least_cosine(networks("cpu", "fast"), exact) > 0.9
    monkeypatch.setenv("LIAME_CACHE", str(tmp_path))
    monkeypatch.setattr("liame.encoders.graph.Graph.product", unrounded)
    monkeypatch.setattr("liame.encoders.build.probe_graph", lambda encoder: encoder)
    monkeypatch.setattr("liame.encoders.onnx._overflows", lambda probe: False)
    assert least_cosine(networks("cpu", "fast"), exact) > 0.99


def test_no_more_cores_are_used_than_were_given_however_many_threads_call(monkeypatch):
    scorer, running, most = liame.Scorer("fast", threads=2), [], []
    run = onnxruntime.InferenceSession.run

    def counted(*arguments):
        running.append(None)
        most.append(len(running))
        time.sleep(0.002)
        running.pop()
        return run(*arguments)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", counted)
    # Long texts take no turn at the judge, so only the encoder can hold them back.
    texts = [" ".join(stories(60)[start:]) for start in range(4)]
    with ThreadPoolExecutor(8) as callers:
        list(callers.map(scorer.score, [*texts, *stories(16)]))
    assert max(most) == 2


def test_products_widened_against_overflow_give_the_same_score(scorer, monkeypatch):
    monkeypatch.setattr("liame.encoders.onnx._overflows", lambda probe: True)
    assert liame.Scorer().score(BROKEN).score == pytest.approx(scorer.score(BROKEN).score, abs=0.02)
