"""Starting the game, and updating while it runs."""

import os
import signal
import threading
from pathlib import Path

import pytest

from support.machine import PATIENCE, compile_c, run_or_skip, wait_until
from support.saboteur import rehearse, sabotaged
from support.server import stall
from support.trees import Program, noise, script, write_tree

both = pytest.mark.formats("native", "version-txt")


@pytest.fixture
def install(studio, player):
    def with_program(program, command="game", **others):
        studio.configure(Exec=command)
        studio.publish({"game": program, **others})
        player.run("update")

    return with_program


@pytest.fixture
def log(home):
    return home / ".local/state/slipway/starfall/game.log"


@pytest.fixture
def session(tmp_path):
    running = Session(tmp_path / "running")
    yield running
    running.flag.unlink(missing_ok=True)


class Session:
    """Shell code that runs until the test ends it, or has surely hung."""

    def __init__(self, flag):
        self.flag = flag
        loop = f"for i in $(seq {PATIENCE * 20}); do [ -e {flag} ] || break; sleep 0.05; done"
        self.code = f"touch {flag}; {loop}"

    def wait(self):
        wait_until(self.flag.exists)

    def end(self):
        self.flag.unlink()


@both
def test_starts_in_its_folder_with_no_shell(install, player, server, log):
    install(script('pwd; printf "[%s]" "$@"'), "./game 'a b' $HOME * ;")
    server.log.clear()
    player.run("launch", "--", "--json", "")
    assert log.read_text() == f"{player.dir}\n[a b][$HOME][*][;][--json][]"
    assert not server.log


def test_environment(install, studio, player, log, tmp_path):
    install(b"", "/usr/bin/env")
    private = {"SLIPWAY_KEY": "k", "XDG_ACTIVATION_TOKEN": "t", "DESKTOP_STARTUP_ID": "i"}
    studio.configure(Bundled=studio.site)
    player.with_env(**private, SDL_VIDEODRIVER="x11").run("launch")
    found = dict(line.partition("=")[::2] for line in log.read_text().splitlines())
    assert not private.keys() & found.keys()
    assert found["SDL_VIDEODRIVER"] == "x11"
    assert found["SLIPWAY_VERSION"] == "1"
    assert found["SLIPWAY_CONTENT_DIR"] == str(player.dir)
    assert found["SLIPWAY_BUNDLED_DIR"] == str(studio.site)


def test_inherits_no_descriptor_and_no_blocked_signal(install, player, log):
    install(script("ls /proc/$$/fd; exec grep SigBlk /proc/self/status"))
    player.run("launch")
    *descriptors, _, blocked = log.read_text().split()
    assert descriptors == ["0", "1", "10", "2"]  # the shell reads its script from 10
    assert int(blocked, 16) == 0


@pytest.mark.parametrize(
    "options, expected",
    [
        ("  ", "[own]"),
        ("-w 'a b'", "[own][-w][a b]"),
        ("level=3", "[own][level=3]"),
        ("MODE=x -w", "x[own][-w]"),
        ("MODE='x y' %command% -w", "x y[own][-w]"),
        ("env MODE=wrapped %command% -w", "wrapped[own][-w]"),
    ],
)
def test_launch_options(install, player, log, options, expected):
    install(script('printf %s "$MODE"; printf "[%s]" "$@"'), "game own")
    player.run("launch", "--options", options)
    assert log.read_text() == expected


def test_bad_launch_options(install, player):
    install(script("true"))
    assert "launch options" in player.fails("launch", "launch", "--options", "'open")
    assert "nowhere" in player.fails("launch", "launch", "--options", "nowhere %command%")


@pytest.mark.parametrize("ending, status", [("exit 42", 42), ("kill -SEGV $$", 139)])
def test_failure_gives_its_status_and_log(install, player, ending, status):
    install(script(f"echo no GPU >&2; {ending}"))
    errors = player.run("launch", status=status).stderr
    assert "no GPU" in errors and "[game-crashed]" in errors


def test_log_is_bounded_and_rotates(install, player, log):
    install(script("echo first; yes | head -c 30000000; echo last"))
    for _ in range(3):
        assert player.run("launch").stdout == ""
    text = log.read_text()
    assert text.startswith("first\n") and text.endswith("last\n") and len(text) < 9_000_000
    assert sorted(path.name for path in log.parent.glob("game*")) == ["game.log", "game.log.1"]


def test_starts_without_a_place_for_its_log(install, player):
    install(script("echo hello"))
    player.with_env(XDG_STATE_HOME="/dev/null/state").run("launch")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_outlives_the_launcher(install, player, session, log, number):
    install(script(f"{session.code}; yes | head -c 200000; echo survived"))
    player = player.under("env", "--default-signal")  # the tests may run under nohup
    with player.start("launch", start_new_session=True) as launcher:
        session.wait()
        os.killpg(launcher.pid, number)
        launcher.communicate()
    session.end()
    wait_until(lambda: log.read_text().endswith("survived\n"))


def test_ctrl_c_reaches_the_game(install, player, session):
    install(script(f"trap 'exit 7' INT; {session.code}"))
    with player.start("launch") as launcher:
        session.wait()
        launcher.send_signal(signal.SIGINT)
        assert launcher.wait() == 7


