from collections import Counter
from itertools import pairwise
from random import Random
from typing import get_args

import pytest

from liame.corruption.antonyms import Antonyms, read_antonyms
from liame.corruption.inflection import agree, conjugate
from liame.corruption.phrases import Phrase
from liame.discourse.syntax import DEFAULT_PIPELINES, load_pipeline
from liame.errors import LiameError
from liame.stories.manipulations import OPERATIONS, Material, Unit, alter
from liame.stories.plots import parsed_plots
from liame.stories.settings import PUBLISHED_MANIPULATIONS, Manipulation

pytestmark = pytest.mark.usefixtures("spacy_pipelines")

PLOTS = {
    "en": [
        "Lena bought a red bicycle",
        "She rode it to the lake",
        "She opened her basket",
        "The ducks ate the bread",
        "Lena was happy",
    ],
    "pt": [
        "Lena comprou uma bicicleta",
        "Ela pedalou até o lago",
        "Ela abriu a cesta",
        "Os patos comeram o pão",
        "Lena ficou feliz",
    ],
}
STRANGERS = {"en": "The pilot checked the engine", "pt": "O piloto verificou o motor"}


def phrase(text, lang="en"):
    return Phrase(load_pipeline(DEFAULT_PIPELINES[lang], whole=True)(text), lang)


def setting(lang, related=None):
    stranger = phrase(STRANGERS[lang], lang)
    material = Material(lang, 5, Random(0), Antonyms(), related or {}, lambda: stranger)
    return [Unit(text, phrase(text, lang)) for text in PLOTS[lang]], material


@pytest.mark.parametrize(
    ("lang", "sentence", "plot"),
    [
        (
            "en",
            "Then Ana quickly opened the box and found a || key, but she did not keep it.",
            ["Ana opened the box", "Ana found a | key", "but she did not keep it"],
        ),
        (
            "pt",
            "Ela limpou o quintal e plantou tomates.",
            ["Ela limpou o quintal", "Ela plantou tomates"],
        ),
    ],
)
def test_a_plot_keeps_subjects_verbs_and_complements(lang, sentence, plot):
    story = {"id": "1", "lang": lang, "sentences": [sentence]}
    assert next(parsed_plots([story], DEFAULT_PIPELINES))["plot"] == plot


@pytest.mark.parametrize(
    ("lang", "text", "opposite"),
    [
        ("en", "Lena bought a bicycle", "Lena sold a bicycle"),
        ("en", "He remembers the way", "He forgets the way"),
        ("pt", "Os meninos compraram o pão", "Os meninos venderam o pão"),
        ("pt", "As portas estavam sujas", "As portas estavam limpas"),
        ("pt", "Eu fechei a porta", "Eu abri a porta"),
    ],
)
def test_an_antonym_is_inflected_to_fit(lang, text, opposite):
    assert opposite in phrase(text, lang).opposites(Antonyms())


@pytest.mark.parametrize(
    ("lang", "text", "denial"),
    [
        ("en", "She ate the cake", "She did not eat the cake"),
        ("en", "The dog was wet", "The dog was not wet"),
        ("en", "I can't swim", "I can swim"),
        ("pt", "Ela se levantou cedo", "Ela não se levantou cedo"),
        ("pt", "Ele não comeu o bolo", "Ele comeu o bolo"),
    ],
)
def test_a_phrase_is_denied(lang, text, denial):
    assert phrase(text, lang).negated() == denial


def test_portuguese_forms_are_right_or_refused():
    past = {"Tense": "Past", "Person": "3", "Number": "Sing"}
    assert [conjugate(v, past) for v in ("fechar", "subir", "manter", "sair")] == [
        "fechou",
        "subiu",
        None,
        None,
    ]
    plural = {"Gender": "Fem", "Number": "Plur"}
    assert [agree(a, plural) for a in ("fácil", "gentil", "ruim", "feliz", "bom", "legal")] == [
        "fáceis",
        "gentis",
        "ruins",
        "felizes",
        "boas",
        "legais",
    ]


def test_a_related_event_takes_the_tense_and_needs_another_verb():
    baking = phrase("Nora baked a cake")
    assert baking.with_event("PersonX needs to buy flour") == "Nora bought flour"
    assert baking.with_event("to bake more") is None


@pytest.mark.parametrize(
    "content",
    [
        "word;antonym\r\nbicycle;automobile\r\n".encode("utf-8-sig"),
        b'{"word": "bicycle", "antonyms": ["automobile"]}\n',
        b"/a/[x]\t/r/Antonym\t/c/en/bicycle/n\t/c/en/automobile\t{}\n",
    ],
    ids=["table", "jsonl", "conceptnet"],
)
def test_a_users_antonyms_are_used(tmp_path, content):
    (path := tmp_path / "own.txt").write_bytes(content)
    found = phrase("Lena rode a bicycle").opposites(Antonyms(read_antonyms(path)))
    assert found == ["Lena rode an automobile"]


def test_a_file_of_no_antonyms_is_refused(tmp_path):
    (path := tmp_path / "own.txt").write_text("just words\n")
    with pytest.raises(LiameError, match="no antonyms"):
        read_antonyms(path)


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("kind", get_args(Manipulation))
def test_each_manipulation_changes_the_plot_and_marks_its_unit(kind, lang):
    plot, material = setting(lang)
    changed = OPERATIONS[kind](plot, material)
    assert [unit.text for unit in changed] != PLOTS[lang]
    assert {unit.edit for unit in changed} == {None, kind}


def test_a_prerequisite_is_told_after_and_an_effect_before():
    for when, gap in (("before", 1), ("after", -1)):
        plot, material = setting("en", {PLOTS["en"][2]: (when, "She found the lid")})
        changed = OPERATIONS["illogical_order"](plot, material)
        assert changed[[u.text for u in changed].index(PLOTS["en"][2]) + gap].edit


def test_counts_and_kinds_are_uniform_and_none_is_undone():
    plot, material = setting("en")
    made = [e for _ in range(400) for e in alter(plot, PUBLISHED_MANIPULATIONS, material, 3)]
    sizes = Counter(len(kinds) for kinds, _ in made)
    kinds = Counter(kind for kinds, _ in made for kind in kinds)
    assert all(abs(sizes[size] / len(made) - 0.25) < 0.04 for size in (1, 2, 3, 4))
    assert all(abs(kinds[kind] / len(made) - 0.625) < 0.05 for kind in PUBLISHED_MANIPULATIONS)
    assert all({unit.edit for unit in units} - {None} == set(kinds) for kinds, units in made)


def test_a_repeat_is_never_beside_its_source():
    plot, material = setting("en")
    for _ in range(50):
        texts = [unit.text for unit in OPERATIONS["repetition"](plot, material)]
        assert all(a != b for a, b in pairwise(texts))
