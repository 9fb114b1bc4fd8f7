"""Measure scorers on texts that they were neither trained nor calibrated on.

    python experiments/scorer_figures.py DATA [--model NAME ...] [--only SECTION ...]

A model is `default`, `fast` or a folder. Samples are seeded, so every model gets the same texts.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from liame import Document, Scorer
from liame.cli.models import resolve_model
from liame.corruption.informal import HARMLESS_EDITS
from liame.evaluation import correlations
from liame.evaluation.intervals import mean, ratio
from liame.reports.findings import Table
from liame.scoring.contextual.reader_heads import FAULTS
from liame.training.scorer import trials
from liame.training.scorer.corpus import is_wanted, passage_of, read_rows, split_of_row
from liame.training.scorer.examples import crossed_texts
from liame.training.scorer.recipe import Recipe, Source

HERE = Path(__file__).parent
RECIPE = Recipe.read(HERE / "scorer.toml")
SOURCES = {source.name: source for source in RECIPE.sources if not source.for_order}
LEFT_OUT = ("essay_br_early", "nc_persuade_essays_en", "fairytales")
USERS_TEXTS = (
    "nc_alpaca_answers_pt",
    "nc_b2w_reviews_pt",
    "nc_alpacaeval_model_answers_en",
    "nc_persuade_essays_en",
)
COURTESIES = {"pt": " Tenha um ótimo dia!", "en": " Have a great day!"}


@cache
def rows(name):
    """A corpus's test split if the recipe trains on it, and else all of it, in a seeded order."""
    found = list(read_rows(RECIPE.file(DATA, name)))
    if source := SOURCES.get(name):
        found = [r for r in found if split_of_row(r, source.split) == "test"]
        found = [r for r in found if source.form != "running" or is_wanted(r, source)]
    return Random(0).sample(found, len(found))


def passages(name, count, least=4, keep=lambda passage: True):
    source = SOURCES.get(name) or Source(name, "", "")
    found = (passage_of(row, source) for row in rows(name))
    return list(islice((p for p in found if len(p.sentences) >= least and keep(p)), count))


def score(scorer, found):
    documents = (Document(each.text, lang=each.lang, context=each.context) for each in found)
    return list(scorer.score_many(documents))


def marks(result, kinds=FAULTS):
    return [each for each in result.breaks or () if each.kind in kinds]


def is_incoherent(result):
    return result.verdict == "incoherent"


def value(result):
    return 0.5 if result.score is None else result.score


def locates(result, trial):
    """Whether the likeliest mark is on the faulty sentence."""
    top = max(marks(result), key=lambda each: each.probability, default=None)
    return top is not None and trial.is_at(top)


def is_weakest(result, trial):
    """Whether the faulty sentence has the weakest link, marked or not."""
    links = enumerate(result.links or ())
    _, at = min(((link, at) for at, link in links if link is not None), default=(0, None))
    return at is not None and trial.is_at(result.sentences[at])


class Tally:
    """Outcomes by the figure that they count towards."""

    def __init__(self):
        self._outcomes = defaultdict(list)

    def add(self, figure, parts, group, outcome):
        for part in parts:
            self._outcomes[f"{figure}: {part}"].append((outcome, group))

    def figures(self, percent=True):
        for name, own in sorted(self._outcomes.items()):
            yield f"{name} ({len(own)})", mean(*zip(*own, strict=True), percent=percent)


def whole(scorer):
    """Model-written texts, half of them sound and half with one plain fault."""
    texts, tally = rows("./data/whole_test"), Tally()
    for row, result in zip(texts, scorer.score_many(row["text"] for row in texts), strict=True):
        parts, group = ["all", row["lang"]], row["id"]
        if is_faulty := row["kind"] != "ok":
            at_fault = [b for b in marks(result) if b.start < row["end"] and row["start"] < b.end]
            parts.append(row["kind"])
            tally.add("faulty, called incoherent", parts, group, is_incoherent(result))
            tally.add("faulty, located", parts, group, bool(at_fault))
        else:
            tally.add("sound, called incoherent", parts, group, is_incoherent(result))
            tally.add("sound, marked at all", parts, group, bool(result.breaks))
            tally.add("sound, marked, run-ons apart", parts, group, bool(marks(result)))
        for each in marks(result):
            is_right = is_faulty and each.start < row["end"] and row["start"] < each.end
            tally.add("marks on the faulty sentence", ["all", each.kind], group, is_right)
    yield from tally.figures()
    sound, faulty = ([len(r["text"]) for r in texts if (r["kind"] != "ok") == n] for n in (0, 1))
    caught = np.mean(np.array(faulty) > np.quantile(sound, 0.95))
    yield "length only, faulty caught at 5% false alarms", f"{caught:.1%}"


