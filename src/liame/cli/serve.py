import logging
import socket
from pathlib import Path
from typing import Annotated

from typer import Option

from liame.cli.options import Device, Threads
from liame.errors import LiameError, require_extra
from liame.scoring.scorer import Scorer
from liame.service.limits import Limits

log = logging.getLogger(__name__)

_DEFAULTS = Limits()


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="A host name by which clients reach the service.")
    ] = None,
    max_body: Annotated[int, Option(min=1, help="Bytes in a request.")] = _DEFAULTS.body_bytes,
    max_texts: Annotated[int, Option(min=1, help="Texts in a request.")] = _DEFAULTS.texts,
    max_queue: Annotated[int, Option(min=1, help="Requests at work or waiting.")] = _DEFAULTS.queue,
    model: Annotated[Path | None, Option(help="A folder that 'liame train' wrote.")] = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Serve the HTTP API and a web page."""
    require_extra("serve", "liame serve")
    import uvicorn

    from liame.service.app import create_app

    scorer = Scorer(model, threads=threads, device=device)
    app = create_app(scorer, Limits(max_body, max_texts, max_queue), [host, *(allow_host or ())])
    is_ipv6 = ":" in host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise LiameError(
            f"Cannot listen on {host}:{port} ({error}). Try another --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    log.info("Serving at http://%s:%d", f"[{host}]" if is_ipv6 else host, listener.getsockname()[1])
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
