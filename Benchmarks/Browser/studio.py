"""Times the studio from end to end in headless Chromium, on its 720p samples or on the videos that are named.
Run it by `scripts/browser benchmark [FILE]...`.

A delay runs from the browser's time stamp on an input event until a picture that answers it is on the canvas.
"""

import pathlib
import statistics
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[2] / "Tests/Browser"))
from harness import DESKTOP, Studio, chromium, press, show, spot

SECONDS = 4
WATCH = """(type) => {
    const log = (window.log = { delays: [] });
    const canvas = document.querySelector('.picture canvas');
    let [waiting, sent] = [[], 0];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        if (typeof data === 'string' && data.startsWith('{"mark"')) sent = JSON.parse(data).mark.number;
        send.call(this, data);
    };
    addEventListener(type, (event) => waiting.push([sent, event.timeStamp]));
    canvas.addEventListener('picture', ({ detail }) => {
        log.delays.push(...waiting.filter(([mark]) => mark <= detail.mark).map(([, at]) => performance.now() - at));
        waiting = waiting.filter(([mark]) => mark > detail.mark);
    });
}"""
COUNT = """(seconds) => new Promise((resolve) => {
    let count = 0;
    document.querySelector('.picture canvas').addEventListener('picture', () => count++);
    setTimeout(() => resolve(count / seconds), seconds * 1000);
})"""


def sweep(page, start, end, event):
    """Drags to and fro with about 30 moves a second, and gives each move's delay."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.wait_for_timeout(1500)
    page.evaluate(WATCH, event)
    began = time.monotonic()
    for step in range(SECONDS * 30):
        share = abs(step % 40 - 19) / 20
        page.mouse.move(*(a + (b - a) * share for a, b in zip(start, end)))
        time.sleep(max(began + (step + 1) / 29 - time.monotonic(), 0))
    page.mouse.up()
    return page.evaluate("log.delays")


def row(name, rate, delays=()):
    times = (
        [f"{statistics.median(delays):.0f}", f"{statistics.quantiles(delays, n=20)[-1]:.0f}"] if delays else ["-", "-"]
    )
    print(f"{name:28}{rate:<12.1f}{times[0]:12}{times[1]}", flush=True)


with tempfile.TemporaryDirectory() as folder, chromium() as browser:
    studio = Studio(folder, *sys.argv[1:])
    try:
        page = browser.new_page(**DESKTOP, permissions=["camera", "microphone"])
        print(f"{'benchmark':28}{'frames/s':12}{'median ms':12}95% ms")

        def rate(tool):
            page.goto("about:blank")
            show(page, studio, tool)
            page.wait_for_timeout(1500)
            return page.evaluate(COUNT, SECONDS)

        slider = "input[aria-label=Tolerance]"
        row(
            "studio-key-slider",
            rate("key"),
            sweep(page, spot(page, 0.1, 0.5, slider), spot(page, 0.5, 0.5, slider), "input"),
        )
        row("studio-sketch-pen", rate("sketch"), sweep(page, spot(page, 0.2, 0.3), spot(page, 0.8, 0.7), "pointermove"))
        page.get_by_title("Change the source").click()
        press(page, "Camera")
        press(page, "Continue")
        page.wait_for_selector(".transport.idle", state="attached")
        page.wait_for_timeout(1500)
        row(
            "studio-sketch-camera-pen",
            page.evaluate(COUNT, SECONDS),
            sweep(page, spot(page, 0.2, 0.3), spot(page, 0.8, 0.7), "pointermove"),
        )
        row("studio-exposure-viewfinder", rate("expose"))
        press(page, "Start the exposure")
        page.wait_for_timeout(500)
        row("studio-exposure-trails", page.evaluate(COUNT, 2))
    finally:
        studio.stop()
