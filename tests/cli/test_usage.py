"""What every verb shares: options, errors, the terminal and Ctrl-C."""

import contextlib
import fcntl
import json
import os
import re
import signal
import struct
import termios
import threading

import pytest

from support.command import SOURCE_DIR
from support.machine import wait_until
from support.server import hold_past
from support.trees import noise


def test_manual_has_every_verb_and_every_option_of_the_players(slipway):
    manual = (SOURCE_DIR / "docs/command-line.md").read_text()
    groups = slipway("--help").stdout.split("For studios")
    players, studios = (re.findall(r"(?m)^  (\w+) ", group) for group in groups)
    assert "update" in players and "publish" in studios
    for verb in players + studios:
        assert f"`{verb}" in manual
    for verb in players:
        for option in re.findall(r"(?m)^  (--[\w-]+)", slipway(verb, "--help").stdout):
            assert f"`{option}" in manual


def test_support_page_has_a_row_for_every_error_code():
    codes = re.findall(r'\[SLW_ERROR_\w+\] = "(.+)"', (SOURCE_DIR / "src/core/error.c").read_text())
    declared = re.findall(r"(?m)^  SLW_ERROR_", (SOURCE_DIR / "src/core/error.h").read_text())
    page = (SOURCE_DIR / "docs/support.md").read_text().partition("## Error codes")[2]
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| .+ \| .+ \|$", page)
    assert len(codes) == len(declared)
    assert sorted(rows) == sorted([*codes, "cancelled"])


@pytest.mark.parametrize(
    "words, cause",
    [
        (["updte"], "updte"),
        (["update"], "--game"),
        (["update", "--frobnicate"], "--frobnicate"),
        (["update", "stray"], "stray"),
        (["update", "--dir"], "--dir"),
        (["update", "--feed", "x", "--dir", ""], "--dir"),
        (["update", "--limit-rate", "fast"], "fast"),
        (["update", "--limit-rate", "-1"], "-1"),
        (["update", "--limit-rate", "1,000k"], "1,000k"),
        (["resolve"], "missing"),
    ],
)
def test_wrong_usage(slipway, words, cause):
    result = slipway(*words, status=2)
    assert result.stdout == "" and cause in result.stderr and "--help" in result.stderr
    assert cause in slipway.fails("usage", *words)


def test_failure_names_its_code(slipway):
    result = slipway("check", "--game", "nowhere.ini", status=1)
    assert result.stdout == ""
    assert "nowhere.ini" in result.stderr and result.stderr.endswith("[game-file]\n")


def test_json_is_valid_whatever_the_bytes(slipway):
    assert "caf" in slipway.fails("game-file", "check", "--game", os.fsdecode(b"caf\xe9\x1f.ini"))


def test_works_with_no_locale(studio, player, tmp_path):
    studio.publish({"a": b"1"}, version="星落")
    player = player.at(tmp_path / "spiele é").with_env(LC_ALL="C")
    assert "星落" in player.run("update", "--version", "星落").stdout


def test_unknown_key_is_reported(studio, player):
    studio.publish({"a": b"1"})
    studio.configure(Exce="game")
    result = player.run("check", "--json")
    assert "Exce" in result.stderr and json.loads(result.stdout)["files"] == 1


def test_bar_is_drawn_only_on_a_terminal(studio, player):
    studio.publish({"a": noise(1_000_000)})
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    shown = b""
    slowly = ["update", "--json", "--limit-rate", "1MB/s"]
    with player.with_env(TERM="xterm").start(*slowly, stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):
            while True:
                shown += os.read(screen, 4096)
        os.close(screen)
        assert json.load(process.stdout)["files"] == 1

    lines = shown.decode().split("\r\x1b[K")
    assert any(re.match(r"Downloading █+░+ \d+% · 0\.\d of 1\.0\sMB", line) for line in lines)
    assert max(map(len, lines)) < 60 and lines[-1] == ""
    player.run("uninstall")
    assert player.run(*slowly).stderr == ""


@pytest.mark.formats("native", "version-txt")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_keeps_what_was_fetched(studio, player, server, number):
    tree = {"a": noise(8_000_000)}
    studio.publish(tree)
    server.inject(hold_past(5_000_000, threading.Event()), method="GET")
    with player.start("update", "--json") as process:
        wait_until(lambda: player.staged_bytes() > 3_000_000)
        process.send_signal(number)
        assert json.load(process.stdout)["error"]["code"] == "cancelled"
        assert process.wait() == 1
    server.heal()
    assert player.json("check")["resumed_bytes"] > 0
    assert player.json("update")["download_bytes"] < 8_000_000
    assert player.tree() == tree


def test_folder_alone_is_enough_where_no_feed_is_read(studio, player, slipway, tmp_path):
    studio.configure(Exec="game")
    studio.publish({"game": b"#!/bin/sh\nexit 7\n"})
    player.run("update")
    assert slipway.json("verify", "--dir", player.dir)["files"] == 0
    slipway("launch", "--dir", player.dir, status=7)
    assert "--game" in slipway.fails("usage", "update", "--dir", player.dir)
    assert "--game" in slipway.fails("usage", "uninstall", "--dir", tmp_path)
    assert slipway.json("uninstall", "--dir", player.dir)["files_removed"] == 1


def test_help_for_a_verb(slipway):
    assert slipway("help", "publish").stdout == slipway("publish", "--help").stdout
