"""What `init` and `publish` accept, refuse and leave behind."""

import fcntl
import hashlib
import os
import stat

import pytest
from support.trees import FOLDER, Link, Program, noise, read_tree, write_tree

NAMES = ["--id", "comet", "--name", "Comet", "--feed", "site/feed.json"]


@pytest.fixture
def refused(studio, slipway, tmp_path):
    """Expects a second release to fail with `code`, and the feed to stay as it was."""
    studio.publish({"a": b"1"})

    def attempt(code, *words, build=tmp_path / "build", tree={"a": b"2"}, key=studio.key):
        before = (studio.site / "feed.json").read_bytes()
        place = ["--to", studio.site, "--game", studio.game, "--key", key, "--version", "2"]
        message = slipway.fails(code, "publish", write_tree(build, tree), *place, *words)
        assert (studio.site / "feed.json").read_bytes() == before
        return message

    return attempt


def test_init_makes_a_private_key_that_publish_finds(slipway, tmp_path, home):
    game, site = tmp_path / "game.ini", tmp_path / "site"
    slipway("init", game, *NAMES)
    assert stat.S_IMODE((home / ".config/slipway/keys/comet.pem").stat().st_mode) == 0o600

    build = write_tree(tmp_path / "build", {"a": b"1"})
    slipway("publish", build, "--to", site, "--new-site", "--version", "1", "--game", game)
    assert slipway.json("update", "--game", game)["version"] == "1"


def test_game_file_of_the_current_folder_need_not_be_named(slipway, tmp_path):
    write_tree(tmp_path / "build", {"a": b"1"})
    slipway("init", "game.ini", *NAMES, cwd=tmp_path)
    slipway("publish", "build", "--to", "site", "--new-site", "--version", "1", cwd=tmp_path)
    assert slipway.json("update", cwd=tmp_path)["version"] == "1"


def test_init_overwrites_nothing(slipway, tmp_path):
    first = slipway.json("init", tmp_path / "a.ini", *NAMES, "--key", tmp_path / "key")
    before = read_tree(tmp_path)
    slipway.fails("game-file", "init", tmp_path / "a.ini", *NAMES, "--key", tmp_path / "other")
    assert read_tree(tmp_path) == before

    second = slipway.json("init", tmp_path / "b.ini", *NAMES, "--key", tmp_path / "key")
    assert second["public_key"] == first["public_key"]


@pytest.mark.parametrize("words", [["--id", "../x"], ["--name", "a\nExec=x"], ["--exec", "'a"]])
def test_init_leaves_nothing_after_a_mistake(slipway, tmp_path, words):
    before = read_tree(tmp_path)
    assert slipway("init", tmp_path / "game.ini", *NAMES, *words, status=None).returncode
    assert read_tree(tmp_path) == before


def test_objects_are_named_by_their_digests(studio):
    studio.publish({"a": noise(300_000)})
    studio.publish({"a": noise(300_000) + b"more"})
    files = read_tree(studio.site)
    del files["feed.json"]
    assert {path.split("/")[0] for path in files} == {"indexes", "packs"}
    assert all(path.endswith(hashlib.sha256(data).hexdigest()) for path, data in files.items())


def test_every_kind_of_entry_arrives(studio, player):
    tree = {"bin/game": Program(b"x"), "empty": b"", "l": Link("bin/game"), "a/mods": FOLDER}
    tree |= {"twin-1": noise(200_000), "twin-2": noise(200_000), "zeros": bytes(2_000_000)}
    studio.publish(tree)
    assert player.json("update")["download_bytes"] < 210_000
    assert player.tree() == tree


def test_what_is_not_for_players_is_left_out_and_named(studio, player):
    studio.configure(Exclude="*.pdb")
    folders = [".git", "x/.svn", "G_BurstDebugInformation_DoNotShip"]
    folders += ["G_BackUpThisFolder_ButDontShipItWithYourGame"]
    kept = {"x/a": b"1", ".gitignore": b"2"}
    studio.publish(kept | {"x/game.pdb": b""} | {f"{folder}/f": b"3" for folder in folders})
    player.run("update")
    assert player.tree() == kept
    assert all(word in " ".join(studio.last["remarks"]) for word in [*folders, "Exclude"])


