import json
import socket
import subprocess

import pytest
from harness import drag, press, show, spot
from pixels import (
    BLUE,
    GREEN,
    LEFT,
    MIDDLE,
    RED,
    ROSE,
    WALL,
    at,
    canvas_pixel,
    frame,
    near,
    recipe,
    saved,
    sees,
    shown_command,
    tracks,
    until,
    use_camera,
)
from playwright.sync_api import expect


@pytest.fixture
def studio(start, page, media):
    studio = start(media / "screen.mp4")
    show(page, studio, "sketch")
    press(page, "Stays")
    page.get_by_role("slider", name="Width").fill("0.05")
    return studio


def draw(page):
    drag(page, spot(page, 0.3, WALL[1]), spot(page, 0.7, WALL[1]))


def go_live(page):
    page.get_by_role("switch", name="Go live").check()
    return page.locator(".panel code").inner_text()


def test_a_drawing_is_recorded_into_a_file_with_its_sound(studio, page):
    press(page, "Record")
    draw(page)
    sees(page, WALL, ROSE)
    video = saved(page)
    assert near(at(frame(video), WALL), ROSE) and near(at(frame(video, "-ss", 0), (0.7, WALL[1])), GREEN)
    assert "audio" in tracks(video)


def test_the_eyedropper_and_the_keyboard(studio, page):
    press(page, "Eyedropper")
    page.mouse.click(*spot(page, *LEFT))
    until(lambda: "color" in recipe(studio, "sketch")["steps"][0], page)
    for key in ["Space", "ArrowRight", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    sees(page, (0.52, 0.5), RED)


def test_the_camera_gets_a_layer_while_viewers_get_the_baked_picture(studio, page, open_page):
    use_camera(page)
    viewer = open_page()
    viewer.goto(go_live(page))
    draw(page)
    sees(page, WALL, ROSE)
    assert canvas_pixel(page, MIDDLE)[3] == 0
    sees(viewer, WALL, ROSE)
    sees(viewer, MIDDLE, BLUE)

    words = "<img src=x onerror=alert(1)> & <b>hi</b>"
    viewer.get_by_label("Comment").fill(words)
    press(viewer, "Send")
    expect(page.get_by_role("listitem")).to_have_text(words)
    until(lambda: not near(canvas_pixel(viewer, (0.06, 0.93)), GREEN), viewer)
    press(viewer, "Send a heart")
    corner = (
        "(c) => c.getContext('2d').getImageData(c.width * 0.75, c.height / 3, c.width / 4, c.height).data.some(Boolean)"
    )
    until(lambda: page.locator(".picture canvas").evaluate(corner), page)

    press(page, "Record")
    expect(page.locator(".badge.recording")).to_have_text("0:01")
    press(page, "Stop recording")
    assert near(at(frame(saved(page), "-ss", 0.3), WALL), ROSE)


def test_a_viewer_can_only_watch_and_react_at_a_limited_rate(studio, page):
    root = go_live(page)[len(studio.origin) :]
    ask = lambda method, path, body=None, **more: studio.request(method, path, body, root=root, **more)[0]
    until(lambda: ask("POST", "react", "{}") == 200, page)
    for method, path in [
        ("GET", "studio"),
        ("GET", "file/media/screen.mp4"),
        ("GET", "results"),
        ("POST", "exports"),
        ("POST", "media/a.png"),
    ]:
        assert ask(method, path) == 403
    assert ask("GET", "live/sketch", headers={"Upgrade": "websocket", "Connection": "Upgrade"}) == 403
    assert ask("POST", "react", json.dumps({"text": "a" * 201})) == 400
    assert ask("POST", "react", headers={"Content-Length": "5000"}) == 413
    assert 429 in [ask("POST", "react", '{"text": "hi"}') for _ in range(40)]


def test_a_client_that_reads_nothing_holds_nobody_up(studio, page):
    root = go_live(page)[len(studio.origin) :]
    with socket.create_connection((studio.url.hostname, studio.url.port)) as stalled:
        stalled.sendall(f"GET {root}frame HTTP/1.1\r\nHost: {studio.url.netloc}\r\n\r\n".encode() * 200)
        # A page that never says that it has shown a picture is sent two.
        counting = """(recipe) => new Promise((resolve) => {
            const socket = new WebSocket(new URL('live/sketch', location).href.replace('http', 'ws'));
            let count = 0;
            socket.onopen = () => socket.send(JSON.stringify({ recipe: { text: JSON.stringify(recipe) } }));
            socket.onmessage = () => ++count === 2 && setTimeout(() => resolve(count), 1000);
        })"""
        assert page.evaluate(counting, recipe(studio, "sketch")) == 2
        draw(page)
        sees(page, WALL, ROSE)


def test_a_stream_goes_to_rtmp_alone_and_its_key_nowhere_else(studio, page, tmp_path):
    address = page.get_by_label("Stream address")
    for other in [f"{tmp_path}/out.mp4", f"file://{tmp_path}/out.flv", f"{studio.origin}/SECRET"]:
        address.fill(other)
        press(page, "Send")
        expect(page.get_by_role("alert")).to_contain_text("rtmp:// or rtmps://")
    assert not list(tmp_path.glob("out.*"))

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    target, received = f"rtmp://127.0.0.1:{port}/live/SECRET", tmp_path / "received.flv"
    server = subprocess.Popen(
        ["ffmpeg", "-v", "quiet", "-listen", "1", "-i", target, "-t", "1", "-c", "copy", received]
    )
    try:
        until(lambda: f":{port:04X} 00000000:0000 0A" in open("/proc/net/tcp").read(), page)
        draw(page)
        sees(page, WALL, ROSE)
        address.fill(target)
        press(page, "Send")
        until(lambda: server.poll() is not None, page)
    finally:
        server.kill()
    assert near(at(frame(received, "-ss", 0), WALL), ROSE) and "audio" in tracks(received)
    told = shown_command(page) + page.inner_text("body") + studio.stop()
    assert "SECRET" not in told + "".join(file.read_text() for file in studio.workspace.glob("*.json"))
