"""`bpviz` with no command: serve the app."""

import socket
from collections.abc import Sequence
from pathlib import Path

from bpviz.engine.compiler import load_numba
from bpviz.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def serve(host: str, port: int | None, open_browser: bool, names: Sequence[str]) -> None:
    _check_address(host, port)
    load_numba()  # if that fails, say so now, not in a browser
    # A wheel carries the app inside the package; a clone has it at the top.
    folder = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
    flags = [f"--server.address={host}"]
    if not open_browser:
        flags.append("--server.headless=true")
    if names:
        flags += [f"--server.allowedHosts={name}" for name in (*names, host, *_THIS_COMPUTER)]
    if port:
        flags.append(f"--server.port={port}")

    from streamlit.web.cli import main

    main(["run", str(folder / "app.py"), *flags], prog_name="streamlit", standalone_mode=False)


def _check_address(host: str, port: int | None) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            "errors.cannot_listen", host=host, port=str(port or 8501), cause=cause
        ) from None
