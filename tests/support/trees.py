"""A folder as a dictionary, so that trees can be written in a line and compared with ==.

    {"data/a.txt": b"text", "bin/game": script("echo hi"), "lib/a": Link("a.1"), "mods": FOLDER}
"""

import os
import random
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    """A file with the executable bit."""

    content: bytes


@dataclass(frozen=True)
class Link:
    target: str


@dataclass(frozen=True)
class Folder:
    """An empty one."""


FOLDER = Folder()
Entry = bytes | Program | Link | Folder
Tree = dict[str, Entry]


def script(body: str) -> Program:
    return Program(f"#!/bin/sh\n{body}\n".encode())


def noise(size: int, seed: int | str = 0) -> bytes:
    """Bytes that do not compress, the same for the same seed."""
    return random.Random(seed).randbytes(size)


def write_tree(root: Path, tree: Mapping[str, Entry]) -> Path:
    """Adds `tree` to `root`, which is made if need be."""
    root.mkdir(parents=True, exist_ok=True)
    for name, entry in tree.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(entry, Folder):
            path.mkdir(exist_ok=True)
        elif isinstance(entry, Link):
            path.symlink_to(entry.target)
        elif isinstance(entry, Program):
            path.write_bytes(entry.content)
            path.chmod(0o755)
        else:
            path.write_bytes(entry)
    return root


def read_tree(root: Path) -> Tree:
    """All that is in `root` but the engine's own folder. A missing root is an empty tree."""
    tree: Tree = {}
    pending = [""] if root.exists() else []
    while pending:
        folder = pending.pop()
        names = [folder + name for name in os.listdir(root / folder)]
        if folder and not names:
            tree[folder[:-1]] = FOLDER
        for name in names:
            path = root / name
            mode = path.lstat().st_mode
            if stat.S_ISLNK(mode):
                tree[name] = Link(os.readlink(path))
            elif not stat.S_ISDIR(mode):
                content = path.read_bytes()
                tree[name] = Program(content) if mode & stat.S_IXUSR else content
            elif name != ".slipway":
                pending.append(name + "/")
    return tree


def differences(found: Mapping[str, Entry], expected: Mapping[str, Entry]) -> list[str]:
    """For `assert not differences(...)`, which stays readable with large files."""
    lines = [f"missing {path}" for path in expected if path not in found]
    lines += [f"extra {path}" for path in found if path not in expected]
    lines += [f"differs {p}" for p in expected if p in found and found[p] != expected[p]]
    return sorted(lines)
