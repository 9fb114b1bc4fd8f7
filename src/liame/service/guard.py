"""Turn away other web sites, oversized bodies and more work than the queue holds."""

import asyncio
import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from liame.service.limits import Limits

_SECONDS_FOR_A_BODY = 60
_REPLY_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, limits: Limits, host_names: Collection[str]) -> None:
        self._app = app
        self._limits = limits
        self._host_names = {"localhost", *map(str.lower, host_names)}
        self._at_work = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        is_work = scope["method"] == "POST"
        if refusal := self._refusal(Headers(scope=scope), is_work=is_work):
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await reply(scope, receive, send_marked)
        self._at_work += is_work
        try:
            return await self._app(scope, self._bounded(receive), send_marked)
        finally:
            self._at_work -= is_work

    def _refusal(self, headers: Headers, *, is_work: bool) -> HTTPException | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(re.sub(r":\d+$", "", host)):
            return HTTPException(403, "Unknown host name. Start the server with --allow-host.")
        foreign_origin = headers.get("origin", f"://{host}").lower().partition("://")[2] != host
        foreign_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if foreign_origin or (is_work and foreign_site):
            return HTTPException(403, "Other web sites may not use this service.")
        if int(headers.get("content-length", 0)) > self._limits.body_bytes:
            return self._too_large()
        if is_work and self._at_work >= self._limits.queue:
            return HTTPException(429, "The queue is full. Try again soon.", {"Retry-After": "1"})
        return None

    def _is_ours(self, name: str) -> bool:
        """Another site can point a name of its own at us, but not an address."""
        try:
            ipaddress.ip_address(name.strip("[]"))
        except ValueError:
            return name in self._host_names
        return True

    def _bounded(self, receive: Receive) -> Receive:
        size = 0
        deadline: float | None = asyncio.get_running_loop().time() + _SECONDS_FOR_A_BODY

        async def receive_within_limits() -> Message:
            nonlocal size, deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body took too long to arrive.") from None
            size += len(message.get("body", b""))
            if size > self._limits.body_bytes:
                raise self._too_large()
            deadline = deadline if message.get("more_body") else None
            return message

        return receive_within_limits

    def _too_large(self) -> HTTPException:
        limit = f"{self._limits.body_bytes:,}"
        return HTTPException(413, f"The body is over {limit} bytes. Send it in parts.")
