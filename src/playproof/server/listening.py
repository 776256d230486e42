"""The socket, and Uvicorn on it."""

import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from playproof.base.errors import PlayproofError

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # longer than a proxy's, so that it is never this end that hangs up
_OPEN_FILES = 10_240


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything else starts, so that a taken port is a plain error."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise PlayproofError(
            f"cannot listen on {host}, port {port}: {reason}; try another --host or --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=5,
        )
    )


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    if sys.platform != "win32":
        import resource

        # A browser opens six connections, and a class has 200 browsers.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            wanted = _OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    os.environ["PYTHONSAFEPATH"] = "1"  # workers must not import from the current folder
    sys.setswitchinterval(0.001)  # a commit waits for the interpreter's lock many times over
    gc.freeze()  # a full collection of all that has been imported would stall every request
    # Uvicorn raises the signal again once it has stopped, and the database is yet to be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
