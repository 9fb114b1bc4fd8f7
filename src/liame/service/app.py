"""The routes. Texts live for one request: nothing here logs or stores them."""

import io
from collections.abc import Collection as Names
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool

from liame import __version__
from liame.discourse.drawing import draw
from liame.discourse.parser import Parser
from liame.errors import LiameError
from liame.readers import ReadOptions
from liame.readers.containers import Collection
from liame.readers.source import Source
from liame.reports.pages import render_page
from liame.reports.records import to_json
from liame.reports.scores import Scored, text_of
from liame.scoring.result import Result
from liame.scoring.scorer import Scorer
from liame.service.guard import Guard
from liame.service.limits import Limits
from liame.service.schemas import ParseReply, ParseRequest, Results, ScoreRequest
from liame.text.document import Document

_UNPACKED_TIMES_THE_BODY = 10
_FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}


def create_app(
    scorer: Scorer, limits: Limits | None = None, host_names: Names[str] = ()
) -> FastAPI:
    bounds = limits or Limits()
    app = FastAPI(
        title="liame",
        version=__version__,
        # FastAPI's own pages for the docs load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, limits=bounds, host_names=host_names)
    app.add_exception_handler(RequestValidationError, _explain_invalid)
    app.add_exception_handler(LiameError, lambda _, error: _reply({"detail": str(error)}, 422))
    parser = cache(Parser)

    async def score_all(documents: list[Document], request: Request) -> list[Scored]:
        if len(documents) > bounds.texts:
            raise HTTPException(422, f"A request holds at most {bounds.texts:,} texts. Send fewer.")
        scored = []
        async for each in iterate_in_threadpool(scorer.with_results(documents)):
            scored.append(each)
            if await request.is_disconnected():
                break
        return scored

    @app.post("/v1/score", response_model=Result | Results)
    async def score(body: ScoreRequest, request: Request) -> Response:
        """Score one text or many. The records are those of `liame score --format jsonl`."""
        records = [result.to_record() for _, result in await score_all(body.documents(), request)]
        return _reply(records[0] if body.texts is None else {"results": records})

    @app.post("/v1/score-file", response_model=Results, openapi_extra={"requestBody": _FILE_BODY})
    async def score_file(
        request: Request,
        name: Annotated[str, Query(max_length=200, description="Its suffix sets the format.")],
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> Response:
        """Score the texts of the file that is the request's body. Each record carries its text."""
        content = await request.body()
        options = ReadOptions(text_column=text_column, id_column=id_column)
        collection = Collection(options, _UNPACKED_TIMES_THE_BODY * bounds.body_bytes)
        found = collection.read_named(Source(name, name, lambda: io.BytesIO(content)), alone=True)
        scored = await score_all(await run_in_threadpool(_take, found, bounds), request)
        return _reply({"results": [r.to_record() | {"text": text_of(d, r)} for d, r in scored]})

    @app.post("/v1/parse", response_model=ParseReply)
    def parse(body: ParseRequest) -> Response:
        """Parse one text into an RST tree."""
        parsed = parser().parse(body.text, lang=body.lang, markup=body.markup)
        return _reply(parsed.to_record() | {"svg": draw(parsed) if parsed.tree else None})

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the service is."""
        return {"status": "ok", "signature": scorer.signature}

    @app.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return HTMLResponse("".join(render_page("app")))

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse("".join(render_page("api", schema=app.openapi(), limits=bounds)))

    return app


def _take(documents: Iterable[Document], limits: Limits) -> list[Document]:
    """A file's texts, read no further than the limits, since a small file can unpack to much."""
    taken, size = [], 0
    for document in islice(documents, limits.texts + 1):
        taken.append(document)
        size += len(document.text)
        if size > limits.body_bytes:
            raise HTTPException(413, "The file holds too much text. Use 'liame score' for it.")
    return taken


def _explain_invalid(request: Request, error: Any) -> Response:
    """FastAPI's own reply would repeat the user's text."""
    first = error.errors()[0]
    return _reply({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)


def _reply(content: object, status: int = 200) -> Response:
    body = to_json(content).encode("utf-8", "backslashreplace")
    return Response(body, status, media_type="application/json")
