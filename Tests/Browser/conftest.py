import subprocess

import pytest
from harness import DESKTOP, PATIENCE, Studio, chromium
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """Small inputs with known pixels."""
    folder = tmp_path_factory.mktemp("media")

    def make(name, *options):
        subprocess.run(["ffmpeg", "-v", "error", *options, folder / name], check=True)

    # Two red squares and a blue one before a green screen, with a tone.
    boxes = "drawbox=40:60:60:60:0xd02020:fill,drawbox=130:60:60:60:0x2030d0:fill,drawbox=220:60:60:60:0xd02020:fill"
    scene = ["-f", "lavfi", "-i", f"color=0x20b040:320x180:30:4,{boxes}"]
    make("screen.mp4", *scene, "-f", "lavfi", "-i", "sine=440:d=4")
    make("camera.y4m", *scene)
    make("dark.mp4", "-f", "lavfi", "-i", "color=0x020302:320x180:30:1")
    # A light that crosses a still, dim texture.
    texture = "nullsrc=320x180:30:d=4,geq=lum='45+22*sin(X*X/300)*sin(Y*Y/170)':cb=128:cr=128"
    make("light.mp4", "-f", "lavfi", "-i", f"{texture}[a];color=white:8x8:30:4[b];[a][b]overlay=20+70*t:86")
    make("burst.wav", "-f", "lavfi", "-i", "aevalsrc='sin(2000*t)*if(lt(t,10),0.9,0.05)':d=20:s=16000")
    for name in ["magenta", "yellow", "cyan"]:
        Image.new("RGB", (320, 180), name).save(folder / f"{name}.png")
    make("covered.mp3", "-f", "lavfi", "-i", "sine=d=2", "-i", folder / "cyan.png", "-map", "0", "-map", "1")
    halves = Image.new("RGB", (1200, 300), "red")
    halves.paste("blue", (600, 0, 1200, 300))
    halves.save(folder / "halves.png")
    return folder


@pytest.fixture(scope="session")
def browser(media):
    with chromium(f"--use-file-for-fake-video-capture={media / 'camera.y4m'}") as browser:
        yield browser


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The studios share their drawn samples, which take seconds to make."""
    return tmp_path_factory.mktemp("samples")


@pytest.fixture
def start(tmp_path, samples):
    """Starts a studio with some options and files."""
    studios = []
    (tmp_path / "work").mkdir()
    (tmp_path / "work/samples").symlink_to(samples)
    yield lambda *options: studios.append(Studio(tmp_path / "work", *options)) or studios[-1]
    for studio in studios:
        studio.stop()


@pytest.fixture
def open_page(browser):
    """Opens a page. A script error, or a request to anywhere but loopback, fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{**DESKTOP, "permissions": ["camera", "microphone"], **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
