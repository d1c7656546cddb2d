"""The player's diagram as an SVG file, with every number of the first chosen pattern."""

from collections.abc import Iterator
from xml.etree import ElementTree

from bpviz.explain.calculator import Reckoner
from bpviz.explain.view import View
from bpviz.export.blocks import without_controls
from bpviz.export.drawing import BACKWARD, FORWARD, INK, MINUS, PLUS
from bpviz.export.selection import Selection
from bpviz.locales import say
from bpviz.locales.numbers import network_shape
from bpviz.player.script import script
from bpviz.player.slots import filled
from bpviz.player.stage import Names

# By tag and by class. They are attributes, because slide programs read little CSS.
_LOOKS = {
    "svg": {"font-family": "STIX Two Text, Cambria, Times New Roman, serif", "font-size": "17"},
    "text": {"fill": INK, "text-anchor": "middle"},
    "rect": {"fill": "white", "stroke": INK},
    "circle": {"fill": "white", "stroke": INK},
    "plus": {"stroke": PLUS},
    "minus": {"stroke": MINUS, "stroke-dasharray": "7 3"},
    "forward": {"fill": FORWARD},
    "backward": {"fill": BACKWARD},
    "below": {"font-size": "15"},
    "name": {"font-size": "14"},
    "title": {"font-size": "14", "font-weight": "bold"},
}


def diagram(selection: Selection, view: View) -> Iterator[bytes]:
    run, trace = selection.run, next(selection.traces())
    values = Reckoner(run, view).at(trace)
    page = script("pattern", values.net, view.replace(detail="matrix"), Names.of(run, view.lang), 0)
    markup = filled(page.markup["diagram"], page.slots.fill(values))
    root = ElementTree.fromstring(without_controls(markup))
    for unit in root.iter("g"):
        _keep_latest(unit)
    for element in root.iter():
        for name in (element.tag, *element.attrib.pop("class", "").split()):
            element.attrib |= _LOOKS.get(name, {})
    width, height = root.attrib["viewBox"].split()[2:]
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "width": width, "height": height}
    shape = network_shape(run.plan.sizes)
    root.attrib["aria-label"] = say("export.doc.network_caption", view.lang, shape=shape)
    root.insert(0, ElementTree.Element("rect", width="100%", height="100%", fill="white"))
    yield ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)


def _keep_latest(unit: ElementTree.Element) -> None:
    """Of the labels that a unit shows step by step, keep its signal and the δ below it."""
    labels = [label for label in unit if "data-label" in label.attrib]
    latest = {label.get("class"): label for label in labels}
    for label in labels:
        if label not in (latest.get("forward"), latest.get("backward below")):
            unit.remove(label)
