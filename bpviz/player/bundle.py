"""The player's script and styles as single texts, for a page that fetches nothing."""

import re
from base64 import b64encode
from functools import cache
from importlib.resources import files

_ASSETS = files(__package__) / "assets"


@cache
def module_address(name: str) -> str:
    """An ES module as a data address, with its imports inlined likewise: there is no build step."""
    code = re.sub(
        r'from "\./(\w+\.js)"',
        lambda found: f'from "{module_address(found[1])}"',
        (_ASSETS / name).read_text("utf-8"),
    )
    return _data_address("text/javascript", code.encode())


@cache
def styles() -> str:
    font = _data_address("font/woff2", (_ASSETS / "math.woff2").read_bytes())
    sheets = ((_ASSETS / name).read_text("utf-8") for name in ("player.css", "pictures.css"))
    return "\n".join(sheets).replace("math.woff2", font)


def _data_address(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"
