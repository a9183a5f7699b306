import json
import subprocess

import pytest
from harness import show, spot
from pixels import BLUE, MIDDLE, drop, sees, shown_command, use_camera
from playwright.sync_api import expect

HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Version": "13",
}


def test_it_listens_on_loopback_alone(start):
    port = start().url.port
    listeners = [line.split()[1] for line in open("/proc/net/tcp") if f":{port:04X} 00000000:0000 0A" in line]
    assert listeners == [f"0100007F:{port:04X}"]


@pytest.mark.parametrize("path, headers, granted", [("studio", {}, 200), ("live/key", HANDSHAKE, 101)])
def test_it_needs_its_token_its_host_and_its_origin(start, path, headers, granted):
    studio = start()
    ask = lambda root=None, **more: studio.request("GET", path, headers={**headers, **more}, root=root)[0]
    assert ask() == granted
    assert ask(root="/") == ask(root="/" + "a" * 26 + "/") == 403
    assert ask(Host="other.example", Origin="http://other.example") == 403
    assert ask(Origin="http://other.example") == ask(Origin="http://127.0.0.1:1") == ask(Origin="null") == 403


def test_another_page_cannot_use_it_even_with_the_token(start, page, tmp_path):
    studio, other = start(), start("--workspace", tmp_path / "other")
    page = page.context.browser.new_page(bypass_csp=True)
    page.goto(other.origin)
    connecting = """(url) => new Promise((resolve) =>
        Object.assign(new WebSocket(url), { onopen: () => resolve('open'), onerror: () => resolve('refused') }))"""
    assert page.evaluate(connecting, studio.address.replace("http", "ws") + "live/key") == "refused"
    page.close()


def test_it_serves_and_reads_only_its_own_files(start, media):
    studio = start(media / "cyan.png")
    outside = media / "yellow.png"
    assert studio.request("GET", "file/media/cyan.png") == (200, (media / "cyan.png").read_bytes())
    climb = "../" * 12 + str(outside)[1:]
    for name in [
        str(outside),
        f"media/{climb}",
        "media/" + climb.replace("/", "%2f"),
        "media/yellow.png",
        "key.json",
        "media/cyan.png%00",
    ]:
        assert [studio.request("GET", f"{route}/{name}")[0] for route in ("file", "thumbnail", "sound")] == [404] * 3

    def export(source="media/cyan.png", tool="key", output=None, format="png", **options):
        recipe = {"afterglow": 1, "source": source, "steps": [{"step": tool, **options}], "output": output}
        return studio.request(
            "POST", "exports", json.dumps({"tool": tool, "recipe": json.dumps(recipe), "format": format})
        )[0]

    assert export() == 200
    assert export(str(outside)) == export("-") == export(studio.address) == export(background=climb) == 404
    assert export("instant", "card", photo=[f"photo1={outside}"]) == 404
    assert export(output="media/out.png") == export(tool="expose", report="out.json") == 403
    assert export(format="png/../../out.png") == 400
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{media / 'screen.mp4'}\n#EXT-X-ENDLIST\n"
    assert studio.request("POST", "media/list.m3u8", playlist)[0] == 415
    assert studio.request("DELETE", "file/media/cyan.png")[0] == 200 and (media / "cyan.png").exists()


def test_uploads_have_a_limit_and_their_names_stay_text(start, page, media):
    studio = start("--upload-limit", 1, media / "screen.mp4")
    assert studio.request("POST", "media/big.png", headers={"Content-Length": str(2 << 20)}) == (
        413,
        b"That is over the limit of 1 MB.",
    )
    show(page, studio, "key")
    drop(page, spot(page, 0.5, 0.5), "notes.png", b"no picture")
    expect(page.get_by_role("alert")).to_contain_text("notes.png: this is not a picture")
    name = "<b><img onerror> it's $(true) ü.mp4"
    drop(page, spot(page, 0.5, 0.5), name, (media / "screen.mp4").read_bytes())
    expect(page.get_by_title("Change the source")).to_have_text(name)
    words = subprocess.check_output("printf '%s\\n' " + shown_command(page), shell=True, text=True).splitlines()
    assert words[2] == str(studio.workspace / "media" / name)
    assert sorted(file.name for file in (studio.workspace / "media").iterdir()) == [name, "screen.mp4"]


def test_a_certificate_gives_https_and_the_camera(start, open_page, media, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split()
    subprocess.run([*request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    studio, page = (
        start("--certificate", certificate, "--key", key, media / "light.mp4"),
        open_page(ignore_https_errors=True),
    )
    assert studio.address.startswith("https://")
    show(page, studio, "expose")
    use_camera(page)
    sees(page, MIDDLE, BLUE)
