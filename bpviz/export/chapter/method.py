"""The chapter's first half: the data, its split, the windows, the scaling and the network."""

from collections.abc import Iterator, Sequence

import numpy as np

from bpviz.data.dataset import Dataset, headed
from bpviz.data.holdout import dates_in_order
from bpviz.data.series import series_values
from bpviz.data.split import oldest_first
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run
from bpviz.explain.preparation import row_label, scaling_table, series_sentence
from bpviz.explain.summary import data_sentence
from bpviz.export import descriptions, pictures
from bpviz.export.blocks import Block, Paragraph
from bpviz.export.chapter.parts import Columns, Section, Voice, capital
from bpviz.locales import Message
from bpviz.locales.numbers import int_if_whole, network_shape

EXAMPLE_WINDOWS = 5
LONGEST_WINDOW_SHOWN = 4  # of a longer one, the middle is left out


def sections(run: Run, voice: Voice, varied: Sequence[str], aside: str) -> Iterator[Section]:
    plan, say = run.plan, voice.say
    yield Section(say("chapter.heading.data"), [*_data(run.data, voice), *voice.text(aside)])
    if run.data.window:
        yield Section(say("chapter.heading.windows"), _windows(run.data, voice))
    yield Section(say("chapter.heading.split"), _split(plan, voice))
    yield Section(say("chapter.heading.scaling"), _scaling(plan, voice))
    yield Section(say("chapter.heading.network"), _network(run, voice, varied))


def _data(data: Dataset, voice: Voice) -> Iterator[Block]:
    say, lang = voice.say, voice.lang
    yield Paragraph(data_sentence(data, lang))
    if data.notes:
        yield Paragraph(say("chapter.cleaned"), leads=True)
        yield from (Paragraph(note.text(lang), listed=True) for note in data.notes)
    else:
        yield Paragraph(say("chapter.not_cleaned"))
    if data.window:
        numeric = [(data.target_names[0], series_values(data))]
    else:
        numeric = [(f.name, data.inputs[:, f.start]) for f in data.features if not f.categories]
        numeric += [] if data.classes else zip(data.target_names, data.targets.T, strict=True)
    if numeric:
        names, columns = zip(*numeric, strict=True)
        statistics: Columns = {
            say("chapter.column.variable"): [data.spell(name, lang) for name in names],
            say("chapter.column.min"): [int_if_whole(column.min()) for column in columns],
            say("chapter.column.max"): [int_if_whole(column.max()) for column in columns],
            say("studies.column.mean"): [float(column.mean()) for column in columns],
            say("studies.column.sd"): [
                float(column.std(ddof=1)) if len(column) > 1 else None for column in columns
            ],
        }
        yield voice.table(say("chapter.table.statistics"), statistics)


def _windows(data: Dataset, voice: Voice) -> list[Block]:
    say, shown = voice.say, min(EXAMPLE_WINDOWS, len(data))
    inputs: list[tuple[str, list[float] | list[str]]] = [
        (name, data.inputs[:shown, n].tolist()) for n, name in enumerate(data.input_names)
    ]
    if data.window > LONGEST_WINDOW_SHOWN:
        inputs[2:-1] = [("…", ["…"] * shown)]
    periods = capital(say("data.period")), [row_label(data, row) for row in range(shown)]
    columns = headed([periods, *inputs, (say("data.target"), data.targets[:shown, 0].tolist())])
    return [
        Paragraph(say("chapter.windows", window=data.window, patterns=len(data))),
        voice.table(say("chapter.table.windows"), columns),
    ]


def _split(plan: Plan, voice: Voice) -> list[Block]:
    data, split, say = plan.experiment.data, plan.patterns.split, voice.say
    parts = {part: rows for part, rows in split._asdict().items() if len(rows)}
    groups = [*parts.values(), *[np.arange(len(data))] * (len(parts) > 1)]
    names = [capital(say(f"run.part.{part}")) for part in (*parts, "all")][: len(groups)]
    columns: list[tuple[str, Sequence[object]]] = [
        (capital(say("data.part")), names),
        (say("chapter.column.patterns"), [len(rows) for rows in groups]),
        (say("chapter.column.share"), [100 * len(rows) / len(data) for rows in groups]),
    ]
    for place, name in enumerate(data.classes or ()):
        counts = [int((data.labels[rows] == place).sum()) for rows in groups]
        columns.append((data.spell(name, voice.lang), counts))
    if data.window:
        spans = [" – ".join(row_label(data, int(row)) for row in rows[[0, -1]]) for rows in groups]
        columns.append((capital(say("data.period")), spans))
    elif plan.settings.in_order:
        ends = [dates_in_order(data, oldest_first(data, rows)[[0, -1]]) for rows in groups]
        columns += [(capital(say("data.period")), list(map(" – ".join, ends)))] * all(ends)
    watched = say("chapter.split.validation") * ("validation" in parts)
    return [
        *voice.text(_how_split(plan).text(voice.lang), watched),
        voice.table(say("chapter.table.split"), headed(columns)),
    ]


def _how_split(plan: Plan) -> Message:
    data, test = plan.experiment.data, plan.patterns.split.test
    if not len(test):
        return Message("chapter.split.none")
    if np.isin(oldest_first(data, np.arange(len(data)))[-len(test) :], test).all():
        how = "time" if data.window or data.time_order else "order"
        return Message(f"chapter.split.{how}", count=len(test))
    if data.test_rows:
        return Message("chapter.split.chosen", count=len(test))
    drawn = "by_class" if data.classes else "random"
    return Message(f"chapter.split.{drawn}", count=len(test), seed=str(plan.settings.seed))


def _scaling(plan: Plan, voice: Voice) -> list[Block]:
    settings, lang = plan.settings, voice.lang
    low, high = settings.scale_range
    how = voice.say(f"chapter.scaling.{settings.scaling}", low=low, high=high)
    blocks = voice.text(how, series_sentence(plan, lang))
    if settings.scaling != "none" or plan.experiment.data.classes or plan.patterns.as_changes:
        blocks.append(voice.table(voice.say("chapter.table.scaling"), scaling_table(plan, lang)))
    return blocks


def _network(run: Run, voice: Voice, varied: Sequence[str]) -> list[Block]:
    say, view, sizes = voice.say, voice.view, run.plan.sizes
    about = say(
        "chapter.network",
        shape=network_shape(sizes),
        inputs=sizes[0],
        hidden=" + ".join(map(str, sizes[1:-1])),
        outputs=sizes[-1],
    )
    settings = descriptions.settings_in_words(run, view)
    columns = {
        say("export.doc.setting"): [descriptions.setting_name(name, view) for name in settings],
        say("export.doc.value"): [
            say("chapter.varied", value=text) if name in varied else text
            for name, text in settings.items()
        ],
    }
    table = voice.table(say("chapter.table.settings"), columns)
    return [Paragraph(about, leads=True), pictures.network(run, view), table]
