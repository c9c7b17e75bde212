"""Keeping other sites' pages from using the server through a visitor's browser."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_RESPONSE_HEADERS = {
    # Inline styles are allowed for the plots. No script runs but the server's own files.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class SameSiteGuard:
    def __init__(self, app: ASGIApp, host_names: Iterable[str]) -> None:
        self._app = app
        self._host_names = {"localhost", *(name.lower() for name in host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        app = self._app if refusal is None else JSONResponse({"detail": refusal}, 403)
        await app(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_own(host):
            return (
                "This server does not go by that name. Use its address, or start it with --allow-host NAME."
            )
        follows_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}") or (
            headers.get("sec-fetch-site") not in (None, "none", "same-origin") and not follows_link
        ):
            return "Pages of other sites may not use this server."
        return None

    def _is_own(self, host: str) -> bool:
        """Another site can point its own name here (DNS rebinding), but it cannot do that with an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._host_names:
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True
