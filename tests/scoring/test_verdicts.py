"""What the shipped scorers say of everyday texts."""

import pytest

import liame
from samples import BROKEN, EN, EXAMPLES, LIBRARY, PT, RECIPE, RIVER, known_miss

REFUND = "Seu reembolso foi aprovado. O valor volta ao cartão em cinco dias."
SHIPPED = "It left our warehouse on Monday. It should reach you by Friday."
PASSED = "Estudei muito. {}, passei na prova."
ESSAY = [
    "Many towns are thinking about closing their centres to cars. I believe that ours should do "
    "the same, for two reasons.",
    "The first reason is the air. Traffic fumes gather in our narrow streets, and the children who "
    "walk to school breathe them every day.",
    "The second reason is trade. People who come on foot stay longer, so the shops in car-free "
    "streets tend to sell more.",
    "In conclusion, a centre without cars would be healthier and richer. The council should try "
    "it for one summer.",
]
WHALES = "Blue whales feed almost only on krill. An adult can swallow four tonnes in a single day."
PUPIL = (
    "ontem eu fui na casa da minha avó, ela tinha feito um bolo de milho, eu comi dois pedaços, "
    "depois o meu primo chegou com uma bola nova, a gente jogou no quintal a tarde toda, a bola "
    "caiu na casa do vizinho, ele ficou muito bravo, minha avó foi lá pedir desculpa, de noite eu "
    "voltei pra casa cansado"
)


def marks(result):
    return [(each.sentence, each.kind) for each in result.breaks]


@pytest.fixture(scope="module")
def fast():
    return liame.Scorer("fast")


@pytest.mark.parametrize(
    "text",
    [
        "It rained all night. The street was flooded by morning.",
        "The Basic plan has 10 GB of storage. The Pro plan has 100 GB of storage.",
        "In 2020 the town had 5,000 residents. In 2023 the town had 6,000 residents.",
        "A loja abre às 9h. Aos domingos, a loja não abre.",
        f"{REFUND} Qualquer dúvida, é só chamar.",
        "\n\n".join(ESSAY),
    ],
    ids=range(6),
)
def test_a_sound_text_that_looks_faulty_is_left_alone(scorer, text):
    result = scorer.score(text)
    assert (result.verdict, result.breaks) == ("coherent", ())


def test_a_closing_courtesy_changes_nothing(scorer):
    plain, polite = scorer.score_many([REFUND, f"{REFUND} Tenha um ótimo dia!"])
    assert (polite.score, polite.breaks) == (plain.score, plain.breaks)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("Thanks for writing. Your order will arrive on " + "the " * 300, (1, "repetition")),
        ("O curso foi muito bom. O curso foi muito bom.", (1, "repetition")),
        pytest.param(
            "The warranty lasts two years. Keep your receipt. "
            "Repairs are covered for only six months in all.",
            (2, "contradiction"),
            marks=known_miss("it has the weakest link, but no mark"),
        ),
        (" ".join([RECIPE, *RIVER[:3]]), (0, "off_topic")),
        ((EXAMPLES / "forum.txt").read_text("utf-8"), (3, "off_topic")),
        ("\n\n".join([*ESSAY[:2], WHALES, *ESSAY[2:]]), (4, "off_topic")),
    ],
    ids=["loop", "repeat", "contradiction", "first stray", "forum", "stray paragraph"],
)
def test_one_sure_fault_is_marked_and_turns_the_verdict(scorer, text, mark):
    result = scorer.score(text)
    assert (result.verdict, marks(result)[:1]) == ("incoherent", [mark])


def test_steps_in_reverse_are_incoherent(scorer):
    steps = "Finally, drink the tea. Then, pour the water over the leaves. First, boil the water."
    assert scorer.score(steps).verdict == "incoherent"


def test_paragraphs_in_reverse_are_marked_where_one_starts(scorer):
    result = scorer.score("\n\n".join(ESSAY[::-1]))
    assert result.verdict == "incoherent"
    assert {each.sentence for each in result.breaks} & {0, 2, 4, 6}


def test_a_connective_that_names_the_wrong_relation_lowers_the_score(scorer):
    right, wrong = scorer.score_many(map(PASSED.format, ("Portanto", "Porém")))
    assert (wrong.score < right.score, marks(right)) == (True, [])


def test_a_connective_that_names_the_wrong_relation_is_marked(scorer):
    assert marks(scorer.score(PASSED.format("Porém"))) == [(1, "connective")]


def test_a_story_with_commas_for_full_stops_is_scored_by_its_parts(scorer):
    result = scorer.score(PUPIL)
    assert (result.verdict, marks(result)) == ("coherent", [(0, "run_on")])


def test_a_long_well_built_sentence_is_no_run_on(scorer):
    text = (
        "Although the council had promised to repair the bridge before the rains came, the work "
        "began only in June, when the river, swollen by a week of storms, had already carried off "
        "two of its pillars."
    )
    assert scorer.score(text).status == "too_short"


@pytest.mark.parametrize(
    ("text", "asked", "not_asked"),
    [
        (EN, "Has the library changed its opening hours?", "How do I change a flat tyre?"),
        (PT, "O que aconteceu na enchente de sábado?", "Como se calcula a área de um círculo?"),
        (PT, "What damage did the river's flood do?", "Which guitar suits a beginner?"),
        (LIBRARY[0], "How late is the library open?", "Who won the match on Sunday?"),
        (SHIPPED, "Where is my order?", "How do I reset my password?"),
    ],
    ids=["en", "pt", "other language", "one sentence", "short reply"],
)
def test_relevance_follows_the_context_and_the_score_does_not(scorer, text, asked, not_asked):
    answer, stray, alone = (scorer.score(text, context=c) for c in (asked, not_asked, " "))
    assert (answer.relevance > 0.5 > stray.relevance, alone.relevance) == (True, None)
    assert (marks(answer), marks(stray)) == ([], [(0, "off_prompt")])
    assert answer.score == stray.score == alone.score


def test_copying_the_question_is_no_answer_and_thanks_are_not_off_it(scorer):
    post = "The essay is due on Friday. Should it have a bibliography, or are footnotes enough?"
    assert scorer.score(post, context=post).relevance < 0.5
    assert scorer.score("Thanks, I was wondering the same thing!", context=post).relevance > 0.5


def test_an_opening_may_point_at_the_context(scorer):
    reply = "Yes, it does. You only need to show your card at the door."
    assert scorer.score(reply, context="Does the pass cover the museum?").breaks == ()


def test_a_context_may_be_long_but_not_over_the_limit(scorer):
    assert scorer.score(EN, context=f"{EN} " * 500).relevance is not None
    assert scorer.score(EN, context="a " * 1_000_001).status == "too_long"


def test_the_fast_scorer_ranks_order_finds_loops_and_takes_a_context(fast):
    texts = [PT, EN, " ".join(LIBRARY[::-1]), f"{LIBRARY[0]} It is open " + "and open " * 40]
    portuguese, english, backwards, loop = fast.score_many(texts)
    assert [(each.verdict, marks(each)) for each in (portuguese, english)] == [("coherent", [])] * 2
    assert backwards.score < english.score
    assert (loop.verdict, marks(loop)) == ("incoherent", [(1, "repetition")])
    asked = ("O que aconteceu na enchente de sábado?", "Como se calcula a área de um círculo?")
    answer, stray = (fast.score(PT, context=each).relevance for each in asked)
    assert answer > 0.5 > stray


@known_miss("it finds under half of the strays in short texts")
def test_the_fast_scorer_finds_a_plain_stray(fast):
    assert marks(fast.score(BROKEN)) == [(2, "off_topic")]
