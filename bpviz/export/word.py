"""Word documents with real headings and tables, and equations that can be edited.

python-docx keeps the package and its styles. The body is written as XML text, because a document
may hold thousands of equations, and one pattern's text can then be reused for the next.
"""

import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from lxml import etree

from bpviz.explain.boxes import OPEN, Box, Token, row, words
from bpviz.explain.line_breaks import Line
from bpviz.explain.omml import omml, omml_number
from bpviz.explain.view import View
from bpviz.export.blocks import (
    SHORT_TABLE,
    Block,
    Cell,
    Equation,
    Heading,
    Markup,
    PageBreak,
    Paragraph,
    Picture,
    Table,
    without_controls,
)
from bpviz.export.png import png
from bpviz.export.selection import Selection
from bpviz.export.steps_document import StepsDocument
from bpviz.locales import say

FONT = "Times New Roman"
TEXT_WIDTH = Mm(160)
CURRENT_WORD = "15"  # a file that names an older one opens in Compatibility Mode
_HEADING_SIZES = {"Title": 20, "Heading 1": 15, "Heading 2": 13, "Heading 3": 11.5}
_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_ROOM_BELOW = '<w:spacing w:after="280"/>'  # twentieths of a point
_KEEP, _CENTRED = "<w:keepNext/>", '<w:jc w:val="center"/>'


def document(selection: Selection, view: View) -> Iterator[bytes]:
    word = Word(view.lang)
    yield word.finish(
        StepsDocument(selection, view, Markup(word.write, omml_number, escape)).parts()
    )


def word_file(blocks: Iterable[Block], lang: str) -> bytes:
    word = Word(lang)
    return word.finish(map(word.write, blocks))


