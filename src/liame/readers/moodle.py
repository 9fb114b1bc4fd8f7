"""What is particular to Moodle: forum exports, web-service replies and paths of submissions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from liame.readers.columns import find_column, plain_name
from liame.text.document import Document

_SUBMISSION = re.compile(r"_(\d+)_assignsubmission_")
_MARKUP = re.compile(r"<[a-zA-Z/!]|&#?\w+;")
_UNSET = {"", "0", "0.0", "0,0", "none", "false", "falso", "no", "não"}


def is_forum(columns: Sequence[str]) -> bool:
    marks = ("messageformat", "privatereplyto", "isprivatereply", "discussion", "discussionid")
    return bool(find_column(columns, "message") and find_column(columns, *marks))


def names_a_person(column: str) -> bool:
    return plain_name(column).startswith(("user", "author", "privatereplyto", "html"))


def as_post(document: Document, row: dict[str, Any]) -> Document:
    post = {plain_name(name): value for name, value in row.items()}
    if reason := _reason_to_skip(post):
        return Document("", document.id, status="skipped", message=reason)
    # An export with "remove HTML" ticked has no markup left, whatever its format says.
    is_html = str(post.get("messageformat")) == "1" and _MARKUP.search(document.text)
    return replace(document, markup="html") if is_html and document.markup == "auto" else document


def submission_number(path: str) -> str | None:
    """The number that Moodle puts after the student's name."""
    found = _SUBMISSION.search(path)
    return found[1] if found else None


def _reason_to_skip(post: dict[str, Any]) -> str | None:
    def is_set(*names: str) -> bool:
        return any(str(post.get(name)).strip().lower() not in _UNSET for name in names)

    if is_set("deleted", "isdeleted"):
        return "The post was deleted."
    if is_set("privatereplyto", "isprivatereply"):
        return "The post is a private reply."
    capabilities = post.get("capabilities")
    if isinstance(capabilities, dict) and not capabilities.get("view", True):
        return "The post is hidden from the account that fetched it."
    return None