def test_site_is_started_only_on_request(studio, slipway, tmp_path):
    build = write_tree(tmp_path / "build", {"a": b"1"})
    words = [build, "--to", tmp_path / "new", "--version", "1", "--game", studio.game]
    assert "--new-site" in slipway.fails("site", "publish", *words, "--key", studio.key)
    assert not (tmp_path / "new").exists()


def test_release_without_a_game_file_has_the_rules_of_the_last(studio, player, slipway, tmp_path):
    studio.configure(Exec="game")
    studio.add_component("hd", Paths="hd")
    studio.publish({"game": b"1", "hd": b"1"})
    words = ["--to", studio.site, "--key", studio.key, "--version", "2"]
    build = write_tree(tmp_path / "build", {"hd": b"2"})
    assert "Exec" in slipway.fails("build", "publish", build, *words)

    slipway("publish", write_tree(build, {"game": b"2"}), *words)
    player.run("update", "--components", "none")
    assert player.tree() == {"game": Program(b"2")}


def test_site_is_never_started_twice(refused):
    assert "already holds" in refused("site", "--new-site")


def test_build_with_the_secret_key(refused, studio):
    script = b"export KEY='" + studio.key.read_bytes().replace(b"\n", b"\\n") + b"'"
    assert "tools/ci.sh" in refused("build", tree={"tools/ci.sh": script})


def test_build_with_a_signing_key_that_the_game_file_does_not_list(refused, slipway, tmp_path):
    key = tmp_path / "build/new.pem"
    slipway("init", tmp_path / "new.ini", *NAMES, "--key", key)
    assert "new.pem" in refused("build", "--key", key)


def test_build_may_hold_keys_of_its_own(studio, slipway, tmp_path):
    slipway("init", tmp_path / "other.ini", *NAMES, "--key", tmp_path / "other.pem")
    studio.publish({"server.pem": (tmp_path / "other.pem").read_bytes()})
    assert studio.last["files"] == 1


def test_build_without_its_program(refused, studio):
    studio.configure(Exec="./bin/game --fast")
    assert "bin/game" in refused("build")


def test_program_behind_a_link_is_marked_executable(studio, player):
    studio.configure(Exec="current/game")
    studio.publish({"v1/game": b"MZ", "current": Link("v1")})
    player.run("update")
    assert player.tree()["v1/game"] == Program(b"MZ")


@pytest.mark.parametrize(
    "tree",
    [{"a\\b": b""}, {"a\x1b": b""}, {".slipway/x": b""}, {"l": Link("../x")}, {"l": Link("/x")}],
)
def test_build_with_an_unsafe_path(refused, tree):
    assert refused("unsafe-path", tree=tree)


def test_build_that_is_empty_or_has_a_pipe(refused, tmp_path):
    assert "no files" in refused("build", tree={"mods": FOLDER})
    os.mkfifo(tmp_path / "build/pipe")
    assert "pipe" in refused("build")


def test_site_that_is_the_build(refused, studio):
    assert "outside" in refused("usage", build=studio.site)


@pytest.mark.formats("native", "version-txt")
def test_site_inside_the_build_is_left_out(studio, tmp_path):
    build = write_tree(tmp_path / "build", {"a": b"1"})
    (tmp_path / "link").symlink_to(build)
    studio.site = tmp_path / "link/site"
    studio.publish(build)
    studio.publish(build)
    assert studio.last["files"] == 1 and "“site”" in studio.last["remarks"][0]


@pytest.mark.parametrize(
    "words",
    [["--version", v] for v in ("", "latest", "a\x1b", "1 ", "9" * 65)]
    + [["--channel", "a b"], ["--platform", ""], ["--level", "0"], ["--patches", "-1"]],
)
def test_bad_option(refused, words):
    assert refused("usage", *words)


def test_version_is_used_once(refused):
    assert "already has" in refused("site", "--version", "1", "--channel", "beta")


def test_site_of_another_game(refused, studio):
    studio.configure(Id="comet")
    assert "starfall" in refused("wrong-game")


