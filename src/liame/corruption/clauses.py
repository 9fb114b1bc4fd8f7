"""Cut a parsed sentence into event phrases."""

from collections.abc import Iterator
from typing import Any

from liame.corruption.phrases import NEGATIONS, subject_of

# A subordinate clause stays with its verb: alone, it would be told as a fragment.
_CLAUSES = ("conj", "parataxis", "ccomp")
# Without these, a writer must guess how two events relate, and often guesses wrong.
_TURNS = frozenset("but or nor so however when where why how mas ou nem porém quando como".split())
_ASIDES = ("intj", "discourse")
_RELATIVE = ("relcl", "acl:relcl")


def events_of(parse: Any) -> Iterator[str]:
    """For each clause: its subject, verb and complements, in the sentence's order."""
    clauses: dict[int, list[Any]] = {}
    for token in parse:
        # The word that joins two clauses goes with the second.
        joined = [c for c in token.head.rights if c.i > token.i and _opens_a_clause(c)]
        is_turn = (
            token.dep_ in ("cc", "advmod") and token.lower_ in _TURNS and token.i > token.head.i
        )
        if is_turn and joined:
            clauses.setdefault(joined[0].i, []).append(token)
            continue
        line = [token, *token.ancestors]
        depth = next(at for at, each in enumerate(line) if _opens_a_clause(each))
        if not any(_is_dropped(each, line[depth]) for each in line[:depth]):
            clauses.setdefault(line[depth].i, []).append(token)
    for head, tokens in clauses.items():
        verb = parse[head]
        if verb.dep_ == "conj" and not subject_of(verb):
            shared = next(filter(None, map(subject_of, verb.ancestors)), [])
            turn = tokens[0].lower_ in _TURNS
            tokens = [*tokens[:turn], *shared, *tokens[turn:]]
        yield "".join(
            token.text + (token.whitespace_ if after is None or after.i == token.i + 1 else " ")
            for token, after in zip(tokens, [*tokens[1:], None], strict=True)
        )


def _opens_a_clause(token: Any) -> bool:
    while token.head != token:
        roles = {child.dep_ for child in token.children}
        is_verbal = token.pos_ in ("VERB", "AUX") or "cop" in roles
        # A reported clause stays with its verb, unless it is a quotation that comes first.
        is_reported = token.dep_ == "ccomp" and token.i > token.head.i
        is_finite = token.dep_ == "conj" or subject_of(token)
        if token.dep_ not in _CLAUSES or not is_verbal or is_reported or not is_finite:
            return False
        token = token.head
    return True


def _is_dropped(token: Any, verb: Any) -> bool:
    if token.dep_ in _ASIDES or token.is_space or token.text == '"':
        return True
    if token.dep_ in _RELATIVE:
        # Only a comma shows that the noun can do without it.
        start = token.left_edge.i
        return "," in (token.doc[start].text, token.doc[max(0, start - 1)].text)
    if token.head != verb or token.lower_ in NEGATIONS | _TURNS:
        return False
    if token.dep_ == "advmod":
        # A plain adverb after its verb often completes it, as in "went home".
        return bool(token.i < verb.i or token.lower_.endswith(("ly", "mente")))
    return token.dep_ == "cc" or (token.dep_ == "punct" and token.text not in ("-", ","))
