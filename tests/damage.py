"""Seeded damage to what users bring, fed to the readers under a cap on time and memory.

`python -m tests.damage FILE FIRST_SEED COUNT` prints each seed with its outcome. A traceback, a
hang or a blow-up ends the process, and the last seed printed is the one to blame.
"""

import io
import json
import random
import re
import resource
import signal
import sys
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl

import psutil

import bpviz
from bpviz.player.address import read_address
from bpviz.player.position import nearest
from bpviz.player.scenes import Player

MOST_SECONDS, MOST_BYTES = 20, 800_000_000  # processor time for one file; memory on top of idle
SCRAPS = [*(bytes([b]) for b in b',;\n"-\0\xff[}0.<'), b"e999", b"nan", b"99", b"\xff\xff"]
NUMBERS = [b"0", b"-1", b"200", b"65536", b"1048576", b"999999999", b"4294967295", b"9" * 5000]
VALUES = [None, True, "", "x", -1, 0, 1e308, 10**400, [], {}, [[]], [None], "\ud800", [[1] * 300]]
ONE_EPOCH = bpviz.Settings(max_epochs=1)


def scratched(content, chance):
    start = chance.randrange(len(content) + 1)
    end = start + chance.choice([0, 0, 1, 1, 4, 40, len(content)])
    return content[:start] + chance.choice([b"", *SCRAPS]) + content[end:]


def overwritten(content, chance):
    """Nothing moves, so a binary file's offsets still lead somewhere."""
    filled = [found.start() for found in re.finditer(rb"[^\0\xff]", content)] or [0]
    start, scrap = chance.choice(filled), chance.choice([b"\xff" * 4, b"\x7f\x7f", b"\xff", b"\0"])
    return content[:start] + scrap + content[start + len(scrap) :]


def replaced(pattern, others):
    def replace(content, chance):
        if not (places := list(re.finditer(pattern, content))):
            return content
        found = chance.choice(places)
        return content[: found.start()] + chance.choice(others) + content[found.end() :]

    return replace


def repeated(content, chance):
    start = chance.randrange(len(content) + 1)
    piece = content[start : start + chance.choice([1, 1, 3, 30])]
    return content[:start] + piece * chance.choice([2, 1000, 100_000]) + content[start:]


renumbered = replaced(rb"\d+", NUMBERS)
moved_far = replaced(rb'(?<=")[A-Z]\d+(?=")', [b"XFD1048576", b"ZZ99999", b"SF20000", b"ZZZZZZZ1"])
multiplied = replaced(
    rb"(?<=<table:table-row)|(?<=<table:table-cell)|(?<=<text:p)",
    [
        *(
            b' table:number-%s-repeated="%s"' % (what, count)
            for what in (b"rows", b"columns")
            for count in NUMBERS
        ),
        *(b'><text:s text:c="%s"/' % count for count in NUMBERS),
    ],
)
nested = replaced(rb"\d+", [b"[" * n + b"1" + b"]" * n for n in (1, 70, 900, 100_000)])
retyped = replaced(
    rb'(?<=: )("[^"]*"|[\d.]+|\[[^\[\]]*\])|\[[^\[\]]*\]', [json.dumps(v).encode() for v in VALUES]
)
IN_TEXT = [scratched, scratched, renumbered, repeated]


def inside_the_zip(content, chance):
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source:
            parts = {name: source.read(name) for name in source.namelist()}
    except Exception:  # an earlier blow hit the zip itself
        return content
    sheets = [name for name in parts if re.search(r"sheet\d|content|Strings", name)]
    name = chance.choice((chance.random() < 0.8 and sheets) or list(parts) or [""])
    blow = chance.choice([*IN_TEXT, multiplied if "mimetype" in parts else moved_far])
    parts[name] = blow(parts.get(name, b""), chance)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as target:
        for name, part in parts.items():
            target.writestr(name, part)
    return packed.getvalue()


BLOWS = {
    ".json": [*IN_TEXT, nested, retyped, retyped],
    ".link": [*IN_TEXT, nested],
    ".xls": [scratched, *[overwritten] * 5],
    ".xlsx": [scratched, overwritten, *[inside_the_zip] * 8],
    ".ods": [scratched, overwritten, *[inside_the_zip] * 8],
}


def damaged(content, ending, seed):
    chance = random.Random(seed)
    for _ in range(chance.choice([1, 1, 2, 3])):
        content = chance.choice(BLOWS.get(ending, IN_TEXT))(content, chance)
    return content


def use(path):
    """The file's name says which reader it is for."""
    if path.suffix == ".link":
        fields = dict(parse_qsl(path.read_text("latin-1")))
        (experiment, position, view, *_), problems = read_address(fields)
        run = bpviz.train(experiment, ONE_EPOCH)
        assert Player(run, view).frames([nearest(position, run, view)])["scenes"]
        return "message" if problems else "result"
    try:
        if "answers" in path.name:
            assert bpviz.check("worksheet" if "sheet" in path.name else "hagan", path)
        elif "rows" in path.name:
            assert len(bpviz.predict("xor", path))
        else:
            run = bpviz.train(bpviz.load(path), ONE_EPOCH)
            assert run.scores
            assert all(note.text("id") for note in run.data.notes)
    except bpviz.InputError as error:
        assert 0 < len(error.message.text("id")) < 3000
        return "message"
    return "result"


def main(sound, first, count):
    assert use(sound) == "result"
    cap = psutil.Process().memory_info().vms + MOST_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    content, broken = sound.read_bytes(), sound.with_name(f"damaged-{sound.name}")
    for seed in range(first, first + count):
        print(seed, end=" ", flush=True)
        broken.write_bytes(damaged(content, sound.suffix, seed))
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)  # its signal ends native code too
        print(use(broken), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
