"""Kholis's three tables, run live beside the published ones, and the four conclusions."""

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.studies import kholis_report
from bpviz.studies.kholis_2015 import READING, RECOGNITION, paper_designs, published
from bpviz.studies.kholis_conclusions import conclusions
from bpviz.studies.kholis_report import Paper
from bpviz.studies.measure import EPOCHS
from bpviz.studies.tables import beside_table, published_table
from bpviz.studies.wording import verdict
from bpviz.ui.components import asset
from bpviz.ui.state import session, t
from bpviz.ui.studies.running import Bench, bench, results
from bpviz.ui.studies.trials import downloads, grid, trials
from bpviz.ui.widgets import choose, remembered

SWITCHES = (Settings.error_measure, Settings.decision, Settings.order)
BADGES = {"supported": "green", "partly": "blue", "unsupported": "gray", "contradicted": "orange"}


def paper_study() -> None:
    ours, lang = bench("paper"), session().view.lang
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reading = {
            field.name: choose(
                t(f"settings.label.{field.name}"),
                f"paper_{field.name}",
                {option: t(f"settings.option.{option}") for option in field.options},
                READING.chosen[field.name],
                help=t(f"settings.help.{field.name}"),
                filter_mode=None,
            )
            for field in SWITCHES
        }
        seed = remembered("paper_seed", Settings.seed.default)
        reading["seed"] = st.number_input(
            t("paper.seed"), 0, 10**9, step=10, help=t("paper.seed_help"), width=130, **seed
        )
    if reading != ours.asked:
        ours.start(paper_designs(reading), reading)
    paper = Paper(results(ours))
    if paper.stopped:
        again = (paper_designs(reading), reading)
        st.button(t("paper.again"), icon=":material/replay:", on_click=ours.start, args=again)
    st.caption(" ".join(kholis_report.reading(paper, lang)))
    _tables(paper)
    _conclusions(paper)
    st.markdown(f"##### {t('paper.gaps_title')}")
    st.markdown("\n".join(f"- {gap}" for gap in kholis_report.gaps(paper, session().view)))
    _every_trial(ours, paper)
    with st.container(horizontal=True):
        downloads(paper, RECOGNITION)
    st.caption(t("paper.credit"))


def _tables(paper: Paper) -> None:
    """Side by side, each with a heading of two lines, which a data grid cannot have."""
    view, tables = session().view, []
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
    view = session().view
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
    view = session().view
    st.markdown(f"##### {t('paper.every_trial')}")
    titles = {n: kholis_report.table_title(n + 1, view.lang) for n in range(len(paper.tables))}
    n = choose(t("paper.every_trial"), "paper_table", titles, 0, label_visibility="collapsed")
    found = paper.tables[n].compare(RECOGNITION)
    trials(ours, paper.tables[n], RECOGNITION, found)
    st.caption(" ".join(verdict(RECOGNITION, found, view)))
    st.markdown(t("paper.as_printed"))
    grid(t("paper.as_printed"), published_table(published()[n], view), "published")
