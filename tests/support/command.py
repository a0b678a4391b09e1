"""Runs the built `slipway` command."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("SLIPWAY_BUILD_DIR", SOURCE_DIR / "_build")).resolve()

Word = str | Path | int


@dataclass(frozen=True)
class Slipway:
    """slipway("update", "--game", path) runs it, and fails the test unless it exits with 0."""

    program: Path = BUILD_DIR / "src/cli/slipway"
    wrapper: Sequence[Word] = ()
    env: Mapping[str, str] = field(default_factory=dict)  # on top of the test's environment

    def under(self, *wrapper: Word) -> Self:
        """The same command, started by a program such as prlimit."""
        return replace(self, wrapper=[*self.wrapper, *wrapper])

    def with_env(self, **env: str) -> Self:
        return replace(self, env={**self.env, **env})

    def start(self, *words: Word, **options: Any) -> "subprocess.Popen[str]":
        """Does not wait. `options` are Popen's."""
        argv = [str(word) for word in (*self.wrapper, self.program, *words)]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.Popen(
            argv, env={**os.environ, **self.env}, encoding="utf-8", **{**pipes, **options}
        )

    def __call__(
        self, *words: Word, status: int | None = 0, timeout: float = 900, **options: Any
    ) -> "subprocess.CompletedProcess[str]":
        """A `status` of None accepts any."""
        with self.start(*words, **options) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            finally:
                process.kill()
        story = f"{process.args!r} exited with {process.returncode}\n{out}{err}"
        assert status in (None, process.returncode), story
        assert "Sanitizer" not in (err or "") and "runtime error:" not in (err or ""), story
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json(self, verb: str, *words: Word, **options: Any) -> Any:
        """What it prints with --json."""
        return json.loads(self(verb, "--json", *words, **options).stdout)

    def fails(self, code: str, verb: str, *words: Word, **options: Any) -> str:
        """Expects the error named `code`, and returns its message."""
        options.setdefault("status", 2 if code == "usage" else 1)
        error = self.json(verb, *words, **options)["error"]
        assert error["code"] == code, error
        return str(error["message"])
