#!/usr/bin/python3
"""Brings POTFILES and the catalogues up to date with the sources, and lists what is untranslated.

With --check it changes nothing. It exits with 1 while anything is left to do.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PO = Path(__file__).resolve().parent
MARK = re.compile(r'\b(N?C?_|g_dngettext) ?\(|translatable="yes"')
XGETTEXT = [
    "xgettext",
    "--from-code=UTF-8",
    "--add-comments=Translators",
    "--no-location",
    *("--keyword=_", "--keyword=N_", "--keyword=C_:1c,2", "--keyword=NC_:1c,2"),
    "--keyword=g_dngettext:2,3",
]


def find_sources() -> list[str]:
    files = [*PO.parent.glob("src/**/*.[ch]"), *PO.parent.glob("ui/*.ui")]
    marked = [file for file in files if MARK.search(file.read_text("utf-8"))]
    return sorted(str(file.relative_to(PO.parent)) for file in marked)


def run(*command: str | Path, text: str | None = None) -> str:
    return subprocess.check_output(command, cwd=PO.parent, input=text, encoding="utf-8")


def check_potfiles(write: bool) -> str:
    """What is wrong with it, or nothing."""
    sources = find_sources()
    if write:
        (PO / "POTFILES").write_text("".join(f"{source}\n" for source in sources))
    odd = set(sources) ^ set((PO / "POTFILES").read_text().split())
    return "".join(f"po/POTFILES is wrong about {source}\n" for source in sorted(odd))


def check_catalogues(write: bool) -> str:
    """The entries that are untranslated or fuzzy, or nothing."""
    report = ""
    with tempfile.NamedTemporaryFile(suffix=".pot") as template:
        run(*XGETTEXT, "--output", template.name, *find_sources())
        for language in (PO / "LINGUAS").read_text().split():
            catalogue = PO / f"{language}.po"
            merged = run("msgmerge", "--quiet", "--no-fuzzy-matching", catalogue, template.name)
            merged = run("msgattrib", "--no-obsolete", "--no-wrap", text=merged)
            merged = re.sub(r'"POT-Creation-Date: .*\n', "", merged)
            if write:
                catalogue.write_text(merged, "utf-8")
            run("msgfmt", "--check-format", "--output-file=/dev/null", "-", text=merged)
            for kind in ("--untranslated", "--only-fuzzy"):
                if left := run("msgattrib", kind, "--no-wrap", text=merged).partition("\n\n")[2]:
                    report += f"==> po/{catalogue.name} needs:\n{left}\n"
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    write = not parser.parse_args().check
    report = check_potfiles(write) + check_catalogues(write)
    print(report, end="")
    sys.exit(1 if report else 0)


if __name__ == "__main__":
    main()
