"""The player on the page. The browser steps by itself, and says where it is a moment later."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.matrices import TurnedTo
from bpviz.locales.numbers import network_shape
from bpviz.player.address import read_position
from bpviz.player.position import Position
from bpviz.player.scenes import ALL_STRIDES, Player, spell_position
from bpviz.ui.components import component
from bpviz.ui.messages import noted_if_failed
from bpviz.ui.session import session, t, workspace
from bpviz.workspace.identity import new_id


@dataclass
class Conversation:
    """What the browser last told us, and what we last had to tell the user."""

    request: dict[str, Any] = field(default_factory=dict)
    notice: dict[str, str] | None = None
    turned_to: dict[str, TurnedTo] = field(default_factory=dict)  # by the network's shape
    # Where we have put it since the user last moved, by run and jump. A report of that is no move.
    placed: dict[tuple[str, str], Position] = field(default_factory=dict)


def player(run: Run) -> bool:
    """Call it inside a fragment, so that a report from the browser reruns little.

    False while a browser has yet to draw its first step; it reports as soon as it has.
    """
    work, talk = workspace(), _conversation()
    entry = work.entry
    if entry.settle_in(run, work.view):
        talk.notice = {"id": new_id(), "text": t("player.moved", epochs=run.epochs)}

    # After a slider, only the scene on screen is sent. The next key asks for those around it.
    network = network_shape(run.plan.sizes)
    turned_to = talk.turned_to.get(network, ())
    token = f"{entry.identity}{work.view.as_text()}{turned_to}"
    talk.placed[token, work.jump_id] = entry.position
    same_run = talk.request.get("token") == token
    known = {key for key in talk.request.get("known", ()) if same_run or "#" not in key}
    scenes = Player(run, work.view, turned_to=turned_to)
    stride = talk.request.get("stride", "number")
    wanted = scenes.around(entry.position, stride) if same_run else [entry.position]
    data = scenes.frames(wanted, known) | {
        "token": token,
        "network": network,
        "partial": not talk.request or (not same_run and stride != "number"),
        "position": spell_position(entry.position),
        "answers": talk.request.get("id"),
        "jump": work.jump_id,
        "notice": talk.notice,
    }
    component("player")(key="player", data=data, on_request_change=_hear)
    return bool(talk.request) or not st.context.url


def _conversation() -> Conversation:
    return session().worked_out("player", None, Conversation)


def _hear() -> None:
    work, request = workspace(), st.session_state["player"].get("request")
    with noted_if_failed(work):
        if not request or request["stride"] not in ALL_STRIDES:
            return
        talk = _conversation()
        talk.request = request
        talk.turned_to = {
            network: tuple((int(layer), max(1, int(unit))) for layer, unit in units.items())
            for network, units in request.get("turnedTo", {}).items()
        }
        if request["jump"] == work.jump_id:
            position = read_position(request["position"])
            if position != talk.placed.get((request["token"], work.jump_id)):
                work.entry.move(position)
                talk.placed.clear()
            work.view = work.view.replace(detail=request["detail"])