def crossed(scorer):
    """Twins that differ in the text before one sentence. That sentence alone would score 50%."""
    tally = Tally()
    for row in rows("./data/crossed_test"):
        documents = [
            Document(" ".join(each.sentences), lang=each.lang, sentences=each.sentences)
            for each in crossed_texts(row)
        ]
        scores = list(map(value, scorer.score_many(documents)))
        parts = ["all", row["kind"], f"{row['kind']}, {row['lang']}"]
        for sound, faulty in (scores[:2], scores[2:]):
            tally.add("the sound twin wins", parts, row["id"], sound > faulty)
    return tally.figures()


def cstnews(scorer, orderings=5):
    """Each summary against the first of its published orderings."""
    tally = Tally()
    for row in rows("cstnews_summaries"):
        own = row["sentences"]
        orders = [each for each in row["permutations"] if each != sorted(each)][:orderings]
        versions = [tuple(own), *(tuple(own[at] for at in order) for order in orders)]
        documents = [Document(" ".join(each), lang="pt", sentences=each) for each in versions]
        original, *others = map(value, scorer.score_many(documents))
        for other, version in zip(others, versions[1:], strict=True):
            tally.add("the original wins", ["liame"], row["group"], original > other)
            longer = len(own[0]) - len(own[-1]) > len(version[0]) - len(version[-1])
            tally.add("the original wins", ["length only"], row["group"], longer)
    return tally.figures()


def left_out(scorer):
    """The first eight sentences of texts from genres that training left out."""
    tally = Tally()
    for name in LEFT_OUT:
        hosts, random = passages(name, 60), Random(0)
        for host in hosts:
            lang, opening = host.lang, [list(host.sentences[:8])]
            foreign = random.choice([each for each in hosts if each.group != host.group])
            shuffle = trials.shuffled(lang, opening, random)
            intruder = trials.with_intruder(lang, opening, foreign, random)
            first = trials.Trial.of("off_topic", lang, [[foreign.sentences[2], *opening[0]]], [0])
            made = [trials.Trial.of("sound", lang, opening), shuffle, intruder, first]
            sound, shuffled, intruded, opened = score(scorer, made)
            for figure, outcome in {
                "sound, called incoherent": is_incoherent(sound),
                "the original beats its shuffle": value(sound) > value(shuffled),
                "shuffle, called incoherent": is_incoherent(shuffled),
                "an intruder is the top break": locates(intruded, intruder),
                "an intruder in first place is the top break": locates(opened, first),
                "an intruder has the weakest link": is_weakest(intruded, intruder),
                "an intruder in first place has the weakest link": is_weakest(opened, first),
            }.items():
                tally.add(figure, ["all", name], host.group, outcome)
    return tally.figures()


def sound(scorer):
    """Real texts as they are, up to 30 sentences: users' kinds, and each genre's test split."""
    tally = Tally()
    genres = {name: (name, 60) for name in USERS_TEXTS}
    genres |= {s.name: (s.genre, 12) for s in SOURCES.values() if s.form == "running"}
    for name, (genre, count) in genres.items():
        texts = passages(name, count, least=2)
        results = score(scorer, [trials.as_written(each, 30) for each in texts])
        for passage, result in zip(texts, results, strict=True):
            size = len(result.sentences)
            length = "2 to 7" if size < 8 else "8 to 15" if size < 16 else "16 to 30"
            parts = [
                "all",
                genre,
                f"{length} sentences",
                "all nc_" if name in USERS_TEXTS else "all others",
            ]
            tally.add("called incoherent", parts, passage.group, is_incoherent(result))
            tally.add("marked, run-ons apart", ["all"], passage.group, bool(marks(result)))
    return tally.figures()


