import subprocess

import pytest
from harness import AFTERGLOW, PHONE, drag, press, show, spot
from PIL import Image, ImageChops
from pixels import (
    BLUE,
    GREEN,
    LEFT,
    MAGENTA,
    MIDDLE,
    RED,
    RIGHT,
    WALL,
    YELLOW,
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
    upload,
    use_camera,
)
from playwright.sync_api import expect


def set_background(page, file):
    press(page, "Change the background")
    upload(page, file)


@pytest.fixture
def studio(start, page, media):
    """The squares over magenta."""
    studio = start(media / "screen.mp4")
    show(page, studio, "key")
    set_background(page, media / "magenta.png")
    sees(page, WALL, MAGENTA)
    return studio


def test_it_opens_keyed_over_a_clip(start, page):
    show(page, start(), "key")
    red, green, blue, _ = canvas_pixel(page, (0.95, 0.05))
    assert blue > green


def test_a_still_equals_that_of_the_shown_command(studio, page, tmp_path):
    press(page, "Pause")
    page.get_by_role("slider", name="Time").fill("0")
    expect(page.locator(".transport output")).to_contain_text("0:00 /")
    subprocess.run(
        shown_command(page).replace("afterglow", AFTERGLOW, 1).replace("key.mp4", "key.png"),
        shell=True,
        cwd=tmp_path,
        check=True,
    )
    press(page, "Take a still")
    still = Image.open(saved(page))
    assert near(at(still, WALL), MAGENTA) and near(at(still, LEFT), RED)
    assert max(high for _, high in ImageChops.difference(still, Image.open(tmp_path / "key.png")).getextrema()) <= 2


def test_two_keys_are_recorded_with_sound(studio, page, media):
    press(page, "Add a second key")
    page.mouse.click(*spot(page, *MIDDLE))
    page.get_by_role("button", name="Second key", exact=True).wait_for()
    set_background(page, media / "yellow.png")
    sees(page, MIDDLE, YELLOW)
    press(page, "Record")
    video = saved(page)
    assert [
        near(at(frame(video), place), color) for place, color in [(WALL, MAGENTA), (MIDDLE, YELLOW), (LEFT, RED)]
    ] == [True] * 3
    assert "audio" in tracks(video)


def test_a_tap_picks_a_color_or_one_object(studio, page):
    page.mouse.click(*spot(page, *LEFT))
    sees(page, RIGHT, MAGENTA)
    sees(page, WALL, GREEN)
    press(page, "Object")
    page.mouse.click(*spot(page, *LEFT))
    sees(page, RIGHT, RED)
    sees(page, LEFT, MAGENTA)


def test_the_matte_and_the_value_range(studio, page):
    page.get_by_role("switch", name="Show the matte").check()
    sees(page, WALL, (0, 0, 0))
    sees(page, LEFT, (255, 255, 255))
    page.get_by_role("slider", name="Brightness to").fill("0.3")
    sees(page, WALL, (255, 255, 255))


def test_a_dark_screen_gets_a_hint(start, page, media):
    show(page, start(media / "dark.mp4"), "key")
    expect(page.get_by_role("status").filter(has_text="too dark")).to_be_visible()


def test_work_survives_a_reload_and_a_restart_and_a_reset_is_undone(studio, page):
    drag(page, spot(page, 0.3, 0.1), spot(page, 0.8, 0.1))
    sees(page, (0.2, 0.1), (0, 0, 0))
    press(page, "Reset")
    press(page, "Undo")
    until(lambda: "position" in recipe(studio, "key")["steps"][0], page)
    page.reload()
    sees(page, (0.8, 0.1), MAGENTA)
    studio.stop()
    studio.start()
    show(page, studio, "key")
    sees(page, (0.8, 0.1), MAGENTA)
    assert near(canvas_pixel(page, (0.2, 0.1)), (0, 0, 0))


def test_two_fingers_pinch_and_turn_the_background(start, open_page, media):
    studio, page = start(media / "screen.mp4"), open_page(**PHONE)
    show(page, studio, "key")
    x, y = spot(page, 0.5, 0.5)
    touch = page.context.new_cdp_session(page)
    for kind, reach in [("touchStart", (30, 0)), ("touchMove", (40, 40)), ("touchMove", (0, 60)), ("touchEnd", None)]:
        points = (
            [{"x": x + side * reach[0], "y": y + side * reach[1], "id": side + 1} for side in (-1, 1)] if reach else []
        )
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    until(lambda: recipe(studio, "key")["steps"][0].get("rotation") == pytest.approx(90, abs=1), page)
    assert recipe(studio, "key")["steps"][0]["scale"] == pytest.approx(2, abs=0.05)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_camera_is_recorded_with_the_microphone(studio, page):
    use_camera(page)
    press(page, "Record")
    expect(page.locator(".badge.recording")).to_have_text("0:02")
    press(page, "Stop recording")
    video = saved(page)
    assert near(at(frame(video, "-ss", 0.5), WALL), MAGENTA) and near(at(frame(video, "-ss", 0.5), MIDDLE), BLUE)
    loudness = subprocess.run(
        ["ffmpeg", "-i", video, "-af", "volumedetect", "-f", "null", "-"], capture_output=True, text=True
    )
    assert float(loudness.stderr.split("max_volume: ")[1].split()[0]) > -50


def test_a_refused_camera_has_a_way_on(start, open_page, media):
    page = open_page(permissions=[])
    show(page, start(media / "screen.mp4"), "key")
    page.get_by_title("Change the source").click()
    press(page, "Camera")
    expect(page.get_by_role("dialog")).to_contain_text("Your browser will ask")
    press(page, "Continue")
    expect(page.get_by_role("dialog", name="The camera is blocked")).to_be_visible()
    press(page, "Use a file instead")
    expect(page.get_by_role("button", name="Upload a file")).to_be_visible()


def test_the_reviewer_retakes_converts_and_undoes(studio, page):
    results = studio.workspace / "results"
    press(page, "Take a still")
    press(page, "Retake")
    until(lambda: not (results / "key-1.png").exists(), page)
    press(page, "Undo")
    until((results / "key-1.png").exists, page)
    press(page, "Results")
    expect(page.get_by_role("dialog")).to_contain_text("320 × 180")
    press(page, "JPG")
    expect(page.locator(".filmstrip img[src]")).to_have_count(2)
    assert near(at(Image.open(results / "key-1.jpg"), WALL), MAGENTA)


def test_thumbnails_load_lazily_into_a_bounded_cache(start, page, media):
    studio = start(media / "screen.mp4")
    for number in range(160):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(studio.workspace / f"results/key-{number}.png")
    show(page, studio, "key")
    press(page, "Results")
    size = lambda: page.evaluate("import('./lib/thumbnails.js').then(({ thumbnails }) => thumbnails.cache.size)")
    page.locator(".filmstrip img[src]").nth(10).wait_for()
    assert size() < 30
    for index in range(10, 160, 10):
        image = page.locator(".filmstrip img").nth(index)
        image.scroll_into_view_if_needed()
        until(lambda: image.get_attribute("src"), page)
    assert size() == 120
