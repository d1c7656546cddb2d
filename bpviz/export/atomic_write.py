"""Writing a file whole or not at all."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from bpviz.errors import InputError, quoted


def write_file(path: Path, chunks: Iterable[bytes]) -> None:
    """A failure leaves no half-written file, and an existing one as it was."""
    target = path.resolve()
    draft = target.parent / f".bpviz-{secrets.token_hex(8)}.part"
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
        draft.replace(target)
    except OSError as error:
        raise InputError("errors.unwritable", name=quoted(path), cause=error.strerror) from None
    finally:
        if draft.exists():
            draft.unlink()
