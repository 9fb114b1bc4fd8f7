"""The 18 classes of relation, and the treebanks' names for them."""

import re
from typing import Literal

Nuclearity = Literal["NN", "NS", "SN"]

# For each class: its nuclearities, then the names that map to it. `*` stands for any ending.
_TABLE = {
    "Attribution": ("NS SN", "attribution-*"),
    "Background": (
        "NS SN",
        "circumstance preparation context-* organization-heading organization-preparation",
    ),
    "Cause": (
        "NN NS SN",
        "result volitional-cause volitional-result non-volitional-cause non-volitional-result "
        "nonvolitional-cause nonvolitional-result causal-*",
    ),
    "Comparison": ("NN NS SN", ""),
    "Condition": ("NN NS SN", "otherwise contingency-condition"),
    "Contrast": ("NN NS SN", "antithesis concession adversative-*"),
    "Elaboration": ("NS SN", "parenthetical elaboration-* purpose-attribute"),
    "Enablement": ("NS SN", "purpose purpose-goal"),
    "Evaluation": ("NN NS SN", "conclusion interpretation evaluation-comment"),
    "Explanation": ("NN NS SN", "evidence justify motivation explanation-*"),
    "Joint": ("NN", "list joint-list joint-disjunction joint-other"),
    "Manner-Means": ("NS SN", "manner means mode-*"),
    "Same-Unit": ("NN", ""),
    "Summary": ("NN NS SN", "restatement restatement-*"),
    "Temporal": ("NN NS SN", "sequence joint-sequence"),
    "TextualOrganization": ("NN", ""),
    "Topic-Change": ("NN NS", ""),
    "Topic-Comment": ("NN NS SN", "question solutionhood topic-* organization-phatic"),
}
_CLASS_OF = {
    name: relation
    for relation, (_, names) in _TABLE.items()
    for name in (relation.lower(), *names.split())
}
_NUCLEARITIES: tuple[Nuclearity, ...] = ("NN", "NS", "SN")

RELATIONS = tuple(_TABLE)
LABELS = tuple(
    (nuclearity, relation)
    for relation, (allowed, _) in _TABLE.items()
    for nuclearity in _NUCLEARITIES
    if nuclearity in allowed
)
NUCLEI_ONLY = frozenset(relation for relation, (allowed, _) in _TABLE.items() if allowed == "NN")


def relation_class(name: str) -> str | None:
    name = re.sub(r"-[esn]$", "", name.strip().lower())
    return _CLASS_OF.get(name) or _CLASS_OF.get(name.partition("-")[0] + "-*")
