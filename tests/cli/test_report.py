"""The support report tells what support needs, and not who the player is."""

import getpass
import re

from support.trees import script, write_tree


def test_contents(studio, player, server):
    studio.configure(Exec="game", GameLog="logs/own.log")
    studio.publish({"game": script("echo no GPU; exit 3"), "data": b"1"}, version="1.4")
    player.run("update")
    (player.dir / "data").unlink()
    player.run("repair")
    player.run("launch", status=3)
    write_tree(player.dir, {"logs/own.log": b"old\n" * 500 + b"shader failed\n"})
    server.log.clear()

    report = player.json("report")["report"]
    for pattern in [
        r"Launcher: Slipway \d",
        rf"Feed: http://127.0.0.1:{server.port},",
        r"Network: .*metered",
        r"Release: 1\.4 ",
        r"Disk: .*\d MB free",
        r"Last error: .*\[game-crashed\]",
        r"Last repair: .*1 repaired",
        r".*Z Starting ",
        r"no GPU$",
        r"shader failed$",
    ]:
        assert re.search(f"(?m)^{pattern}", report), pattern
    assert report.count("old\n") < 50 and not server.log


def test_works_with_nothing_installed(player):
    report = player.run("report").stdout
    assert "Release: none: [not-installed]" in report and "Last error: none" in report


def test_redaction(studio, player, server, tmp_path):
    home = tmp_path / "homes/jürgen k"
    player = player.at(home / "game").with_env(HOME=str(home), USER="jkay")
    output = [
        f"saving to {home}/saves and file://{tmp_path}/homes/j%C3%BCrgen%20k/x",
        f"card /run/media/jkay/card of JKay, run by {getpass.getuser()}",
        "GET https://me:s3cret@api.example/v1/s3cret/level.pak?sig=s3cret#s3cret",
        "GET https://api.example/login/s3cret",
        'token=s3cret {"password": "s3cret"} Authorization: Bearer s3cret',
        "{'token': 's3cret'} --accessToken s3cret -password s3cret Authorization: Basic s3cret",
    ]
    studio.configure(Exec="/bin/cat output")
    studio.publish({"output": "\n".join(output).encode()})
    player.run("update")
    player.run("launch")
    feed = f"http://me:s3cret@127.0.0.1:{server.port}/s3cret/feed.json?key=s3cret"
    player.fails("not-found", "update", "--feed", feed)

    report = player.run("report", "--feed", feed).stdout
    assert not re.search(rf"(?i)s3cret|rgen|jkay|\b{getpass.getuser()}\b", report)
    assert "Folder: ~/game\n" in report and "saving to ~/saves" in report
    assert "https://api.example/…/level.pak\n" in report
