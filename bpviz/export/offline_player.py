"""One HTML file with the page's own player and its scenes. It fetches nothing."""

import json
from collections.abc import Iterator
from html import escape

from bpviz.algebra.tree import Quantity
from bpviz.explain.batches import as_shown, own_pattern
from bpviz.explain.calculator import Reckoner
from bpviz.explain.view import View
from bpviz.export import descriptions
from bpviz.export.selection import Selection
from bpviz.locales import say
from bpviz.player import bundle
from bpviz.player.position import Position
from bpviz.player.scenes import Json, Player, spell_position
from bpviz.progress import counted

PAGE = """<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ margin: 0; padding: 14px 20px 0; background: light-dark(#fff, #0e1117); }}
#player {{ --player-height: max(440px, calc(100vh - 80px)); }}
footer {{ padding: 10px 0; font-size: 13px; opacity: 0.8; }}
@media (max-width: 700px) {{ body {{ padding: 10px; }} }}
{styles}
</style>
</head>
<body>
<main id="player"><p>{needs_scripts}</p></main>
<footer>{about}</footer>
<script id="frames" type="application/json">{frames}</script>
<script type="module">
import {{ Player }} from "{code}";
const frames = JSON.parse(document.getElementById("frames").textContent);
new Player(document.getElementById("player"), null).receive(frames);
</script>
</body>
</html>
"""


def page(selection: Selection, view: View) -> Iterator[bytes]:
    settings = descriptions.settings_in_words(selection.run, view)
    rates = (
        f"{descriptions.setting_name(name, view)} = {settings[name]}"
        for name in selection.run.settings.update_rule.fields
    )
    about = f"{descriptions.introduction(selection, view)} {'; '.join(rates)}. "
    about += descriptions.rounding_note(view)
    frames = json.dumps(_frames(selection, view), ensure_ascii=False, separators=(",", ":"))
    yield PAGE.format(
        lang=view.lang,
        title=escape(f"{say('export.doc.title', view.lang)} · {selection.describe(view.lang)}"),
        styles=bundle.styles(),
        # The player replaces it. Unlike <noscript>, it shows however the script was stopped.
        needs_scripts=escape(say("player.needs_scripts", view.lang)),
        about=escape(about),
        frames=frames.replace("</", r"<\/").replace(
            "<!", r"\u003c!"
        ),  # or a name could end <script>
        code=bundle.module_address("player.js"),
    ).encode(errors="replace")


def _frames(selection: Selection, view: View) -> Json:
    ready = {
        (values.trace.epoch, own_pattern(values).trace.pattern): values
        for values, _ in as_shown(
            Reckoner(selection.run, view), selection.epochs, selection.patterns
        )
    }
    player = Player(selection.run, view, ready)
    shown = [Position(*place) for place in ready]
    stops = [
        Position(epoch, selection.patterns[-1], Quantity("error"))
        for epoch in selection.epochs
        if selection.ends_epochs()
    ]
    scalings = [Position(*place, Quantity("scale")) for place in ready]
    places = [Position(step=Quantity("W_first")), *shown, *scalings, *stops]
    frames = player.frames(
        position for place in counted(places, "page") for position in player.pages(place)
    )

    start, end = spell_position(shown[0]), spell_position((stops or shown)[-1])
    scaling = spell_position(next(player.pages(scalings[0])))
    for scene in frames["scenes"].values():  # the buttons lead to what this file holds
        scene["links"] |= {"start": start, "end": end}
        if scene["chapter"] == "weights":
            scene["links"] |= {"pattern": start, "scaling": scaling}
    return frames | {"position": start}
