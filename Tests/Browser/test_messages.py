"""Seeded nonsense on a screen's own WebSocket must leave the studio standing."""

import json
import os
import random

import pytest
from harness import show

COUNT = 250 * int(os.environ.get("AFTERGLOW_FUZZ", 1))
NUMBERS = [0, 0.25, 0.5, 1, 3, -1, 1e-300, 1e9, -1e19, 1e308, 2**63 - 1]
WORDS = ["", "photo1", "down", "move", "up", "heart", "comment", "clear", "red", "{", "<b>\0", "é" * 500]
FIELDS = {
    "shown": [],
    "mark": ["number"],
    "camera": ["isOn", "hasSound"],
    "pause": ["isOn"],
    "seek": ["time"],
    "eyedrop": ["x", "y"],
    "shutter": [],
    "record": ["isOn"],
    "ink": ["events", "time"],
    "fit": ["width", "height"],
    "move": ["tag", "x", "y", "scale", "turn"],
    "genie": ["x", "y"],
}
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...all) { super(...all); window.lastSocket = this }
}"""
# The session answers in order, so the error for the last message comes after all others are done.
SEND = """messages => new Promise((resolve, reject) => {
    const socket = window.lastSocket
    socket.onclose = () => reject(new Error('the socket closed'))
    socket.onmessage = ({ data }) => typeof data === 'string' && data.includes('the-end') && resolve()
    for (const message of messages) socket.send(typeof message === 'string' ? message : new Uint8Array(message))
    socket.send(JSON.stringify({ recipe: { text: '{"afterglow": 1, "the-end": 1}' } }))
})"""


def message(rng):
    def value(name):
        if name == "events":
            optional = ["t", "radius", "pressure", "color", "text"]
            return [fields(["type", "stroke", "x", "y", *rng.sample(optional, 2)]) for _ in range(3)]
        if name in ("isOn", "hasSound"):
            return rng.random() < 0.3
        return rng.choice(WORDS if name in ("tag", "type", "color", "text") else NUMBERS)

    def fields(names):
        return {name: value(name) for name in names}

    kind = rng.choice(list(FIELDS))
    text = json.dumps({kind: fields(FIELDS[kind])})
    binary = [rng.choice([0, 0, 1, 255]) for _ in range(rng.randrange(12))]
    return rng.choices([text, text[: rng.randrange(len(text))], binary], [10, 1, 1])[0]


@pytest.mark.parametrize("tool", ["key", "sketch", "expose", "card"])
def test_no_message_brings_the_studio_down(start, media, page, tool):
    studio = start(media / "screen.mp4", media / "cyan.png")
    page.add_init_script(KEEP_SOCKET)
    show(page, studio, tool)
    rng = random.Random(tool)
    for _ in range(COUNT // 25):
        page.evaluate(SEND.replace("the-end", f"the-end-{rng.random()}"), [message(rng) for _ in range(25)])
    assert studio.request("GET", "studio")[0] == 200
