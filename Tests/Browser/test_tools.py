"""Exposure, Waveform and Cards."""

import json

import pytest
from harness import PHONE, drag, press, show, spot
from PIL import Image
from pixels import BLUE, CYAN, MIDDLE, at, drop, frame, near, recipe, saved, sees, tracks, until, use_camera
from playwright.sync_api import expect


@pytest.mark.parametrize("mode, has_trail", [("Light trails", True), ("Clear", False)])
def test_an_exposure_builds_up_and_is_saved(start, page, media, mode, has_trail):
    show(page, start(media / "light.mp4"), "expose")
    expect(page.get_by_role("meter")).to_have_text("Steady")
    press(page, mode)
    press(page, "Start the exposure")
    page.get_by_role("button", name="End the exposure").wait_for()
    photo = Image.open(saved(page))
    assert [min(at(photo, (x, 0.5))) > 170 for x in (0.35, 0.5, 0.65)] == [has_trail] * 3
    assert max(at(photo, (0.5, 0.2))) < 90


def test_the_camera_takes_an_exposure(start, page, media):
    show(page, start(media / "light.mp4"), "expose")
    use_camera(page)
    press(page, "Start the exposure")
    assert near(at(Image.open(saved(page)), MIDDLE), BLUE)


def test_the_dial_resists_at_its_end_and_settles_in_a_detent(start, page, media):
    studio = start(media / "light.mp4")
    show(page, studio, "expose")
    turn = lambda: page.locator(".wheel").evaluate("(wheel) => parseFloat(getComputedStyle(wheel).rotate)")
    page.mouse.move(*spot(page, 0.3, 0.3, ".dial"))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.9, 0.3, ".dial"), steps=5)
    assert 5 < turn() < 14
    page.mouse.up()
    until(lambda: turn() == 0, page)
    drag(page, spot(page, 0.85, 0.3, ".dial"), spot(page, 0.15, 0.3, ".dial"))
    until(lambda: turn() == -60, page)
    page.keyboard.press("ArrowLeft")
    until(lambda: recipe(studio, "expose")["source"].get("duration") == 5, page)


def test_the_player_slides_by_device_pixels_without_script_and_seeks(start, open_page, media):
    page = open_page(**{**PHONE, "device_scale_factor": 3})
    page.add_init_script("window.requestAnimationFrame = () => { throw new Error('script on a frame'); }")
    show(page, start(media / "burst.wav"), "waveform")
    time = lambda: page.locator("audio").evaluate("(audio) => audio.currentTime")
    offsets = "(strips) => strips.map((strip) => new DOMMatrix(getComputedStyle(strip).transform).e)"
    press(page, "Play")
    seen = set()
    while time() < 1:
        played, unplayed = page.locator(".strip").evaluate_all(offsets)
        assert abs(unplayed - round(unplayed)) < 0.01
        seen.add(round(unplayed))
    assert len(seen) > 5
    press(page, "Pause")
    before, (_, offset) = time(), page.locator(".strip").evaluate_all(offsets)
    x, y = spot(page, 0.8, 0.4, ".seeker")
    drag(page, (x, y), (x - 100, y))
    until(lambda: page.locator(".strip").evaluate_all(offsets)[1] == pytest.approx(offset - 300, abs=15), page)
    assert time() > before + 0.5


def test_a_waveform_is_exported_as_a_picture_data_and_video(start, page, media):
    studio = start(media / "burst.wav")
    show(page, studio, "waveform")
    press(page, "Ocean")
    press(page, "Picture")
    picture = Image.open(saved(page)).convert("RGB")
    blues = lambda left: sum(picture.getpixel((x, picture.height // 3))[2] > 200 for x in range(left, left + 200))
    assert blues(100) > 80 and blues(1400) == 0
    press(page, "Data")
    assert max(json.loads(saved(page).read_text())["data"]) == pytest.approx(0.9 * 32767, rel=0.01)

    press(page, "Video")
    until(lambda: int(page.get_by_role("progressbar").get_attribute("aria-valuenow") or 0) > 0, page)
    press(page, "Cancel")
    expect(page.get_by_text("The export is canceled.")).to_be_visible()
    assert not list((studio.workspace / "results").glob("*mp4*"))


def test_the_microphone_becomes_a_video_of_the_player(start, page, media):
    show(page, start(media / "burst.wav"), "waveform")
    page.get_by_title("Change the source").click()
    press(page, "Microphone")
    press(page, "Continue")
    page.get_by_role("dialog", name="Recording").wait_for()
    page.wait_for_timeout(1500)
    press(page, "Stop recording")
    expect(page.locator(".player h2")).to_have_text("recording")
    until(lambda: page.locator("audio").evaluate("(audio) => audio.duration < 10"), page)
    press(page, "Video")
    video = saved(page)
    assert "audio" in tracks(video)
    assert any(red > 200 and blue < 140 for _, (red, _, blue) in frame(video).convert("RGB").getcolors(1 << 24))


def middle_of(page, tag):
    """In shares of the card."""
    points = [
        map(float, point.split(",")) for point in page.locator(f"[data-tag={tag}]").get_attribute("points").split()
    ]
    return [(min(axis) + max(axis)) / 2 for axis in zip(*points)]


def test_a_card_is_filled_arranged_and_exported(start, page, media):
    studio = start()
    show(page, studio, "card")
    page.locator("canvas").evaluate(
        "(canvas) => { window.count = 0; canvas.addEventListener('picture', () => window.count++); }"
    )
    press(page, "Grid")
    page.wait_for_selector("[data-tag=photo5]")
    # The genie's pictures come before the card's own.
    until(lambda: page.evaluate("window.count") > 1, page)
    press(page, "Midnight")
    first, second = middle_of(page, "photo1"), middle_of(page, "photo2")
    drop(page, spot(page, *first), "cyan.png", (media / "cyan.png").read_bytes())
    sees(page, first, CYAN)
    drop(page, spot(page, *second), "halves.png", (media / "halves.png").read_bytes())
    until(lambda: "halves" in str(recipe(studio, "card")), page)
    drag(page, spot(page, *first), spot(page, *second))
    sees(page, second, CYAN)
    for _ in range(3):
        drag(page, spot(page, first[0] - 0.2, first[1]), spot(page, first[0] + 0.2, first[1]))
    sees(page, first, (255, 0, 0))
    page.get_by_role("slider", name="Zoom").fill("1.5")
    page.get_by_role("slider", name="Turn").fill("20")
    until(lambda: recipe(studio, "card")["steps"][0]["place"][-1].endswith(",1.5,20"), page)
    page.get_by_role("textbox", name="Title").fill("█████")
    title, width = middle_of(page, "title"), page.locator("canvas").evaluate("(canvas) => canvas.width")
    press(page, "Zoom in")
    until(lambda: page.locator("canvas").evaluate("(canvas) => canvas.width") > 1.4 * width, page)

    press(page, "Export")
    card = Image.open(saved(page))
    assert near(at(card, first), (255, 0, 0)) and near(at(card, second), CYAN)
    assert max(at(card, (0.01, 0.5))) < 110 < max(at(card, title))


def test_the_preview_shows_the_sounds_own_cover_until_it_is_declined(start, page, media):
    studio = start(media / "covered.mp3")
    show(page, studio, "waveform")
    expect(page.locator("img.cover")).to_be_visible()
    press(page, "Choose a cover")
    press(page, "No cover")
    expect(page.locator("img.cover")).to_be_hidden()
    until(lambda: recipe(studio, "waveform")["steps"][0].get("embedded-cover") is False, page)