class Word:
    """An A4 document. `write` gives a block's XML, and `finish` makes the file of all of it."""

    def __init__(self, lang: str, numbered: bool = False) -> None:
        self._lang, self._numbered = lang, numbered
        self._counts: Counter[str] = Counter()
        self._picture_ids = count(1)
        self._document = docx.Document()
        page = self._document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
        page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
        page.footer.paragraphs[0]._p.append(parse_xml(_PAGE_NUMBER))
        about = self._document.core_properties
        about.author, about.comments, about.language = "", "", lang
        about.created = about.modified = datetime.now(UTC)
        self._set_styles(lang)
        for setting in self._document.settings.element.iter(qn("w:compatSetting")):
            if setting.get(qn("w:name")) == "compatibilityMode":
                setting.set(qn("w:val"), CURRENT_WORD)

    def write(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                return _paragraph(_text(text), f"Heading{level}" if level else "Title")
            case Paragraph(text, leads, listed):
                return _paragraph(_text(text), "ListBullet" if listed else "Normal", _KEEP * leads)
            case Equation(lines):
                return "".join(map(_line, lines))
            case Table() if block.caption:
                caption = self._caption("table", block.caption, _KEEP)
                again = say("chapter.continued", self._lang, number=self._counts["table"])
                between = _paragraph(_text(again), "Caption", _KEEP + _CENTRED)
                return caption + between.join(map(_table, block.fitted(_digits, narrowest=0)))
            case Table():
                return _table(block)
            case Picture(drawing, caption):
                inline = self._document.part.new_pic_inline(png(drawing), Pt(drawing.width))
                number = str(next(self._picture_ids))
                inline.docPr.attrib.update({"id": number, "descr": without_controls(caption)})
                picture = f"<w:r><w:drawing>{etree.tounicode(inline)}</w:drawing></w:r>"
                above = _paragraph(picture, "Normal", _KEEP + _CENTRED)
                return above + self._caption("figure", caption, _ROOM_BELOW)
            case PageBreak():
                return _paragraph('<w:r><w:br w:type="page"/></w:r>', "Normal")

    def calculation(self, selection: Selection, view: View) -> Iterator[str]:
        """The steps of some patterns, as a part of a larger document."""

        def write(block: Block) -> str:
            if isinstance(block, Heading):
                block = replace(block, level=min(block.level + 1, 3))
            return self.write(block)

        return StepsDocument(
            selection, view, Markup(write, omml_number, escape), alone=False
        ).parts()

    def finish(self, parts: Iterable[str]) -> bytes:
        """The body's text goes straight into the zip file; as an XML tree it needs more memory."""
        body = [part.encode() for part in parts]  # this also adds the pictures to the package
        empty, file = io.BytesIO(), io.BytesIO()
        self._document.save(empty)
        with ZipFile(empty) as source, ZipFile(file, "w", ZIP_DEFLATED) as package:
            for name in source.namelist():
                start, opening, end = source.read(name).partition(b"<w:body>")
                with package.open(name, "w") as member:
                    member.writelines([start, opening, *(body if opening else ()), end])
        return file.getvalue()

    def _caption(self, kind: str, text: str, look: str) -> str:
        """Its number is a field, as Word's own are, so that a list of figures finds it."""
        content = _text(text)
        if self._numbered:
            self._counts[kind] += 1
            label = say(f"chapter.{kind}_label", self._lang)
            number = _run(str(self._counts[kind]))
            field = f'<w:fldSimple w:instr=" SEQ {label} \\* ARABIC ">{number}</w:fldSimple>'
            content = _run(f"{label} ") + field + _run(". ") + content
        return _paragraph(content, "Caption", look + _CENTRED)

    def _set_styles(self, lang: str) -> None:
        styles = self._document.styles
        for language in styles.element.iter(qn("w:lang")):
            language.set(qn("w:val"), {"en": "en-GB", "id": "id-ID"}[lang])
        for name, size in {"Normal": 11, "Caption": 10, **_HEADING_SIZES}.items():
            style = styles[name]
            style.element.get_or_add_rPr().get_or_add_rFonts().attrib.clear()  # the theme's fonts
            style.font.name, style.font.size = FONT, Pt(size)
            style.font.color.rgb = RGBColor(0, 0, 0)
            style.paragraph_format.space_after = Pt(5)
        for name, space in (("Equation", 4), ("Cell", 1.5)):
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style = styles["Normal"]
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(1.5), Pt(space)
            spacing.line_spacing = 1
        styles["Normal"].paragraph_format.space_before = Pt(7)
        styles["Caption"].paragraph_format.space_before = Pt(7)
        styles["Cell"].font.size = Pt(10)


def _digits(number: str) -> int:
    """Its width. In this type a digit is narrower than the usual letter, and a point half that."""
    return math.ceil(0.86 * (len(number) - (number.count(".") + number.count(",")) / 2))


def _paragraph(content: str, style: str, more: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{more}</w:pPr>{content}</w:p>'


def _text(text: str, bold: bool = False) -> str:
    return _run(escape(without_controls(text)).replace(OPEN, f"&#{ord(OPEN)};"), bold)


def _run(xml: str, bold: bool = False) -> str:
    return f'<w:r>{"<w:rPr><w:b/></w:rPr>" * bold}<w:t xml:space="preserve">{xml}</w:t></w:r>'


def _line(line: Line) -> str:
    """The indent is a part of the equation: LibreOffice wants something before "=" or "+"."""
    start = line.left or words("\u2003" * (2 + line.cut))
    return _paragraph(_displayed(row(start, line.right), "left"), "Equation")


def _displayed(box: Box, align: str) -> str:
    where = f'<m:oMathParaPr><m:jc m:val="{align}"/></m:oMathParaPr>'
    return f"<m:oMathPara>{where}{omml(box)}</m:oMathPara>"


def _table(table: Table) -> str:
    widths = [round(share * TEXT_WIDTH.twips) for share in table.shares()]
    rows = []
    for n, cells in enumerate(table.rows):
        below = len(table.rows) - n - 1
        keep = _KEEP * (below > 0 and (n + 1 < SHORT_TABLE or below < 3))  # no row is left alone
        content = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{_SHADE * (n == 0)}'
            f'<w:vAlign w:val="center"/></w:tcPr>{_cell(cell, n == 0, keep, table.wordy)}</w:tc>'
            for cell, width in zip(cells, widths, strict=True)
        )
        kind = "<w:tblHeader/>" if n == 0 else _WRITING_ROOM * table.by_hand
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{kind}</w:trPr>{content}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:jc w:val="center"/><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}'
        f"</w:tblGrid>{''.join(rows)}</w:tbl>{_paragraph('', 'Cell')}"
    )


_WRITING_ROOM = '<w:trHeight w:val="680"/>'  # twentieths of a point: 12 mm
_SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="F2F2F2"/>'


def _cell(cell: Cell, in_header: bool, keep: str, wordy: bool) -> str:
    align = "left" if wordy else "center"
    match cell:
        case str():
            content = _text(cell, in_header)
        case Token("number", text):
            content, align = _run(escape(text)), "right"
        case _:
            content = _displayed(cell, align)
    return _paragraph(content, "Cell", f'{keep}<w:jc w:val="{align}"/>')
