import logging
from typing import Annotated

from typer import Option

from liame.cache import cache_root
from liame.cli.models import DEFAULT, resolve_model
from liame.modelstore.folder import FAST, ModelFolder
from liame.scoring.scorer import Scorer

log = logging.getLogger(__name__)

_PARSER = "parser"
_SHIPPED = (DEFAULT, FAST, _PARSER)


def download(
    model: Annotated[
        list[str] | None,
        Option(
            help=f"Any of {', '.join(_SHIPPED)}, or a model folder. May be repeated.",
            show_default="all three",
        ),
    ] = None,
) -> None:
    """Fetch and prepare the models now, for a container or a machine with no network."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from liame.discourse.parser import Parser
    from liame.text.letters import identifier

    identifier()
    for name in model or _SHIPPED:
        if name == _PARSER:
            Parser()
        elif name not in _SHIPPED and _is_a_parser(name):
            Parser(name)
        else:
            Scorer(resolve_model(name))
        log.info("Ready: %s.", name)
    log.info("For another machine, copy %s and %s.", cache_root(), HF_HUB_CACHE)


def _is_a_parser(folder: str) -> bool:
    return ModelFolder.open(folder, "scorer", "classifier", "parser").description.task == "parser"
