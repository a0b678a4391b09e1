"""Builds the launcher as a Flatpak, and exports a repository and a bundle that points at it."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import branding

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "_build-flatpak"
MANIFEST = HERE / "io.github.slipway.Launcher.json"
FLATHUB = "https://dl.flathub.org/repo/flathub.flatpakrepo"

Manifest = dict[str, Any]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def merge(base: Manifest, extra: Manifest) -> None:
    """Objects are merged and lists extended. Any other value is replaced."""
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merge(base[key], value)
        elif isinstance(value, list) and isinstance(base.get(key), list):
            base[key] += value
        else:
            base[key] = value


def read_manifest(path: Path) -> Manifest:
    """With the paths of its sources made absolute, since it is built from another folder."""

    def anchor(item: Manifest) -> Manifest:
        if "type" in item and "path" in item:
            item["path"] = str((path.parent / item["path"]).resolve())
        return item

    try:
        return dict(json.loads(path.read_bytes(), object_hook=anchor))
    except (TypeError, ValueError) as error:
        raise branding.BrandingError(f"{path} is not a JSON object: {error}") from error


def make_manifest(folder: Path | None) -> Manifest:
    manifest = read_manifest(MANIFEST)
    if folder is not None:
        manifest["id"], _, _ = branding.check(folder)
        module = manifest["modules"][0]
        module["sources"].append({"type": "dir", "path": str(folder.resolve()), "dest": "_brand"})
        module["config-opts"].append("-Dbranding=_brand")
        if (folder / "flatpak.json").exists():
            merge(manifest, read_manifest(folder / "flatpak.json"))
    return manifest


def runtimes(manifest: Manifest) -> list[str]:
    return [f"{manifest[key]}//{manifest['runtime-version']}" for key in ("runtime", "sdk")]


def has_runtimes(manifest: Manifest) -> bool:
    commands = (["flatpak", "info", name] for name in runtimes(manifest))
    return all(subprocess.run(each, capture_output=True).returncode == 0 for each in commands)


def use_stand_in(manifest: Manifest) -> None:
    """Points Flatpak at an installation that holds the stand-in runtime, making it if need be."""
    installation = WORK / "stand-in"
    os.environ["FLATPAK_USER_DIR"] = str(installation)
    if not has_runtimes(manifest):
        run(HERE / "stand-in-runtime", installation, manifest["runtime-version"])


def build(manifest: Manifest, work: Path) -> Path:
    """Returns the folder of the finished app."""
    app, path = work / "app", work / "manifest.json"
    path.write_text(json.dumps({**manifest, "appstream-compose": False}))
    # rofiles-fuse guards a cache that is thrown away here, and needs FUSE, which containers lack.
    run("flatpak-builder", "--disable-rofiles-fuse", f"--state-dir={work / 'state'}", app, path)

    # Debian 12's flatpak-builder would make the store's catalogue with a tool that the SDK lacks.
    # It has also moved the metainfo to where that tool, and not this one, looks for it.
    files = app / "files"
    for moved in files.glob("share/appdata/*.xml"):
        moved.rename(files / "share/metainfo" / moved.name)
    run(
        "appstreamcli",
        "compose",
        "--no-net",
        "--prefix=/",
        f"--origin={manifest['id']}",
        f"--result-root={files}",
        f"--data-dir={files / 'share/app-info/xmls'}",
        f"--icons-dir={files / 'share/app-info/icons/flatpak'}",
        "--print-report=full",
        files,
    )
    return app


def export(manifest: Manifest, output: Path, options: argparse.Namespace) -> Path:
    """Adds a build to output/repo, and returns its bundle."""
    key = options.gpg_sign
    app_id, branch = manifest["id"], manifest["default-branch"]
    repository, bundle = output / "repo", output / f"{app_id}.flatpak"
    signing = [f"--gpg-sign={key}"] if key else []
    origin = [f"--repo-url={options.url or repository.as_uri()}"]
    if not options.stand_in:
        origin.append(f"--runtime-repo={FLATHUB}")

    WORK.mkdir(exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as work:
        if key:
            public = Path(work, "key.gpg")
            run("gpg", "--output", public, "--export", key)
            origin.append(f"--gpg-keys={public}")

        run("flatpak", "build-export", *signing, repository, build(manifest, Path(work)), branch)
        run("flatpak", "build-update-repo", "--generate-static-deltas", *signing, repository)
        run("flatpak", "build-bundle", *origin, repository, bundle, app_id, branch)
    return bundle


def find_key(name: str) -> str:
    """The fingerprint of a secret GnuPG key, which is how Flatpak wants it named."""
    command = ["gpg", "--list-secret-keys", "--with-colons", name]
    listing = subprocess.run(command, capture_output=True, text=True).stdout
    if found := re.search(r"(?m)^fpr:+(\w+):", listing):
        return found[1]
    raise argparse.ArgumentTypeError(f"GnuPG has no secret key “{name}”")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev flatpak", description=__doc__)
    add = parser.add_argument
    add("branding", nargs="?", type=Path, help="a branding folder; without one, Slipway itself")
    add("--output", type=Path, metavar="FOLDER", help="default: _build-flatpak/APP_ID")
    add("--url", help="where players will find the repository; default: where it is written")
    add("--gpg-sign", type=find_key, metavar="KEY", help="a GnuPG key; --url needs one")
    add("--stand-in", action="store_true", help="build on a stand-in runtime, for testing only")
    arguments = parser.parse_args()
    if arguments.url and not arguments.gpg_sign:
        parser.error("--url needs --gpg-sign, since players run whatever the repository holds")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    manifest = make_manifest(arguments.branding)
    if arguments.stand_in:
        use_stand_in(manifest)
    elif not has_runtimes(manifest):
        sys.exit(
            "The GNOME runtime and SDK are not installed. Install them:\n\n"
            f"  flatpak remote-add --user --if-not-exists flathub {FLATHUB}\n"
            f"  flatpak install --user flathub {' '.join(runtimes(manifest))}\n\n"
            "Or pass --stand-in for a test build that needs only Debian's packages."
        )

    output = (arguments.output or WORK / manifest["id"]).resolve()
    bundle = export(manifest, output, arguments)
    print(f"\nRepository: {output / 'repo'}\nBundle: {bundle}\n\nTry it:")
    if arguments.stand_in:
        print(f"  export FLATPAK_USER_DIR={os.environ['FLATPAK_USER_DIR']}")
    print(f"  flatpak install --user --reinstall {bundle}\n  flatpak run {manifest['id']}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{Path(failure.cmd[0]).name} failed with status {failure.returncode}.")
    except (branding.BrandingError, OSError) as failure:
        sys.exit(str(failure))
