"""Who may run a program: the owner, and whoever sits at the server's own machine."""

import re
from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from playproof.server.access import Site

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?")
_FROM_A_PROXY = re.compile(r"via|.*forwarded.*|.*(real|client|connecting)-ip|x-original-.*")


def is_local(request: Request) -> bool:
    """Whether a request is direct, same-origin and addressed to loopback.

    The Host rules out a name that has been rebound to this machine, and the origin another site's
    page. A proxy on this machine shows by its headers or, as nginx does unless told, by HTTP/1.0.
    """
    headers, host = request.headers, request.headers.get("host", "").lower()
    return (
        request.client is not None
        and _is_loopback(request.client.host)
        and request.scope["http_version"] != "1.0"
        and not any(map(_FROM_A_PROXY.fullmatch, headers))
        and _LOOPBACK_HOST.fullmatch(host) is not None
        and headers.get("origin", f"http://{host}").lower() == f"http://{host}"
        and headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    )


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


_token = HTTPBearer(scheme_name="token", auto_error=False)  # for the OpenAPI document


async def _designer(request: Request, site: Site, _: Annotated[object, Depends(_token)]) -> None:
    if not is_local(request):
        await site.gate.require(request.headers, "owner")


DESIGNER = Depends(_designer)
