"""An experiment file's `reading`: how its table was read, the notes, and the rows' IDs.

No run depends on it. So keys that a later version adds are passed over, and a part that cannot
be understood is left out with a note, where any other fault in the file would stop it.
"""

from dataclasses import asdict, dataclass, field, replace

from bpviz.data.dataset import Dataset
from bpviz.data.reading.choices import Rows
from bpviz.data.reading.description import Description, lines_in
from bpviz.locales import LANGUAGES, Message

MOST_NOTES = 2000


@dataclass
class _Reading:
    description: Description | None = None
    notes: list[dict[str, str]] = field(default_factory=list)  # as text, which outlives its key
    sheet_rows: str = ""
    test_sheet_rows: str = ""
    ids: dict[str, tuple[str, ...]] = field(default_factory=dict)


def write_reading(data: Dataset) -> dict[str, object] | None:
    if not (data.description or data.notes or data.ids):
        return None
    return {
        "description": data.description and asdict(data.description),
        "notes": [{lang: note.text(lang) for lang in LANGUAGES} for note in data.notes],
        "sheet_rows": data.sheet_rows,
        **({"test_sheet_rows": data.test_sheet_rows} if data.test_sheet_rows else {}),
        "ids": dict(data.ids),
    }


def with_reading(data: Dataset, written: object) -> Dataset:
    if written is None or data.name:
        return data
    import cattrs  # slow to import

    converter = cattrs.Converter()
    # JSON can hold half of a surrogate pair, which no page or file can show.
    converter.register_structure_hook(str, lambda text, _: text.encode(errors="replace").decode())
    try:
        read = converter.structure(written, _Reading)
        notes = [Message("reading.as_saved", en=n["en"], id=n["id"]) for n in read.notes]
        counts = {len(cells) for cells in read.ids.values()}
        if read.sheet_rows:
            sheets = (
                Rows("").named("sheet_rows").check(r)
                for r in (read.sheet_rows, read.test_sheet_rows)
            )
            counts.add(sum(len(lines_in(rows)) for rows in sheets))
        if counts - {len(data)} or len(notes) > MOST_NOTES:
            raise ValueError(counts)
    except (cattrs.BaseValidationError, ValueError, LookupError, TypeError, AttributeError):
        return replace(data, notes=(Message("reading.not_understood"),))
    return replace(
        data,
        description=read.description,
        notes=tuple(notes),
        sheet_rows=read.sheet_rows,
        test_sheet_rows=read.test_sheet_rows,
        ids=read.ids,
    )
