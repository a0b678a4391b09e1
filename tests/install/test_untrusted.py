"""What a feed says cannot write outside the folder, exhaust the machine or steer a terminal."""

import hashlib
import subprocess

import pytest

from support.command import BUILD_DIR
from support.machine import is_sanitized
from support.trees import read_tree, script, write_tree

plain = pytest.mark.formats("version-txt")
EMPTY = hashlib.md5(b"").hexdigest()

BAD_PATHS = [
    ["../outside"],
    ["a/../../outside"],
    ["..\\outside"],
    ["C:/outside"],
    ["a\x1b[2Jb"],
    [".slipway/ledger"],
    [".SLIPWAY/ledger"],
    ["a", "a/b"],
    ["n" * 256],
]
BAD_LINKS = [
    ["l>.."],
    ["l>/tmp"],
    ["a/l>../.."],
    ["l>.slipway"],
    ["a/up>..", "l>a/up/.."],
    ["l>a", "l/b"],
    ["a", "a>b"],
]


def forge(studio, *entries):
    forger = BUILD_DIR / "tests/install/forger"
    subprocess.run([forger, studio.site, studio.key, *entries], check=True)


def offer(studio, paths):
    if studio.native:
        forge(studio, *paths)
    else:
        (studio.site / "version.txt").write_text("".join(f"{path},{EMPTY}\n" for path in paths))


@pytest.fixture
def installed(studio, player, tmp_path):
    player = player.at(tmp_path / "games/starfall")
    studio.publish({"good": b"1"})
    player.run("update")
    return player


def refusal(player):
    """The error of an update that must change nothing."""
    before = read_tree(player.dir.parent)
    error = player.json("update", status=1)["error"]
    assert read_tree(player.dir.parent) == before
    assert not [c for c in error["message"] if c < " " and c != "\n"]
    return error["code"]


def test_forged_release_installs_if_it_is_harmless(studio, installed):
    forge(studio, "a/b", "l>a/b")
    installed.run("update")
    assert sorted(installed.tree()) == ["a/b", "l"]


@pytest.mark.formats("native", "version-txt")
@pytest.mark.parametrize("paths", BAD_PATHS, ids=lambda paths: ascii(paths)[:30])
def test_unsafe_path(studio, installed, paths):
    offer(studio, paths)
    assert refusal(installed) == "unsafe-path"


@pytest.mark.parametrize("entries", [*BAD_LINKS, ["/outside"]], ids=str)
def test_unsafe_link(studio, installed, entries):
    forge(studio, *entries)
    assert refusal(installed) == "unsafe-path"


@plain
def test_nul_in_a_path(studio, installed):
    offer(studio, ["good\0/../../outside"])
    assert refusal(installed) in ("unsafe-path", "feed-invalid")


@pytest.mark.formats("native", "version-txt")
@pytest.mark.parametrize("link", ["data", "data/file", ".slipway", ".slipway/stage"])
def test_link_on_the_disk_is_not_followed(studio, player, tmp_path, link):
    outside = write_tree(tmp_path / "outside", {"file": b"precious"})
    (player.dir / link).parent.mkdir(parents=True)
    (player.dir / link).symlink_to(outside / "file" if link == "data/file" else outside)
    studio.publish({"data/file": b"the game's"})
    for verb in ("update", "repair", "uninstall"):
        assert player.run(verb, status=None).returncode in (0, 1)
        assert read_tree(outside) == {"file": b"precious"}


def capped(player):
    """The processor limit stands in for a clock, which a busy machine would upset."""
    return player if is_sanitized() else player.under("prlimit", "--data=512000000", "--cpu=1")


OVERSIZED = {
    "deep-json": lambda: b'{"files":' + b"[" * 1_000_000,
    "deep-feed": lambda: b'{"format":1,"signatures":' + b"[" * 1_000_000 + b',"signed":{}}',
    "wide-json": lambda: b'{"files":[' + b"{}," * 10_000_000 + b"{}]}",
    "deep-xml": lambda: b"<ServerInfo>" + b"<a>" * 1_000_000,
    "rows": lambda: b"".join(b"%d,%s\n" % (n, EMPTY.encode()) for n in range(1_000_001)),
    "one-line": lambda: b"x" * 50_000_000 + b"," + EMPTY.encode(),
    "size": lambda: b"a,%s,2000000000000\n" % EMPTY.encode(),
}


@plain
@pytest.mark.parametrize("kind", OVERSIZED)
def test_oversized_manifest(studio, installed, kind):
    manifest = studio.site / "version.txt"
    manifest.write_bytes(OVERSIZED[kind]())
    code = refusal(capped(installed))
    manifest.unlink()
    assert code in ("too-large", "feed-invalid", "unsafe-path", "signature")


@pytest.mark.formats("native", "version-txt")
def test_manifest_of_gigabytes(studio, installed):
    with open(studio.site / studio.manifest, "r+b") as manifest:
        manifest.truncate(5_000_000_000)
    assert refusal(capped(installed)) == "too-large"


@pytest.mark.parametrize("size", [10**12 + 1, 2**63, 2**64 - 2])
def test_absurd_size_in_an_index(studio, installed, size):
    forge(studio, f"a={size}", f"b={size}")
    assert refusal(capped(installed)) in ("too-large", "feed-invalid")


def test_terminal_escapes_are_shown_as_text(studio, player, tmp_path):
    hostile = "\x1b]0;title\x07\x9b2J\x1f\u202e<b>%s%n"
    notes = tmp_path / "notes"
    notes.write_text(f"News {hostile}")
    studio.configure(Exec="game", Name="Star\x1b[5mfall")
    studio.publish({"game": script(f"echo '{hostile}'; exit 1")}, "--notes", notes)

    shown = {}
    for verb in ("check", "update", "launch", "report"):
        for options in (["--json"], []):
            result = player.run(verb, *options, status=None)
            shown[verb] = result.stdout + result.stderr
            assert not set(shown[verb]) & set("\x1b\x07\x9b\x1f")
    assert "\\u202e<b>%s%n" in shown["check"] and "\\x1b]0;title" in shown["launch"]
    assert player.json("launch", status=1)["error"]["code"] == "game-crashed"