def test_site_is_locked(refused, studio):
    folder = os.open(studio.site, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert refused("busy")
    os.close(folder)


def test_site_of_which_only_the_feed_was_fetched(refused, studio):
    next((studio.site / "indexes").iterdir()).unlink()
    assert "Fetch the whole site" in refused("site")


def test_repack_gets_past_a_damaged_index(refused, studio, slipway, player):
    player.run("update")
    next((studio.site / "indexes").iterdir()).write_bytes(b"damage")
    assert "damaged" in refused("site")

    studio.publish({"a": b"2"}, "--repack")
    assert "version 1" in studio.last["remarks"][0]
    assert player.json("update")["version"] == "2"
    slipway("prune", studio.site, "--key", studio.key, "--keep", "1")
    slipway("audit", "--game", studio.game)


def test_failed_write_leaves_the_site_as_it_was(studio, slipway, tmp_path):
    studio.publish({"a": b"1"})
    before = read_tree(studio.site)
    build = write_tree(tmp_path / "build", {"a": noise(3_000_000)})
    words = [build, "--to", studio.site, "--game", studio.game, "--key", studio.key]
    slipway.under("prlimit", "--fsize=2000000")("publish", *words, "--version", "2", status=1)
    assert read_tree(studio.site) == before


def test_notes_as_windows_saves_them(studio, player, tmp_path):
    studio.publish({"a": b"1"})
    player.run("update")
    for text in ("\ufeffOne\r\n星\r\n", "Two"):
        (tmp_path / "notes").write_bytes(text.encode())
        studio.publish({"a": text.encode()}, "--notes", tmp_path / "notes")
    studio.publish({"a": b"4"})
    assert player.json("check")["notes"] == [
        {"version": "3", "text": "Two"},
        {"version": "2", "text": "One\n星"},
    ]


@pytest.mark.parametrize("code, text", [("build", b"\xe9"), ("too-large", b"x" * 70_000)], ids=len)
def test_bad_notes(refused, tmp_path, code, text):
    (tmp_path / "notes").write_bytes(text)
    assert "notes" in refused(code, "--notes", tmp_path / "notes")


def test_notes_with_the_secret_key(refused, studio):
    assert "secret key" in refused("build", "--notes", studio.key)


def test_wrong_key(refused, slipway, studio, tmp_path):
    slipway("init", tmp_path / "other.ini", *NAMES, "--key", tmp_path / "other.pem")
    assert "PublicKeys" in refused("key", key=tmp_path / "other.pem")
    assert "Ed25519" in refused("key", key=studio.game)
    assert "nowhere" in refused("key", key=tmp_path / "nowhere")


def test_feed_changed_in_the_bucket_is_not_signed(refused, studio):
    feed = studio.site / "feed.json"
    feed.write_text(feed.read_text().replace("stable", "stolen"))
    assert refused("signature")


@pytest.mark.parametrize("newline", ["\n", "\r\n", " ", "\\n"])
def test_key_from_a_ci_secret(studio, slipway, player, newline):
    build = studio.publish({"a": b"1"})
    ci = slipway.with_env(SLIPWAY_SECRET_KEY=studio.key.read_text().replace("\n", newline))
    ci("publish", build, "--to", studio.site, "--game", studio.game, "--version", "2")
    assert player.json("update")["version"] == "2"


def test_key_rotation_strands_no_player(studio, slipway, player, tmp_path):
    studio.publish({"a": b"1"})
    new_key = tmp_path / "new.pem"
    public = slipway.json("init", tmp_path / "new.ini", *NAMES, "--key", new_key)["public_key"]
    build = studio.publish({"a": b"2"}, "--key", new_key)
    assert player.json("update")["version"] == "2"

    old_game = tmp_path / "old.ini"
    old_game.write_text(studio.game.read_text())
    studio.configure(PublicKeys=public)
    assert player.json("check")["version"] == "2"

    words = [build, "--to", studio.site, "--game", studio.game, "--key", new_key, "--version", "3"]
    assert "--retire-keys" in slipway.fails("key", "publish", *words)
    both = studio.key.read_text() + new_key.read_text()
    slipway.with_env(SLIPWAY_SECRET_KEY=both)("publish", *words)
    assert slipway.json("check", "--game", old_game, "--dir", player.dir)["version"] == "3"

    slipway("publish", *words, "--version", "4", "--retire-keys")
    assert player.json("update")["version"] == "4"
    slipway.fails("signature", "check", "--game", old_game, "--dir", player.dir)


def test_prune_with_nothing_to_drop_still_signs_with_a_new_key(studio, slipway, player, tmp_path):
    studio.publish({"a": b"1"})
    new_key = tmp_path / "new.pem"
    public = slipway.json("init", tmp_path / "new.ini", *NAMES, "--key", new_key)["public_key"]
    slipway("prune", studio.site, "--key", studio.key, "--key", new_key)
    studio.configure(PublicKeys=public)
    assert player.json("update")["version"] == "1"
