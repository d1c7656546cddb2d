"""The player's script and styles as single texts, for a page that fetches nothing."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path

_ASSETS = Path(__file__).with_name("assets")


def module_address(name: str) -> str:
    """One of the player's modules as a data address."""
    return _data_address("text/javascript", script(_ASSETS / name).encode())


@cache
def script(path: Path) -> str:
    """An ES module with its imports inlined as data addresses: there is no build step."""

    def inlined(found: re.Match[str]) -> str:
        return f'from "{_data_address("text/javascript", script(path.parent / found[1]).encode())}"'

    return re.sub(r'from "(\.[\w./]+\.js)"', inlined, path.read_text("utf-8"))


@cache
def styles() -> str:
    font = _data_address("font/woff2", (_ASSETS / "math.woff2").read_bytes())
    names = "player.css", "pictures.css", "matrices.css"
    sheets = ((_ASSETS / name).read_text("utf-8") for name in names)
    return "\n".join(sheets).replace("math.woff2", font)


def _data_address(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"
