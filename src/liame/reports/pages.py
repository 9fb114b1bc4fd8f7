"""Self-contained web pages: styles and scripts inline, and a policy that lets nothing else run."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from liame.reports.destination import Destination
from liame.reports.records import to_json
from liame.reports.words import ASSETS, all_words

_SCRIPTS = {"report": ("results.js", "report.js"), "app": ("results.js", "app.js")}


def render_page(name: str, **values: Any) -> Iterator[str]:
    """The page in pieces, so that a long report is never whole in memory."""
    script = "".join(_asset(file) for file in _SCRIPTS.get(name, ()))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    ) + "; connect-src 'self'" * (name == "app")
    shared = {"script": Markup(script), "style": Markup(_asset("page.css")), "words": all_words()}
    template = _environment().get_template(f"{name}.html")
    return template.generate({"lang": None, "policy": policy, **shared, **values})


def write_page(name: str, destination: Destination, **values: Any) -> None:
    with destination.open() as out:
        out.writelines(render_page(name, **values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["data"] = lambda value: Markup(to_json(value).replace("<", "\\u003c"))
    environment.filters["svg_address"] = lambda svg: (
        "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    )
    return environment


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
