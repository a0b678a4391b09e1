"""Writes plain feeds as a studio's own tools do, without Slipway."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from xml.sax.saxutils import quoteattr

import pytest
from support.studio import MANIFESTS, Studio
from support.trees import write_tree

BOM = "\ufeff".encode()
EVERY_FORMAT = pytest.mark.formats(*(name for name in MANIFESTS if name != "native"))
WITH_DIGESTS = pytest.mark.formats("version-txt", "abmd5", "version-config", "server-info")

Row = tuple[str, str]  # a path and a digest, as they are to be spelled


def md5(content: bytes) -> str:
    return hashlib.md5(content).hexdigest()


def render(studio: Studio, rows: list[Row]) -> str:
    """A manifest with one row a line. The first row is on line 2."""
    if studio.format == "version-txt":
        return "\n" + "".join(f"{path},{digest}\n" for path, digest in rows)
    if studio.format == "filelist":
        return "\n" + "".join(f"Assets/{n}|{path}\n" for n, (path, _) in enumerate(rows))
    if studio.format == "server-info":
        base = studio.feed.rpartition("/")[0]
        files = "".join(
            f"<Files Name={quoteattr(path)} Url={quoteattr(base + '/' + digest.strip())} "
            f'Platform="Linux" Md5="{digest}" Size="1"/>\n'
            for path, digest in rows
        )
        game = f'<GameVersion Version="1.0"><Patches Version="1">\n{files}</Patches></GameVersion>'
        return f"<ServerInfo>{game}</ServerInfo>\n"

    if studio.format == "abmd5":
        head, keys = '{"BuildID":1,"files":[', ("name", "md5")
    else:
        head, keys = '{"Platfrom":"Linux","Version":1.0,"Assets":[', ("LocalPath", "HashName")
    lines = [json.dumps(dict(zip(keys, row)), ensure_ascii=False) for row in rows]
    return head + "\n" + ",\n".join(lines) + "\n]}\n"


def host(
    studio: Studio,
    files: Mapping[str, bytes],
    spell: Callable[[Row], Row] = lambda row: row,
    save: Callable[[str], bytes] = str.encode,
) -> bytes:
    """Puts `files` and their manifest in the site, and returns the manifest."""
    rows = [spell((path, md5(content))) for path, content in files.items()]
    by_digest = studio.format in ("version-config", "server-info")
    names = [digest.strip() for _, digest in rows] if by_digest else list(files)
    manifest = save(render(studio, rows))
    folder = studio.site / PurePosixPath(studio.manifest).parent
    write_tree(folder, dict(zip(names, files.values())))
    write_tree(studio.site, {studio.manifest: manifest})
    return manifest
