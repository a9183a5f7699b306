"""Starts a studio in a scratch folder, and opens it in Debian's Chromium, whose camera and microphone are fakes."""

import contextlib
import http.client
import os
import pathlib
import signal
import subprocess
import urllib.parse

from playwright.sync_api import sync_playwright

ROOT = pathlib.Path(__file__).resolve().parents[2]
AFTERGLOW = os.environ.get("AFTERGLOW", str(ROOT / ".build/debug/afterglow"))
# Seconds that anything may take.
PATIENCE = int(os.environ.get("PATIENCE", 60))
DESKTOP = {"viewport": {"width": 1360, "height": 850}}
PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "has_touch": True, "is_mobile": True}


class Studio:
    """A running `afterglow studio`, on a free port of loopback."""

    def __init__(self, workspace, *options):
        self.workspace = pathlib.Path(workspace)
        self.options = [str(option) for option in options]
        self.start()

    def start(self):
        command = [AFTERGLOW, "studio", "--no-open", "--port", "0", "--workspace", self.workspace, *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        self.url = urllib.parse.urlsplit(self.address)
        self.origin = f"{self.url.scheme}://{self.url.netloc}"

    def stop(self):
        """Ends it in good order, and returns all else that it printed."""
        if self.process.returncode is not None:
            return ""
        self.process.send_signal(signal.SIGTERM)
        output = "".join(self.process.communicate(timeout=60))
        assert self.process.returncode == 0, output
        return output

    def request(self, method, path, body=None, headers=(), root=None):
        """The status and the body. The path goes as it is written, below the token unless `root` is given."""
        connection = http.client.HTTPConnection(self.url.netloc, timeout=120)
        with contextlib.closing(connection):
            connection.request(method, (root or self.url.path) + path, body, {"Origin": self.origin, **dict(headers)})
            response = connection.getresponse()
            return response.status, response.read()


@contextlib.contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        arguments = ["--use-fake-device-for-media-stream=fps=30", "--disable-gpu", *flags]
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium", args=arguments)
        yield browser
        browser.close()


def show(page, studio, tool):
    """Opens a screen, and waits for its first picture."""
    page.goto(f"{studio.address}#{tool}")
    page.wait_for_selector(f".screen.{tool} :is(.picture:not(.loading), .unplayed img)", state="attached")


def spot(page, x, y, selector=".picture"):
    """A point of the page, from shares of an element's size."""
    box = page.locator(selector).bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, *points, steps=8):
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=steps)
    page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
