"""A thesis's results chapter, of one run or of a study, as a Word document or a workbook.

`method`, `outcome` and `figures` make its parts as blocks, so both formats tell the same story.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bpviz.engine.run import Run
from bpviz.errors import InputError, quoted
from bpviz.explain.view import View
from bpviz.export import FORMATS
from bpviz.export.blocks import Block, Heading
from bpviz.export.chapter import method, outcome
from bpviz.export.chapter.parts import IN_WORD, IN_WORKBOOK, Room, Section, Voice
from bpviz.export.chapter.workbook import chapter_workbook
from bpviz.export.selection import Selection, select

ENDINGS = (".docx", ".xlsx")


class Compared(NamedTuple):
    """What a study adds. The rest of its chapter is about one run of the winning row."""

    comparison: Section
    appendix: Sequence[Section]
    trials: Section  # for the workbook alone
    varied: Sequence[str]
    aside: str  # says what the sections before the comparison describe
    preface: str  # says which run that is


class Chapter(NamedTuple):
    run: Run
    view: View
    ahead: int | None = None  # steps to forecast; by default one window
    worked: bool = False  # add one pattern's calculation
    compared: Compared | None = None

    def file(self, ending: str) -> bytes:
        check_ending(ending)
        worked, voice = self.worked_pattern(ending), Voice(self.view)
        if ending == ".xlsx":
            body, appendix = self._sections(voice, IN_WORKBOOK)
            appendix += [self.compared.trials] if self.compared else []
            return chapter_workbook([*body, *appendix], worked, self.view)
        return self._document(voice, worked)

    def worked_pattern(self, ending: str) -> Selection | None:
        """The first pattern that changes the weights. A network too large to write is refused."""
        if not self.worked:
            return None
        selection = select(self.run, 1, self.run.plan.batch_size)
        selection.check_size(FORMATS[ending].most_numbers)
        return selection

    def _sections(self, voice: Voice, room: Room) -> tuple[list[Section], list[Section]]:
        run, study = self.run, self.compared
        varied, aside, preface = (
            (study.varied, study.aside, study.preface) if study else ((), "", "")
        )
        body = [
            *method.sections(run, voice, varied, aside),
            *([study.comparison] if study else []),
            *outcome.sections(run, voice, room, self.ahead, preface),
        ]
        return body, [*(study.appendix if study else ()), *outcome.appendix(run, voice, room)]

    def _document(self, voice: Voice, worked: Selection | None) -> bytes:
        from bpviz.export.word import Word  # Word's library is slow to load

        word = Word(self.view.lang, numbered=True)
        body, appendix = self._sections(voice, IN_WORD)

        def blocks(sections: Sequence[Section], level: int) -> Iterator[Block]:
            for section in sections:
                yield Heading(section.title, level)
                yield from section.blocks

        def parts() -> Iterator[str]:
            yield word.write(Heading(voice.say("chapter.title"), 0))
            yield from map(word.write, blocks(body, 1))
            if worked:
                yield word.write(Heading(voice.say("chapter.heading.worked")))
                yield from word.calculation(worked, self.view)
            yield word.write(Heading(voice.say("chapter.heading.appendix")))
            yield from map(word.write, blocks(appendix, 2))

        return word.finish(parts())


def check_ending(ending: str, known: Sequence[str] = ENDINGS) -> str:
    if ending not in known:
        raise InputError("errors.unknown_ending", ending=quoted(ending), known=", ".join(known))
    return ending
