"""Reading what the page shows and what it saves."""

import io
import json
import subprocess
import time

from harness import PATIENCE, press
from PIL import Image

RED, GREEN, BLUE = (208, 32, 32), (32, 176, 64), (32, 48, 208)
MAGENTA, YELLOW, CYAN, ROSE = (255, 0, 255), (255, 255, 0), (0, 255, 255), (255, 32, 96)
# Places in screen.mp4.
WALL, LEFT, MIDDLE, RIGHT = (0.5, 0.12), (0.22, 0.5), (0.5, 0.5), (0.78, 0.5)


def near(color, wanted):
    """Allows for JPEG, H.264, and the two matrices that a browser may take for untagged video."""
    return max(abs(a - b) for a, b in zip(color, wanted)) < 36


def at(picture, place):
    return picture.convert("RGB").getpixel((int(place[0] * picture.width), int(place[1] * picture.height)))


def until(check, page=None):
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came about"
        page.wait_for_timeout(50) if page else time.sleep(0.05)
    return result


def canvas_pixel(page, place):
    script = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
    return page.locator(".picture canvas").evaluate(script, list(place))


def sees(page, place, color):
    until(lambda: near(canvas_pixel(page, place), color), page)


def saved(page):
    """Presses Save in the reviewer, and gives the downloaded file."""
    with page.expect_download() as download:
        page.get_by_role("link", name="Save").click()
    return download.value.path()


def frame(video, where="-sseof", seconds=-0.15):
    command = [
        "ffmpeg",
        "-v",
        "error",
        where,
        str(seconds),
        "-i",
        video,
        "-frames:v",
        "1",
        "-c:v",
        "png",
        "-f",
        "image2",
        "-",
    ]
    return Image.open(io.BytesIO(subprocess.run(command, check=True, capture_output=True).stdout))


def tracks(file):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", file]
    return {track["codec_type"]: track for track in json.loads(subprocess.check_output(command))["streams"]}


def upload(page, file):
    """Uploads through the library, which must be opening."""
    page.locator("dialog input[type=file]").set_input_files(file)
    page.wait_for_selector("dialog", state="detached")


def drop(page, point, name, data):
    script = """([[clientX, clientY], name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        const event = new DragEvent('drop', { dataTransfer, clientX, clientY, bubbles: true });
        document.elementFromPoint(clientX, clientY).dispatchEvent(event);
    }"""
    page.evaluate(script, [list(point), name, list(data)])


def use_camera(page):
    page.get_by_title("Change the source").click()
    press(page, "Camera")
    press(page, "Continue")
    page.wait_for_selector(".transport.idle", state="attached")


def recipe(studio, tool):
    return json.loads(
        json.loads(studio.request("GET", f"recipe/{tool}")[1]).get("recipe", '{"steps": [{}], "source": {}}')
    )


def shown_command(page):
    press(page, "Command")
    command = page.locator("dialog code").inner_text()
    press(page, "Close")
    return command
