"""Serves the built pages. Each may load from this server and from nowhere else."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any, cast

from fastapi import APIRouter
from jinja2 import Environment, PackageLoader
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from playproof.server.services import Page

STATIC = Path(__file__).parents[1] / "static"

_TEMPLATES = Environment(loader=PackageLoader("playproof.server.common"), autoescape=True)

# The nonce is for the editor, which writes its own style sheet.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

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


def _page(page: Page) -> Callable[[], Awaitable[Response]]:
    async def show() -> Response:
        if not (STATIC / f"{page.folder}.js").is_file():
            advice = "This page has not been built. Run: python3 web/tasks.py build\n"
            return PlainTextResponse(advice, status_code=503)
        nonce = secrets.token_urlsafe(16)
        headers = {
            "Content-Security-Policy": _POLICY.format(nonce=nonce),
            "Cache-Control": "no-cache",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
        document = _TEMPLATES.get_template("page.html").render(page=page, nonce=nonce)
        return HTMLResponse(document, headers=headers)

    return show


def router_for(pages: Mapping[str, Page]) -> APIRouter:
    """The routes of these pages, by address, and of the files that they load."""
    routes = APIRouter(include_in_schema=False)
    for address, page in pages.items():
        routes.add_api_route(address, _page(page), methods=["GET", "HEAD"])
    assets = GZipMiddleware(_Assets(directory=STATIC, check_dir=False), compresslevel=4)
    # Starlette takes any ASGI application here, though its annotation asks for a function.
    routes.add_route("/assets/{path:path}", cast(Any, assets), methods=["GET", "HEAD"])
    return routes
