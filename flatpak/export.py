"""Builds the launcher as a Flatpak, and exports a repository and a bundle that points at it."""

import argparse
import json
import os
import subprocess
import sys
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


def export(manifest: Manifest, output: Path, url: str | None, key: str | None) -> Path:
    """Adds a build to output/repo, and returns its bundle. `key` is a GnuPG key's name."""
    app_id = manifest["id"]
    repository, bundle = output / "repo", output / f"{app_id}.flatpak"
    work = WORK / "work"
    signing = [f"--gpg-sign={key}"] if key else []
    options = [f"--repo-url={url or repository.as_uri()}", f"--runtime-repo={FLATHUB}", *signing]

    work.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    (work / "manifest.json").write_text(json.dumps(manifest, indent=2))
    if key:
        public = subprocess.check_output(["gpg", "--export", key])
        if not public:
            sys.exit(f"GnuPG has no key “{key}”. `gpg --list-secret-keys` shows those it has.")
        (work / "key.gpg").write_bytes(public)
        options.append(f"--gpg-keys={work / 'key.gpg'}")

    # The cache would only grow, since a module with a folder as its source is always rebuilt.
    # rofiles-fuse guards that cache, and needs FUSE, which containers lack.
    run(
        "flatpak-builder",
        "--force-clean",
        "--disable-cache",
        "--disable-rofiles-fuse",
        f"--state-dir={work / 'state'}",
        f"--repo={repository}",
        *signing,
        work / "app",
        work / "manifest.json",
    )
    run("flatpak", "build-update-repo", "--generate-static-deltas", *signing, repository)
    run("flatpak", "build-bundle", *options, repository, bundle, app_id, manifest["default-branch"])
    return bundle


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev flatpak", description=__doc__)
    add = parser.add_argument
    add("branding", nargs="?", type=Path, help="a branding folder; without one, Slipway itself")
    add("--output", type=Path, metavar="FOLDER", help="default: _build-flatpak/APP_ID")
    add("--url", help="where players will find the repository; default: where it is written")
    add("--gpg-sign", metavar="KEY", help="the GnuPG key to sign with; --url needs one")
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
    bundle = export(manifest, output, arguments.url, arguments.gpg_sign)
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
