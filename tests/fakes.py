"""Stand-ins for the models, for tests of bulk and plumbing. Run as a script, it serves the page."""

import json
import logging
import re
import sys
import time

from liame.concurrency import threaded_map
from liame.llm.chat import Reply
from liame.scoring.result import Assessment, Break
from liame.scoring.scorer import Scorer
from liame.text.document import Span

CUES = {
    "off_topic": "claras em neve|goalkeeper",
    "transition": "De repente|All of a sudden",
    "contradiction": "nunca|never",
    "repetition": "Como já disse|As I said",
    "connective": "Porém|Nevertheless",
    "reference": "Aquela regra|That rule",
    "run_on": ", aí|, and then",
}
SLOW = "Take your time"
"""Each sentence that holds this takes a second to judge."""


class FakeJudge:
    """Marks the sentences that hold a cue."""

    least_sentences = 1
    texts_at_once = 2

    def begin(self):
        return _assess


class FakeScorer(Scorer):
    signature = "model:fake"

    def __init__(self, *_, **__):
        self._judge = FakeJudge()


class FakeWriter:
    """Tells a plot word for word, and knows one event."""

    def __init__(self, *_, **__):
        pass

    def ask(self, prompts):
        plots = (each.question.replace(" ||", ".") for each in prompts)
        return [Reply("fetch the keys" if each.endswith("?") else f"{each}.") for each in plots]


def _assess(prose):
    for _ in threaded_map(time.sleep, [1] * prose.text.count(SLOW), 1):
        pass
    found = _judged(prose) if prose.status == "ok" else Assessment(None, None)
    return _in_context(prose, found) if prose.context else found


def _judged(prose):
    breaks = tuple(_breaks(prose))
    marked = {each.sentence for each in breaks}
    # Lengths stand in for a model's variety.
    links = [
        (0.1 if index in marked else 0.6) + len(each.text) % 37 / 100
        for index, each in enumerate(prose.sentences)
    ]
    return Assessment(min(links[1:]), breaks, links=(None, *links[1:]))


def _breaks(prose):
    openers = {}
    for index, sentence in enumerate(prose.sentences):
        opens = openers.setdefault(sentence.paragraph, index) == index
        before = openers.get(sentence.paragraph - 1) if opens else index - 1
        for kind, cue in CUES.items():
            if found := re.compile(cue).search(prose.text, sentence.start, sentence.end):
                focus = Span(*found.span()) if kind in ("connective", "reference") else None
                related = None if kind in ("reference", "run_on") else before
                yield Break(index, sentence.start, sentence.end, kind, 0.9, related, focus)


def _in_context(prose, found):
    """A text answers its context if they share a long word."""
    texts = (" ".join(prose.context), prose.text)
    asked, said = (set(re.findall(r"\w{5,}", text.lower())) for text in texts)
    if asked & said:
        return found._replace(relevance=0.9)
    first = prose.sentences[0]
    off_prompt = Break(0, first.start, first.end, "off_prompt", 0.8, None)
    return found._replace(relevance=0.2, breaks=(off_prompt, *(found.breaks or ())))


if __name__ == "__main__":
    from liame.service.app import create_app
    from liame.service.limits import Limits
    from liame.service.server import listen

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    listen(create_app(FakeScorer(), Limits(**json.loads(sys.argv[1]))), "127.0.0.1", 0)
