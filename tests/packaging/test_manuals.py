"""The man pages and the completion, against what the programs themselves say that they take."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.command import BUILD_DIR, SOURCE_DIR, Slipway
from support.studio import MANIFESTS

MAN = SOURCE_DIR / "data/man"
COMPLETION = Path("/usr/share/bash-completion/bash_completion")
LAUNCHER = Slipway(BUILD_DIR / "src/app/slipway-launcher")


def verbs_of(slipway):
    verbs = re.findall(r"(?m)^  ([a-z]+)  ", slipway("--help").stdout)
    assert {"update", "publish"} <= set(verbs)
    return verbs


def options_of(program, *verb):
    return set(re.findall(r"(?m)^  (?:-., )?(--[a-z-]+)", program(*verb, "--help").stdout))


def options_in(mdoc):
    return {f"-{name}" for name in re.findall(r"\bFl (-[a-z-]+)", mdoc)}


def complete(program, line):
    """What Bash offers at the end of `line`, which follows the program's name."""
    name = program.program.name
    words = [str(program.program), *line.split(" ")]
    script = f"""
        . {COMPLETION}
        . {shlex.quote(str(SOURCE_DIR / "data/completion/slipway"))}
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* COMP_POINT=${{#COMP_LINE}}
        read -r _ _ function _ < <(complete -p {name})
        $function "$1"
        echo "${{COMPREPLY[@]}}"
    """
    return set(subprocess.check_output(["bash", "-c", script, "-", *words], text=True).split())


@pytest.mark.parametrize("page", ["slipway.1", "slipway-launcher.1"])
def test_a_man_page_is_well_formed(page):
    subprocess.run(["mandoc", "-Tlint", "-Wwarning", MAN / page], check=True)


def test_the_man_page_has_every_command_with_its_options(slipway):
    text = (MAN / "slipway.1").read_text()
    sections = dict(re.findall(r"(?ms)^\.It Cm (\w+)(.*?)(?=^\.It Cm |^\.S[hs] )", text))
    shared = options_in(re.search(r"(?ms)^\.Sh OPTIONS$(.*?)^\.Sh ", text)[1])
    assert list(sections) == verbs_of(slipway)

    for verb, section in sections.items():
        real = options_of(slipway, verb)
        assert real - shared <= options_in(section) <= real, verb


def test_the_launchers_man_page_has_its_options():
    real = {name for name in options_of(LAUNCHER) if not name.startswith("--help-")}
    assert options_in((MAN / "slipway-launcher.1").read_text()) == real


def test_commands_and_their_options_complete(slipway):
    assert complete(slipway, "") == {*verbs_of(slipway), "--help", "--version"}
    assert complete(slipway, "rep") == {"repair", "report"}
    for verb in verbs_of(slipway):
        assert complete(slipway, f"{verb} --") == options_of(slipway, verb)
    assert complete(LAUNCHER, "--d") == {"--dir"}


def test_values_complete_by_their_kind(slipway, tmp_path, monkeypatch):
    (tmp_path / "game.ini").touch()
    (tmp_path / "game.txt").touch()
    (tmp_path / "games").mkdir()
    monkeypatch.chdir(tmp_path)

    assert complete(slipway, "update --game ga") == {"game.ini", "games"}
    assert complete(slipway, "update --dir ga") == {"games"}
    assert complete(slipway, "publish --notes=ga") == {"game.ini", "game.txt", "games"}
    assert complete(slipway, "publish --version ga") == set()
    assert complete(LAUNCHER, "ga") == {"game.ini", "games"}


def test_every_format_completes(slipway):
    assert complete(slipway, "publish --format ") == set(MANIFESTS) - {"native"}
