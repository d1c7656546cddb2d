"""What a check of gradients found, and how a tutor would say it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent

import numpy as np

from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.html import Code, html_of
from bpviz.export.terminal import terminal_text
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape, plain_number
from bpviz.practice.feedback import mistake_name
from bpviz.practice.mistakes import MISTAKES
from bpviz.practice.programs import describing
from bpviz.practice.programs.bugs import RARE
from bpviz.practice.programs.code import line_of, name_of
from bpviz.practice.programs.describing import Convention
from bpviz.practice.programs.layouts import Layout
from bpviz.practice.programs.search import Fit, Part, Search

Said = Paragraph | Table | Code
MOST_LINES = 2  # of a mistake that is made in every layer


@dataclass(frozen=True, eq=False, repr=False)
class GradientCheck:
    """What `bpviz.check_gradients` found. Print it, or take `text("id")`.

    Attributes
    ----------
    ok : bool
    layer : int or None
        The wrong layer nearest to the output, counted from 1.
    mistakes : tuple of str
        Every name that explains all of that layer's numbers.
    layout : Layout
        How the arrays were read: its `patterns`, `weights`, `bias` and `targets`.
    """

    _search: Search
    lang: str = "en"

    @property
    def ok(self) -> bool:
        return self.layer is None

    @property
    def layer(self) -> int | None:
        return self._search.layer or None

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(fit.suspect.name for fit in self._search.fits if fit.suspect.name not in RARE)

    @property
    def layout(self) -> Layout:
        return self._search.program.layout

    def __bool__(self) -> bool:
        """So that `assert bpviz.check_gradients(…)` can fail."""
        return self.ok

    def as_dict(self) -> dict[str, object]:
        found = {"ok": self.ok, "layer": self.layer, "mistakes": list(self.mistakes)}
        return {**found, "layout": self.layout._asdict(), "text": self.text()}

    def text(self, lang: str | None = None) -> str:
        texts = (
            indent(b.text, "    ") if isinstance(b, Code) else terminal_text([b]).rstrip()
            for b in self.blocks(lang)
        )
        return "\n".join(line.rstrip() for line in "\n\n".join(texts).splitlines())

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return html_of(self.blocks())

    def blocks(self, lang: str | None = None) -> list[Said]:
        with np.errstate(all="ignore"):
            return list(self._blocks(View(lang=lang or self.lang).lang))

    @cached_property
    def _right_if(self) -> Message | None:
        if other_loss := describing.other_loss(self._search):
            return other_loss
        right = (setting for setting, tried in self._other_settings if not tried.layer)
        return next((Message("code.right_if.setting", setting=each) for each in right), None)

    @cached_property
    def _other_settings(self) -> list[tuple[str, Search]]:
        return [] if self.mistakes else describing.other_settings(self._search)

    def _blocks(self, lang: str) -> Iterator[Said]:
        yield Paragraph(self._verdict(lang))
        yield Paragraph(self._reading(lang))
        yield self._table(lang)
        if self.ok:
            if names := describing.too_short(self._search):
                yield Paragraph(say("code.too_short", lang, names=", ".join(names)))
            return
        findings = list(self._findings(lang))
        yield from findings
        if self.layout.bias in ("first", "last") and any(isinstance(b, Code) for b in findings):
            yield Paragraph(say("code.folded", lang))

    def _findings(self, lang: str) -> Iterator[Said]:
        search = self._search
        fits = [fit for fit in search.fits if (fit.suspect.name in RARE) != bool(self.mistakes)]
        if self._right_if:  # then the choice of loss is all that there is to mend
            for fit in fits:
                if fit.suspect.name in ("sum_not_mean", "half"):
                    yield from self._mistake(fit, lang)
            return
        carried = bool(fits) and fits[0].explains_all
        convention = None if carried else describing.output_convention(search)
        if len(fits) > 1:
            yield Paragraph(say("code.several_fit", lang))
        if not self.mistakes and not convention:
            said = [Message("code.none_fits"), *describing.differences(search)]
            if self._other_settings and not search.right_layers:
                said.append(Message("code.output_if.setting", setting=self._other_settings[0][0]))
            yield Paragraph(" ".join(sentence.text(lang) for sentence in said))
        for fit in fits:
            yield from self._mistake(fit, lang)
        if convention:
            yield from self._behind(convention, lang, is_told=bool(self.mistakes))
            return
        if not fits:
            yield Paragraph(say("code.right_lines", lang))
            yield Code("\n".join(self._right_lines()))
        if len(search.wrong_layers) > 1:
            yield Paragraph(say("code.carried" if carried else "code.mend_first", lang))

    def _behind(self, convention: Convention, lang: str, is_told: bool) -> Iterator[Said]:
        """A student who keeps their convention on purpose still needs to hear of the real bug."""
        rest = GradientCheck(self._search.without_factor(convention.factor))
        said = [] if is_told else [convention.told(of_every_layer=False)]
        if convention.factor < 0 and not is_told:
            said = [*said * (convention.factor != -1), Message("code.output_if.turned")]
        if rest.ok:
            said.append(Message("code.rest_right"))
        elif rest._right_if:
            said.append(rest._right_if)
        elif len(self._search.wrong_layers) > 1:
            said.append(Message("code.rest_wrong", layer=rest.layer))
        else:
            said.append(Message("code.rest_unlike"))
        yield Paragraph(" ".join(sentence.text(lang) for sentence in said))
        if not (rest.ok or rest._right_if) and len(self._search.wrong_layers) > 1:
            yield from rest._findings(lang)

    def _verdict(self, lang: str) -> str:
        layer, depth = self._search.layer, self._search.lines.depth
        if not layer:
            return say("code.all_right", lang)
        if self._right_if:
            return self._right_if.text(lang)
        return say(
            "code.output_wrong" if layer == depth else "code.hidden_wrong", lang, layer=layer
        )

    def _reading(self, lang: str) -> str:
        program, lines = self._search.program, self._search.lines
        ways = [f"{name}_{way}" for name, way in self.layout._asdict().items() if way]
        ways += ["stepped"] * program.stepped
        settings = f'hidden="{lines.hidden}", output="{lines.output}", loss="{lines.loss}"'
        return say(
            "code.read_as",
            lang,
            network=network_shape(program.sizes),
            settings=settings,
            count=program.count,
            layout="; ".join(say(f"code.layout.{way}", lang) for way in ways),
        )

    def _table(self, lang: str) -> Table:
        """The output layer first, as the program works them out."""
        header = [
            say(f"code.column.{c}", lang) for c in ("array", "verdict", "at", "yours", "right")
        ]
        parts = sorted(self._search.all_parts, key=lambda part: -part.line.layer)
        rows = [header, *(self._row(part, lang) for part in parts)]
        return Table([row[: 2 if self.ok else None] for row in rows])

    def _row(self, part: Part, lang: str) -> list[str]:
        """A wrong array shows the number that is farthest off."""
        name = name_of(part.line)
        if part.has_its_shape and part.is_right:
            return [name, f"✓ {say('practice.verdict.correct', lang)}", "", "", ""]
        verdict = f"✗ {say('code.other' if self._right_if else 'practice.verdict.wrong', lang)}"
        theirs, right = part.theirs.value, part.worked.value
        if not part.line.source:
            theirs, right = theirs[0], right[0]
        elif self.layout.weights == "out_in":
            theirs, right = theirs.T, right.T
        if not part.has_its_shape:
            return [name, verdict, say("code.shape", lang), str(theirs.shape), str(right.shape)]
        theirs = np.broadcast_to(theirs, right.shape)
        at = np.unravel_index(np.argmax(np.abs(theirs - right)), right.shape)
        pair = float(theirs[at]), float(right[at])
        digits = next((n for n in range(4, 12) if len({f"{x:.{n - 1}g}" for x in pair}) > 1), 12)
        numbers = [plain_number(float(f"{x:.{digits}g}"), lang) for x in pair]
        return [name, verdict, str([int(index) for index in at]), *numbers]

    def _mistake(self, fit: Fit, lang: str) -> Iterator[Said]:
        name, changes = fit.suspect
        title = mistake_name(name)
        if name in RARE:
            yield Paragraph(say("code.as_if", lang, title=title))
        else:
            yield Paragraph(say("code.named", lang, title=title, name=name))
        nearest = sorted(changes, key=lambda q: abs(q.layer - self._search.layer))[:MOST_LINES]
        lines = [
            (line_of(q, formulas[q], self.layout), say(f"practice.{side}_line", lang))
            for q in nearest
            for side, formulas in (("your", changes), ("right", self._search.lines.right))
        ]
        yield Code("\n".join(f"{line}  # {label}" for line, label in lines))
        fix = say(f"code.fix.{name}" if name in MISTAKES else f"practice.advice.{name}", lang)
        if fit.alpha and not self._search.alpha:
            alpha = fit.alpha / abs(self._search.factor)
            fix += " " + say("code.alpha_found", lang, alpha=float(f"{alpha:.3g}"))
        yield Paragraph(fix)

    def _right_lines(self) -> Iterator[str]:
        lines, layer = self._search.lines, self._search.layer
        needed = {part.line for part in self._search.parts(layer)}
        needed |= {q for line in needed for q in lines.reads[line] if q.layer == layer}
        if layer < lines.depth:  # the layer above is right, so the forward pass is
            needed -= {lines.net.net_in(layer, 1), lines.net.out(layer, 1)}
        return (line_of(q, right, self.layout) for q, right in lines.right.items() if q in needed)