@both
def test_commit_waits_for_the_game_after_the_launcher_has_gone(install, studio, player, session):
    program = script(session.code)
    install(program, data=b"1")
    with player.start("launch") as launcher:
        session.wait()
        launcher.kill()
    assert player.json("update")["files"] == 0
    studio.publish({"game": program, "data": noise(9999)})
    player.fails("busy", "update")
    player.fails("busy", "uninstall")
    assert player.tree()["data"] == b"1"
    assert player.json("check")["download_bytes"] == 0

    write_tree(player.dir, {"data": b"written by the game"})
    session.end()
    wait_until(lambda: player.run("update", status=None).returncode == 0)
    assert player.set_aside() == [("data", b"written by the game")]


@both
def test_file_written_between_plan_and_commit_is_set_aside(install, studio, player):
    install(script("true"), data=b"1", dropped=b"1")
    studio.publish({"game": script("true"), "data": b"2", "added": b"2"})
    late = {"added": b"late 1", "data": b"late 2", "dropped": b"late 3"}
    staging = rehearse(player, "update").index("futimens ") + 1
    with sabotaged(player, stop=staging).start("update") as process:
        os.waitpid(process.pid, os.WUNTRACED)
        write_tree(player.dir, late)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 0
    assert dict(player.set_aside()) == late


def test_browser_that_the_game_opened_holds_nothing_up(install, studio, player, session):
    install(script(f"({session.code}) &"))
    player.run("launch")
    session.wait()
    studio.publish({"game": script("true")})
    assert player.json("update")["version"] == "2"
    session.end()


@both
def test_one_updater_at_a_time_and_the_game_plays_meanwhile(install, studio, player, server):
    install(script("true"))
    studio.publish({"game": script("true"), "data": noise(50_000)})
    go_on, pattern = threading.Event(), "packs/*" if studio.native else "data"
    rule = server.inject(stall(100, go_on), pattern, method="GET")
    with player.start("update") as first:
        wait_until(lambda: rule.hits)
        player.fails("busy", "update")
        player.run("launch")
        player.run("verify")
        go_on.set()
        assert first.wait() == 0


@both
def test_missing_program(install, studio, player):
    install(script("true"))
    (player.dir / "game").unlink()
    errors = player.run("launch", status=1).stderr
    assert f"{player.dir}/game is missing" in errors and "slipway repair" in errors


@pytest.mark.parametrize(
    "content, expected",
    [
        (b"#! /no/python -u\n", "interpreter /no/python,"),
        (b"#!/bin/sh\r\ntrue\r\n", "Windows line endings"),
        (b"MZ\x90\0", "neither a Linux program"),
    ],
)
def test_program_that_cannot_run(install, player, content, expected):
    install(Program(content))
    assert expected in player.fails("launch", "launch")


def test_wrapper_may_run_what_linux_cannot(install, player, log):
    install(b"MZ")
    player.run("launch", "--options", "cat %command%")
    assert log.read_text() == "MZ"


def test_missing_loader(install, player, tmp_path):
    program = compile_c(tmp_path / "game", "int main () {}", "-Wl,--dynamic-linker=/no/ld.so")
    install(program.read_bytes())
    assert "loader /no/ld.so" in player.fails("launch", "launch")


def test_missing_library(install, player, tmp_path):
    compile_c(tmp_path / "libgone.so", "int f () { return 0; }", "-shared")
    source = "int f (); int main () { return f (); }"
    install(compile_c(tmp_path / "game", source, "-L", tmp_path, "-lgone").read_bytes())
    assert "library libgone.so" in player.fails("launch", "launch", status=127)


@both
def test_build_made_on_windows(install, player):
    elf = Path("/bin/true").read_bytes()
    install(b"#!/bin/sh\n./helper && ./tool.sh", helper=elf, **{"tool.sh": b"#!/bin/sh\n"})
    player.run("launch")


def test_publish_says_what_it_marked_executable(studio, slipway, tmp_path):
    build = write_tree(tmp_path / "build", {"tool.sh": b"#!/bin/sh\n"})
    place = ["--to", studio.site, "--new-site", "--game", studio.game, "--key", studio.key]
    result = slipway("publish", build, *place, "--version", "1")
    assert "executable" in result.stdout + result.stderr


def test_nothing_to_start(studio, player):
    studio.publish({"a": b"1"})
    player.fails("not-installed", "launch")
    player.run("update")
    assert "Exec" in player.fails("launch", "launch")


def test_version_below_the_minimum_is_refused(install, studio, player, server):
    install(script("true"))
    studio.publish({"game": script("true"), "data": noise(999)}, "--required")
    assert player.json("check")["required"]
    server.close()
    player.fails("update-required", "launch")
    server.start()
    player.run("update")
    player.run("launch")


@pytest.mark.formats("native", "abmd5", "version-config", "server-info")
@pytest.mark.parametrize("name", ["tr_TR", "de_DE"])
def test_locale_changes_only_the_display(studio, player, tmp_path, name):
    run_or_skip("localedef", "-i", name, "-f", "UTF-8", tmp_path / f"{name}.UTF-8")
    local = player.with_env(LOCPATH=str(tmp_path), LC_ALL=f"{name}.UTF-8")
    tree = {"FILE.INI": noise(1500), "ıİ": b"1"}
    studio.slipway = local.slipway
    studio.publish(tree, version="1.5" if studio.format in ("native", "version-config") else "2")
    assert local.json("check") | {"space_free": 0} == player.json("check") | {"space_free": 0}
    assert "," in local.run("update", "--limit-rate", "1.5M").stdout.rpartition(", ")[2]
    assert player.tree() == tree
