"""What was typed, chosen and uploaded on each page. None means that it still has its default."""

from dataclasses import dataclass, field

from bpviz.studies.design import FOLDS, TRIALS


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass
class ExportForm:
    ending: str = ".xlsx"
    scope: str = "pattern"
    epochs: str | None = None
    patterns: str = ""
    summary: bool = False


@dataclass
class CurveForm:
    score: str = "error"
    log: bool = True


@dataclass
class StudyForm:
    kind: str = "own"  # or "paper"
    first: str = "alpha"
    second: str = ""
    third: str = ""
    values: dict[str, str] = field(default_factory=dict)  # by setting
    options: dict[str, list[str]] = field(default_factory=dict)  # of settings that are choices
    repeats: str = "trials"  # or "folds"
    trials: int = TRIALS.default
    folds: int = FOLDS.default
    opened: dict[str, bool] = field(default_factory=dict)
    paper_reading: dict[str, str] = field(default_factory=dict)
    paper_seed: int = 1
    paper_table: int = 0


@dataclass
class DataForm:
    part: str = "table"
    way: str = "upload"
    pasted: bytes = b""  # UTF-8; as bytes, a large paste is saved once and not with every click
    typed: list[list[str]] | None = None
    folds: dict[str, bool] = field(default_factory=dict)


@dataclass
class PredictionForm:
    way: str | None = None
    ahead: int | None = None
    numbers: dict[str, str] = field(default_factory=dict)  # by column, with English marks
    categories: dict[str, str] = field(default_factory=dict)  # by column
    file: Upload | None = None
    decimal_mark: str = "found"
    sheet: str | None = None
    id_columns: list[str] | None = None
    keep_rows: str = ""
    fill_gaps: bool = False
    row: int = 1


@dataclass
class CorrectionForm:
    """The rows and the column of the sheet that the user is about to change."""

    rows: str = ""
    column: str = ""


@dataclass
class Attempt:
    """The work on one pattern of one problem. Lines go by their step names."""

    texts: dict[str, str] = field(default_factory=dict)
    helped: dict[str, int] = field(default_factory=dict)
    phase: str | None = None


@dataclass
class PracticeForm:
    part: str = "exercise"
    level: str = "1"
    number: int = 1
    attempts: dict[str, dict[int, Attempt]] = field(default_factory=dict)  # [identity][pattern]
    homework: str | None = None  # the entry that "Check my homework" shows
    drafts: dict[str, dict[str, str]] = field(default_factory=dict)  # by entry; "" is a new one
    typing: str | None = None  # the draft whose form is open
    answer_file: Upload | None = None


@dataclass
class CodeForm:
    hidden: str = "sigmoid"
    output: str = "sigmoid"
    loss: str = "squared"
    alpha: str = ""
    pasted: bytes = b""  # as in `DataForm`


@dataclass
class ClassForm:
    students: str = ""
    level: int = 1  # 0 is the lecturer's own problem: the experiment in use
    seed: int = 1
    same: bool = False  # numbers for all
    patterns: int = 1
    lines: list[str] = field(default_factory=list)  # that are asked; none asks for all
    sheets: list[Upload] = field(default_factory=list)
    sheet: int = 0  # the place of the one that is looked at


@dataclass
class Guess:
    choice: int | None = None
    has_run: bool = False


@dataclass
class LessonForm:
    name: str | None = None
    guesses: dict[str, Guess] = field(default_factory=dict)  # by lesson
