import math
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from liame.corruption.orderings import distinct_shuffles
from liame.corruption.patchwork import fused, recycled
from samples import EN, LIBRARY, PT, RECIPE, RIVER, records, write_jsonl


@given(st.lists(st.integers(0, 3), max_size=6), st.integers(1, 40))
def test_shuffles_are_distinct_and_as_many_as_exist(items, count):
    readings = [[items[at] for at in order] for order in distinct_shuffles(items, count, Random(0))]
    exist = math.factorial(len(items)) // math.prod(map(math.factorial, Counter(items).values()))
    assert len({tuple(each) for each in readings}) == len(readings) == min(count, exist - 1)
    assert all(each != items and sorted(each) == sorted(items) for each in readings)


def test_a_long_text_has_no_factorial_cost():
    assert len(distinct_shuffles(range(20_000), 5, Random(0))) == 5


@given(st.randoms(use_true_random=False))
def test_a_recycled_sentence_holds_half_of_the_old_one(random):
    again, old = recycled(LIBRARY[1], LIBRARY[0], random), LIBRARY[0].split()
    half = len(old) // 2
    assert again != LIBRARY[1]
    assert again.startswith(" ".join(old[:half])) or again.endswith(" ".join(old[-half:]))


def test_sentences_are_fused_at_a_shared_word_or_not_at_all():
    own = "She took the bus to work on Monday."
    assert fused(own, ["Prices rose to a record high."], Random(0)) == (
        "She took the bus to a record high."
    )
    assert fused(own, ["Prices rose by a third."], Random(0)) is None


@pytest.fixture
def corpus(tmp_path):
    texts = {"river": PT, "library": EN, "cake": f"{RECIPE} Depois, sirva com um café.", "bad": ""}
    return write_jsonl(tmp_path / "a.jsonl", [{"id": id, "text": t} for id, t in texts.items()])


@pytest.mark.parametrize("kind", ["shuffle", "block", "clause", "swap", "intruder", "repetition"])
def test_each_variant_says_what_changed_and_where(cli, corpus, kind):
    written = records(cli("corrupt", corpus, "--kind", kind, "-n", 3))
    original, *variants = [each for each in written if each["group"] == "river"]
    assert (original["text"], original["label"], original["manipulations"]) == (PT, 1, [])
    assert (
        len({each["text"] for each in variants} - {PT})
        == len(variants)
        == (1 if kind == "block" else 3)
    )
    for variant in variants:
        assert (variant["label"], variant["manipulations"]) == (0, [kind])
        assert variant["edits"]
        for edit in variant["edits"]:
            changed = variant["text"][edit["start"] : edit["end"]]
            assert changed == variant["sentences"][edit["sentence"]]
            if "source" in edit:
                assert changed == RIVER[edit["source"]]
            if kind == "intruder":
                assert edit["source_id"] == "cake"
                assert changed not in RIVER + LIBRARY
    assert (written[-1]["status"], written[-1]["label"]) == ("empty", None)


def test_the_seed_decides(cli, corpus):
    one, same, other = (
        cli("corrupt", corpus, "-n", 2, "--seed", seed).stdout for seed in (1, 1, 2)
    )
    assert one == same != other
