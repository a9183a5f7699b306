"""Takes the pictures in docs/images, of the studio with its own samples. Run it by `scripts/browser screenshots`."""

import io
import math
import pathlib
import sys
import tempfile

from harness import DESKTOP, PHONE, ROOT, Studio, chromium, drag, press, show, spot
from PIL import Image

FOLDER = pathlib.Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/images"


def pose(page, tool):
    if tool == "sketch":
        press(page, "Stays")
        press(page, "Sun")
        drag(
            page,
            *[spot(page, 0.22 + 0.09 * math.cos(t / 5), 0.48 + 0.16 * math.sin(t / 5)) for t in range(35)],
            steps=1,
        )
        press(page, "Rose")
        heart = lambda t: (
            0.66 + 0.14 * math.sin(t) ** 3,
            0.36 - 0.2 * math.cos(t) + 0.08 * math.cos(2 * t) + 0.03 * math.cos(3 * t),
        )
        drag(page, *[spot(page, *heart(t / 10)) for t in range(64)], steps=1)
    elif tool == "expose":
        page.get_by_role("slider", name="Duration").press("ArrowRight")
        page.wait_for_timeout(500)
        press(page, "Start the exposure")
        page.wait_for_selector(".shutter.on")
        while page.locator(".shutter").evaluate("(shutter) => shutter.style.getPropertyValue('--share') < 0.6"):
            page.wait_for_timeout(50)
        return
    elif tool == "waveform":
        page.locator("audio").evaluate("(audio) => { audio.currentTime = 11; }")
    elif tool == "card":
        page.locator(".grounds img[src]").nth(6).wait_for()
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(2500)


with tempfile.TemporaryDirectory() as folder, chromium() as browser:
    FOLDER.mkdir(exist_ok=True)
    studio = Studio(folder)
    phones = Image.new("RGB", (5 * 410 + 20, 884), "#2a2438")
    try:
        for device in [DESKTOP, PHONE]:
            for index, tool in enumerate(["key", "sketch", "expose", "waveform", "card"]):
                page = browser.new_page(**device)
                page.set_default_timeout(120_000)
                show(page, studio, tool)
                pose(page, tool)
                shot = Image.open(io.BytesIO(page.screenshot()))
                page.close()
                if device is PHONE:
                    phones.paste(shot.resize((390, 844), Image.LANCZOS), (20 + index * 410, 20))
                else:
                    shot.save(FOLDER / f"studio-{tool}.webp", quality=85)
        phones.save(FOLDER / "studio-phones.webp", quality=85)
    finally:
        studio.stop()
