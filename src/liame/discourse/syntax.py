"""Part-of-speech tags and stop words, from spaCy."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from liame.errors import LiameError, require_extra

DEFAULT_PIPELINES = {"pt": "pt_core_news_md", "en": "en_core_web_sm"}
POS_TAGS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)


def choose_pipelines(
    named: list[str] | None, defaults: Mapping[str, str] = DEFAULT_PIPELINES
) -> dict[str, str]:
    """Each name, such as `pt_core_news_lg` or `pt=FOLDER`, replaces its language's default."""
    pipelines = dict(defaults)
    for each in named or ():
        lang, is_assigned, name = each.partition("=")
        lang, name = (lang, name) if is_assigned else (each[:2], each)
        if lang not in pipelines:
            raise LiameError(f"'{each}' names no language. Write pt={name} or en={name}.")
        load_pipeline(name)
        pipelines[lang] = name
    return pipelines


def pipeline_for(lang: str | None, pipelines: Mapping[str, str]) -> Any:
    return load_pipeline(pipelines[lang or "en"])


@cache
def load_pipeline(name: str, *, whole: bool = False) -> Any:
    """Tags alone, or with `whole` the dependency parse and the lemmas too."""
    require_extra("syntax", "Tagging parts of speech")
    import spacy

    try:
        pipeline = spacy.load(name, exclude=["ner"] if whole else ["ner", "lemmatizer"])
    except OSError as error:
        raise LiameError(
            f"The spaCy pipeline '{name}' is missing. Run: python -m spacy download {name}"
        ) from error
    # English tags are refined by rules that read the parse. A morphologiser needs none.
    if not whole and pipeline.has_pipe("morphologizer") and pipeline.has_pipe("parser"):
        pipeline.disable_pipe("parser")
    return pipeline


@cache
def stop_words(lang: str | None) -> frozenset[str]:
    require_extra("syntax", "Leaving out stop words")
    words: frozenset[str] = import_module(f"spacy.lang.{lang}.stop_words").STOP_WORDS
    return words
