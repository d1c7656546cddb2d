"""Kholis's three tables, run live beside the published ones, and the four conclusions."""

from functools import partial

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.studies import kholis_report
from bpviz.studies.design import TRIALS
from bpviz.studies.kholis_2015 import READING, RECOGNITION, published
from bpviz.studies.kholis_conclusions import conclusions
from bpviz.studies.kholis_report import Paper
from bpviz.studies.measure import EPOCHS
from bpviz.studies.tables import beside_table, published_table
from bpviz.studies.wording import verdict
from bpviz.ui.binding import attribute, item
from bpviz.ui.components import asset
from bpviz.ui.experiments.running import results
from bpviz.ui.experiments.trials import downloads, grid, trials
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, select, whole_number
from bpviz.workspace.bench import Bench

SWITCHES = (Settings.error_measure, Settings.decision, Settings.order)
BADGES = {"supported": "green", "partly": "blue", "unsupported": "gray", "contradicted": "orange"}


def paper_study() -> None:
    work = workspace()
    form, lang = work.study, work.view.lang
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reading = {
            field.name: select(
                t(f"settings.label.{field.name}"),
                {option: t(f"settings.option.{option}") for option in field.options},
                item("paper", form.paper_reading, field.name, READING.chosen[field.name]),
                help=t(f"settings.help.{field.name}"),
                filter_mode=None,
            )
            for field in SWITCHES
        }
        seed, hint = attribute(form, "paper_seed"), t("paper.seed_help")
        reading["seed"] = str(
            whole_number(t("paper.seed"), 0, 10**9, seed, step=10, help=hint, width=130)
        )
    if not work.paper or work.paper.asked != reading:
        work.paper = Bench(None, reading, TRIALS.default).in_place_of(work.paper)
    ours = work.paper
    paper = Paper(results(ours))
    if paper.stopped:
        again = partial(setattr, work, "paper", None)
        action(t("paper.again"), "paper_again", again, icon=":material/replay:")
    st.caption(" ".join(kholis_report.reading(paper, lang)))
    _tables(paper)
    _conclusions(paper)
    st.markdown(f"##### {t('paper.gaps_title')}")
    st.markdown("\n".join(f"- {gap}" for gap in kholis_report.gaps(paper, workspace().view)))
    _every_trial(ours, paper)
    with st.container(horizontal=True):
        downloads(paper, RECOGNITION)
    st.caption(t("paper.credit"))


def _tables(paper: Paper) -> None:
    """Side by side, each with a heading of two lines, which a data grid cannot have."""
    view, tables = workspace().view, []
    measures = (RECOGNITION, EPOCHS)
    names = "".join(f'<th colspan="2">{t(f"studies.column.{m.score}")}</th>' for m in measures)
    sides = f"<th>{t('paper.printed')}</th><th>{t('paper.here')}</th>" * len(measures)
    for number, (study, printed) in enumerate(zip(paper.tables, published(), strict=True), start=1):
        rows = "".join(
            f'<tr><th scope="row">{value}</th><td>{"</td><td>".join(cells)}</td></tr>'
            for value, *cells in beside_table(study.rows, printed, view, measures).texts()[1:]
        )
        tables.append(
            f"<table><caption>{kholis_report.table_title(number, view.lang)}</caption><thead>"
            f"<tr><td></td>{names}</tr><tr><td></td>{sides}</tr></thead>{rows}</table>"
        )
    st.html(f'<style>{asset("paper.css")}</style><div class="bpviz-paper">{"".join(tables)}</div>')
    for caution in kholis_report.paper_cautions(paper, view.lang):
        st.caption(caution)


def _conclusions(paper: Paper) -> None:
    view = workspace().view
    if not (found := conclusions(paper.tables, view)):
        return
    st.markdown(f"##### {t('paper.conclusions')}")
    for conclusion in found:
        title = t("paper.conclusion", number=conclusion.number)
        claims = "\n".join(
            f"- *{t(f'paper.claim.{claim.name}')}* {_badge(claim.verdict)} "
            f"{claim.evidence.text(view.lang)}"
            for claim in conclusion.claims
        )
        with st.container(border=True):
            st.markdown(f"**{title}** {_badge(conclusion.verdict)}\n{claims}")
    st.caption(t("paper.tests"))


def _badge(verdict: str) -> str:
    return f":{BADGES[verdict]}-badge[{t(f'paper.verdict.{verdict}')}]"


def _every_trial(ours: Bench, paper: Paper) -> None:
    view = workspace().view
    st.markdown(f"##### {t('paper.every_trial')}")
    titles = {n: kholis_report.table_title(n + 1, view.lang) for n in range(len(paper.tables))}
    held = attribute(workspace().study, "paper_table")
    n = select(t("paper.every_trial"), titles, held, label_visibility="collapsed")
    found = paper.tables[n].compare(RECOGNITION)
    trials(ours, n, RECOGNITION, found)
    st.caption(" ".join(verdict(RECOGNITION, found, view)))
    st.markdown(t("paper.as_printed"))
    grid(t("paper.as_printed"), published_table(published()[n], view))
