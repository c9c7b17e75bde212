"""Running the application."""

import ipaddress
import signal
import socket
import sys
import threading
from typing import Any

from scan4mc.core.errors import InputError, require_extra
from scan4mc.web.settings import ServerSettings

_SHUTDOWN_SECONDS = 2


def serve(**options: Any) -> None:
    """Serve the page until interrupted. `options` are the fields of ServerSettings."""
    settings = ServerSettings(**options)
    uvicorn = require_extra("uvicorn", "web")
    require_extra("fastapi", "web")
    require_extra("python_multipart", "web")
    from scan4mc.web.app import create_app

    # uvicorn's own logging configuration would close every handler that the process already has.
    config = uvicorn.Config(
        create_app(settings),
        log_config=None,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    # Closing the terminal must delete the files too, as Ctrl-C does. nohup is left to do its job.
    if (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN
    ):
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))
    with _listen(settings) as listener:
        _announce(*listener.getsockname()[:2])
        server.run([listener])


def _listen(settings: ServerSettings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {settings.host}, port {settings.port}: {error}. Try another --port."
        ) from error


def _announce(host: str, port: int) -> None:
    address = ipaddress.ip_address(host)
    shown = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    print(f"Open http://{shown}:{port}/ in a browser. Ctrl-C stops the server.", file=sys.stderr, flush=True)
    if not address.is_loopback:
        print("There is no login: anyone who can reach this port can run scans.", file=sys.stderr, flush=True)
