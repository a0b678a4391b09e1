"""Manifests as people save them, and those that must be refused."""


import pytest
from support import server as faults
from support.machine import is_sanitized
from support.plain import BOM, EVERY_FORMAT, WITH_DIGESTS, host, md5, render
from support.trees import write_tree

FILES = {"ui/main menu.ab": b"1", "lua/星落.lua": b"2", "a,b.ab": b"3"}


def as_windows_spells(row):
    path, digest = row
    return " .\\" + path.replace("/", "\\") + " ", f" {digest.upper()} "


def as_dotnet_spells(row):
    path, digest = row
    return "/" + path, bytes.fromhex(digest).hex("-").upper()


def as_notepad_saves(text):
    return BOM + text.replace("\n", "\r\n \r\n").rstrip().encode()


@EVERY_FORMAT
@pytest.mark.parametrize("spell", [as_windows_spells, as_dotnet_spells])
def test_an_untidy_manifest_gives_the_same_files(studio, player, spell):
    host(studio, FILES, spell, as_notepad_saves)
    player.run("update")
    assert player.tree() == FILES


@EVERY_FORMAT
def test_a_repeated_row_and_the_manifests_own_are_harmless(studio, player):
    host(studio, {"a.ab": b"1"})
    own = (studio.manifest.rpartition("/")[2], md5(b"stale"))
    rows = [("a.ab", md5(b"1")), own, ("a.ab", md5(b"1"))]
    write_tree(studio.site, {studio.manifest: render(studio, rows).encode()})
    assert player.json("update")["files"] == 1
    assert player.tree() == {"a.ab": b"1"}


@WITH_DIGESTS
@pytest.mark.parametrize(
    "row, code, cause",
    [
        (("a", md5(b"other")), "feed-invalid", "listed before"),
        (("c", "12345"), "feed-invalid", "hex"),
        (("../c", md5(b"1")), "unsafe-path", "../c"),
        (("caf\xe9", md5(b"1")), "feed-invalid", "UTF-8"),
    ],
)
def test_a_bad_row_is_refused_by_line(studio, player, row, code, cause):
    text = render(studio, [("a", md5(b"1")), ("b", md5(b"2")), row])
    write_tree(studio.site, {studio.manifest: text.encode("latin-1")})
    message = player.fails(code, "update")
    assert "Line 4" in message and cause in message
    assert not player.dir.exists()


@EVERY_FORMAT
def test_an_empty_reply_or_a_web_page_removes_nothing(studio, player, server):
    host(studio, FILES)
    player.run("update")
    for fault, code in ((faults.status(200), "feed-invalid"), (faults.web_page(), "web-page")):
        server.inject(fault, studio.manifest)
        player.fails(code, "update")
    assert player.tree() == FILES


OVERSIZED = {
    "rows": lambda: b"a,1\n" * 1_000_001,
    "long row": lambda: b"a" * 50_000_000,
    "dependencies": lambda: (b"A|a.ab" + b"|d" * 1000 + b"\n") * 5000,
    "json depth": lambda: b'{"files":' + b"[" * 5_000_000,
    "json depth elsewhere": lambda: b'{"a":' * 1_000_000,
    "json rows": lambda: b'{"Assets":[' + b"{}," * 5_000_000 + b"{}]}",
    "json values": lambda: b'{"files":[{"md5":[' + b"0," * 20_000_000 + b"0]}]}",
    "xml depth": lambda: b"<ServerInfo>" + b"<a>" * 500_000,
    "xml rows": lambda: b"<Patches>" + b"<Files/>" * 5_000_000 + b"</Patches>",
    "xml attributes": lambda: b"<Patches %b/>" % b" ".join(b"a%d=''" % n for n in range(500_000)),
    "bytes": lambda: b"\n" * 140_000_000,
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_an_oversized_manifest_is_refused_in_little_memory(slipway, site, server, tmp_path, kind):
    capped = slipway if is_sanitized() else slipway.under("prlimit", "--as=536870912", "--cpu=5")
    (site / "manifest").write_bytes(OVERSIZED[kind]())
    capped.fails(
        "too-large", "check", "--feed", server.url + "manifest", "--dir", tmp_path / "game"
    )
    (site / "manifest").unlink()


@pytest.mark.formats("filelist")
def test_the_ledger_does_not_grow_with_a_file_lists_assets(studio, player):
    names = [f"Assets/Resources/Props/Crate{n}.prefab" for n in range(5000)]
    text = "".join(f"{name}|props.ab|{names[0]}|{names[1]}\n" for name in names).encode()
    write_tree(studio.site, {"filelist.txt": text, "props.ab": b"1"})
    player.run("update")
    assert (player.dir / ".slipway/ledger").stat().st_size < len(text) / 4

    (player.dir / "filelist.txt").unlink()
    assert player.json("resolve", names[-1])["paths"] == [str(player.dir / "props.ab")]
    player.run("repair")
    assert (player.dir / "filelist.txt").read_bytes() == text


@pytest.mark.formats("version-config")
@pytest.mark.parametrize("folder", ["", "Linux_Server"])
def test_a_folders_only_platform_needs_no_setting(studio, slipway, tmp_path, folder):
    studio.publish({"a": b"1"})
    slipway("update", "--feed", studio.site / folder, "--dir", tmp_path / "game")
    assert (tmp_path / "game/a").read_bytes() == b"1"

    studio.publish({"a": b"2"}, "--platform", "iOS")
    message = slipway.fails("no-release", "check", "--feed", studio.site)
    assert "Linux" in message and "iOS" in message


@pytest.mark.formats("version-config")
def test_the_feeds_name_picks_the_bundled_platform(studio, player, server):
    studio.publish({"a": b"1"})
    studio.publish({"a": b"2"}, "--platform", "iOS")
    studio.configure(Platform=None, Bundled=studio.site, Feed=f"{server.url}gone/{studio.manifest}")
    assert player.json("resolve", "a")["paths"] == [str(studio.site / "Linux_Server" / md5(b"1"))]
    player.run("update")
    assert player.tree() == {"a": b"1"}