def harmless(scorer):
    """Sound written texts, edited in ways that leave them as coherent as they were."""
    changes, added, random = Tally(), Tally(), Random(0)
    edits = HARMLESS_EDITS | {"courtesy": lambda text, lang, random: text + COURTESIES[lang]}
    for row in [each for each in rows("./data/whole_test") if each["kind"] == "ok"][:80]:
        versions = [edit(row["text"], row["lang"], random) for edit in edits.values()]
        plain, *others = scorer.score_many([row["text"], *versions], lang=row["lang"])
        for name, other in zip(edits, others, strict=True):
            changes.add(
                "change of score", ["all", name], row["id"], abs(value(plain) - value(other))
            )
            more = len(other.breaks or ()) > len(plain.breaks or ())
            added.add("a mark is added", ["all", name], row["id"], more)
    return [*changes.figures(percent=False), *added.figures()]


def _correlation(scores, texts, rating, how=correlations.pooled):
    median = np.median([each for each in scores if each is not None] or [0])
    columns = np.array(
        [
            (median if each is None else each, row[rating], len(row["text"].split()))
            for each, row in zip(scores, texts, strict=True)
        ]
    ).T
    groups = [row["group"] for row in texts]
    return how(correlations.spearman, columns, groups), columns, groups


def ratings(scorer):
    """Spearman's correlation with people. Unscored texts rank at the median."""
    for name, rating, count, how in (
        ("summeval", "coherence", None, correlations.within_groups),
        ("manplts_amt_roc", "plausibility", None, correlations.pooled),
        ("manplts_amt_wp", "plausibility", 100, correlations.pooled),
        ("next_chapter", "coherence", 200, correlations.pooled),
        ("cohesentia", "coherence", None, correlations.pooled),
    ):
        texts = rows(name)[:count]
        scores = [each.score for each in scorer.score_many((r["text"] for r in texts), lang="en")]
        figure, columns, groups = _correlation(scores, texts, rating, how)
        yield f"{name} ({len(texts)})", figure
        yield f"{name}, length only", how(correlations.spearman, columns[[2, 1]], groups)


def peoples_marks(scorer):
    """Against the sentences that most readers marked."""
    for name, count in (("cohesentia", None), ("booookscore", None), ("insted_probes", 200)):
        texts = rows(name)[:count]
        documents = [Document(r["text"], lang="en", sentences=tuple(r["sentences"])) for r in texts]
        counts = []
        for row, result in zip(texts, scorer.score_many(documents), strict=True):
            votes = enumerate(row["break_votes"])
            gold = {at for at, count in votes if 2 * count > row["n_annotators"]}
            gold = {row["intruder"]} if "intruder" in row else gold
            ours = {each.sentence for each in marks(result)}
            counts.append((len(gold & ours), len(ours), len(gold), len(row["sentences"])))
        hits, shown, marked, sentences = np.array(counts).T
        groups = [row["group"] for row in texts]
        yield f"{name} ({len(texts)}): precision", ratio(hits, shown, groups)
        yield f"{name}: recall", ratio(hits, marked, groups)
        yield f"{name}: precision by chance", ratio(marked, sentences, groups)


