"""Serves the built pages. Each may load from this server and from nowhere else."""

import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, cast

from fastapi import APIRouter
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).with_name("static")

# Address: the folder in web/src, and the title.
PAGES = {
    "/": ("home", "Playproof"),
    "/catabot": ("catabot", "Catabots · Playproof"),
    "/owner": ("owner", "Problems and contests · Playproof"),
    "/teacher": ("owner", "Your contest · Playproof"),
    "/sweeper": ("sweeper", "Sweeper · Playproof"),
    "/studio": ("studio", "Studio · Playproof"),
    "/playtest": ("playtest", "Playtest · Playproof"),
}

# The nonce is for the editor, which writes its own style sheet.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

_DOCUMENT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="theme-color" content="#1d1940">
<meta property="csp-nonce" nonce="{nonce}">
<title>{title}</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/{name}.css">
<script type="module" src="/assets/{name}.js"></script>
<div id="app"></div>
<noscript>This page needs JavaScript.</noscript>
</html>
"""

_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}


class _Assets(StaticFiles):
    def get_path(self, scope: Scope) -> str:
        return super().get_path({"path": scope["path_params"]["path"]})

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # A part's name holds its hash, so it never changes.
        lasting = Path(path).parent.name == "parts"
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if lasting else "no-cache"
        response.headers["X-Content-Type-Options"] = "nosniff"
        # Windows takes types from its registry, where scripts are often plain text.
        if media_type := _TYPES.get(Path(path).suffix):
            response.headers["Content-Type"] = media_type
        return response


def _page(name: str, title: str) -> Callable[[], Awaitable[Response]]:
    async def show() -> Response:
        if not (STATIC / f"{name}.js").is_file():
            advice = "This page has not been built. Run: python3 web/tasks.py build\n"
            return PlainTextResponse(advice, status_code=503)
        nonce = secrets.token_urlsafe(16)
        headers = {
            "Content-Security-Policy": _POLICY.format(nonce=nonce),
            "Cache-Control": "no-cache",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
        return HTMLResponse(_DOCUMENT.format(name=name, title=title, nonce=nonce), headers=headers)

    return show


def _router() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    for address, page in PAGES.items():
        routes.add_api_route(address, _page(*page), methods=["GET", "HEAD"])
    assets = GZipMiddleware(_Assets(directory=STATIC, check_dir=False), compresslevel=4)
    # Starlette takes any ASGI application here, though its annotation asks for a function.
    routes.add_route("/assets/{path:path}", cast(Any, assets), methods=["GET", "HEAD"])
    return routes


router = _router()