def relevance(scorer):
    """An answer under its own question, against another answer of its corpus."""
    tally = Tally()
    for name in ("open_stackexchange_en", "open_counselchat_en", "nc_alpaca_answers_pt"):
        answers, random = passages(name, 80, least=1, keep=lambda each: each.context), Random(0)
        for passage in answers:
            rival = random.choice([each for each in answers if each.context != passage.context])
            made = [
                replace(trials.as_written(each, 6), context=passage.context)
                for each in (passage, rival)
            ]
            true, wrong = (each.relevance for each in score(scorer, made))
            if true is not None and wrong is not None:
                parts = ["all", name]
                tally.add("the true answer wins", parts, passage.group, true > wrong)
                tally.add("true answers marked", parts, passage.group, true < 0.5)
                tally.add("wrong answers marked", parts, passage.group, wrong < 0.5)
    yield from tally.figures()
    essays = rows("narrative_essays_pt")[:250]
    documents = [Document(row["text"], lang="pt", context=row["prompt"]) for row in essays]
    scores = [each.relevance for each in scorer.score_many(documents)]
    essays = [row | {"group": row["id"]} for row in essays]
    figure, columns, groups = _correlation(scores, essays, "thematic_coherence")
    yield f"narrative_essays_pt, thematic_coherence ({len(essays)})", figure
    yield (
        "the same, length only",
        correlations.pooled(correlations.spearman, columns[[2, 1]], groups),
    )


def run_ons(scorer):
    """Edited prose, with the stops between five sentences dropped or made commas."""
    tally = Tally()
    for name in (
        "cstnews_text",
        "nc_alpaca_answers_pt",
        "fairytales",
        "nc_alpacaeval_model_answers_en",
    ):
        random = Random(0)
        for passage in passages(name, 50, least=5):
            lang, opening = passage.lang, passage.sentences[:5]
            made = [
                trials.Trial.of("sound", lang, [list(opening)]),
                trials.fused(lang, opening, random, 5),
            ]
            untouched, fused = (bool(marks(each, {"run_on"})) for each in score(scorer, made))
            tally.add("found", [lang, name], passage.group, fused)
            tally.add("untouched, yet marked", [lang, name], passage.group, untouched)
    return tally.figures()


def paragraphs(scorer):
    """Texts of four paragraphs or more, and of 20 sentences at most."""
    tally = Tally()
    for name in ("essay_br_early", "nc_persuade_essays_en", "open_counselchat_en"):
        hosts, random = passages(name, 35, keep=lambda p: p.has_paragraphs(4, 20)), Random(0)
        for host in hosts:
            lang, own = host.lang, trials.paragraphs_of(host, 20)
            foreign = random.choice([each for each in hosts if each.group != host.group])
            mixed = trials.with_foreign_paragraph(lang, own, foreign, random)
            made = [
                trials.Trial.of("sound", lang, own),
                trials.paragraphs_shuffled(lang, own, random),
                mixed,
            ]
            original, shuffled, intruded = score(scorer, made)
            for figure, outcome in {
                "the original beats its paragraph shuffle": value(original) > value(shuffled),
                "paragraph shuffle, called incoherent": is_incoherent(shuffled),
                "a foreign paragraph is marked": any(map(mixed.is_at, marks(intruded))),
            }.items():
                tally.add(figure, ["all", name], host.group, outcome)
    return tally.figures()


def essays(scorer):
    """Marks for each 100 words against graders' cohesion, with length held fixed."""
    for name, rating in (("essay_br", "c4"), ("ellipse", "cohesion")):
        texts = rows(name)[:100]
        results = scorer.score_many(Document(row["text"], lang=row["lang"]) for row in texts)
        rates = [
            len(e.breaks or ()) / len(r["text"].split())
            for e, r in zip(results, texts, strict=True)
        ]
        _, columns, groups = _correlation(rates, texts, rating)
        figure = correlations.pooled(correlations.spearman_without_length, columns, groups)
        yield f"{name}, {rating} ({len(texts)})", figure


SECTIONS = {
    each.__name__: each
    for each in (
        *(whole, crossed, cstnews, left_out, sound, harmless, ratings, peoples_marks),
        *(relevance, run_ons, paragraphs, essays),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", nargs="+", default=["default"])
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    DATA = arguments.data
    scorers = {name: Scorer(resolve_model(name)) for name in arguments.model}
    for name in arguments.only:
        table = defaultdict(dict)
        for model, scorer in scorers.items():
            for figure, estimate in SECTIONS[name](scorer):
                table[figure][model] = estimate
        found = [{"figure": figure, **columns} for figure, columns in table.items()]
        print(
            Table(name, f"{name}: {SECTIONS[name].__doc__}", found).to_markdown(), "\n", flush=True
        )
