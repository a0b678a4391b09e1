"""Checks a branding folder, and writes what the desktop needs from its store text.

    branding.py check FOLDER                   prints the app id, the icon and the icon's size
    branding.py desktop METAINFO OUT PROGRAM   writes the desktop file
    branding.py metainfo METAINFO OUT          copies the metainfo, naming the desktop file in it
"""

import re
import struct
import sys
from pathlib import Path
from xml.etree import ElementTree

# Valid for Flatpak, D-Bus and AppStream alike.
APP_ID = re.compile(r"([A-Za-z_]\w*\.){2,}[A-Za-z_][\w-]*", re.ASCII)
ICON_SIZES = (64, 128, 256, 512)
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
# How the Base64 of every Ed25519 secret key in PEM form begins.
SECRET_KEY_START = b"MC4CAQAwBQYDK2VwBCIEI"


class BrandingError(Exception):
    pass


def text_of(element: ElementTree.Element) -> str:
    return " ".join("".join(element.itertext()).split())


class Metainfo:
    def __init__(self, path: Path) -> None:
        try:
            self.root = ElementTree.parse(path).getroot()
        except ElementTree.ParseError as error:
            raise BrandingError(f"{path} is not valid XML: {error}") from error

        for tag in ("id", "name", "summary"):
            if not self.translations(tag).get(""):
                raise BrandingError(f"{path} has no <{tag}>.")
        self.app_id = self.translations("id")[""]
        if not APP_ID.fullmatch(self.app_id):
            raise BrandingError(
                f"{path}: “{self.app_id}” is not an app id. Use a domain of yours in reverse and"
                " then a name, as in com.example.Starfall, with _ for a - in the domain."
            )

    def translations(self, tag: str) -> dict[str, str]:
        """By locale, which is empty for the untranslated text."""
        elements = self.root.findall(tag)
        return {each.get(LANGUAGE, "").replace("-", "_"): text_of(each) for each in elements}

    def write(self, path: Path) -> None:
        if self.root.find("launchable") is None:
            launchable = ElementTree.SubElement(self.root, "launchable", type="desktop-id")
            launchable.text = f"{self.app_id}.desktop"
        ElementTree.ElementTree(self.root).write(path, encoding="UTF-8", xml_declaration=True)

    def write_desktop_file(self, path: Path, program: str) -> None:
        entries = {"Type": "Application"}
        for key, tag in (("Name", "name"), ("Comment", "summary")):
            for locale, text in self.translations(tag).items():
                entries[f"{key}[{locale}]" if locale else key] = text

        categories = map(text_of, self.root.findall("categories/category"))
        entries["Categories"] = ";".join(dict.fromkeys(["Game", *categories])) + ";"
        entries["Exec"] = quote_program(program)
        entries["Icon"] = entries["StartupWMClass"] = self.app_id
        entries["StartupNotify"] = entries["X-GNOME-UsesNotifications"] = "true"

        lines = "".join(f"{key}={value}\n" for key, value in entries.items())
        path.write_text("[Desktop Entry]\n" + lines.replace("\\", "\\\\"), encoding="utf-8")


def quote_program(path: str) -> str:
    """For the Exec key of a desktop file."""
    if re.fullmatch(r"[\w/.+-]+", path):
        return path
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", path).replace("%", "%%") + '"'


def find_icon(folder: Path) -> tuple[str, str]:
    """Its name, and the folder of the icon theme that it belongs in."""
    if (folder / "icon.svg").is_file():
        return "icon.svg", "scalable"

    png = folder / "icon.png"
    if not png.is_file():
        raise BrandingError(f"{folder} has no icon.svg or icon.png.")
    content = png.read_bytes()
    for size in ICON_SIZES:
        if content.startswith(PNG_START + struct.pack(">II", size, size)):
            return png.name, f"{size}x{size}"
    raise BrandingError(f"{png} must be a square PNG, 64, 128, 256 or 512 pixels wide.")


def check_game_file(folder: Path) -> None:
    """What a relative path names must be installed with the game file."""
    game_file = folder / "game.ini"
    text = game_file.read_text(encoding="utf-8-sig", errors="replace")
    for key, value in re.findall(r"(?m)^\s*(Banner|Bundled)[ \t]*=[ \t]*([^/\s].*?)\s*$", text):
        if ".." in Path(value).parts or not (folder / value).exists():
            raise BrandingError(f"{game_file}: {key} names “{value}”, which is not in {folder}.")


def check_no_secret_key(folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_file() and path.stat().st_size < 4096 and SECRET_KEY_START in path.read_bytes():
            raise BrandingError(f"{path} is a secret key. Move it out, or every player gets it.")


def check(folder: Path) -> tuple[str, str, str]:
    """Returns the app id, and what find_icon() does."""
    for name in ("game.ini", "metainfo.xml"):
        if not (folder / name).is_file():
            raise BrandingError(f"{folder} has no {name}.")
    check_game_file(folder)
    check_no_secret_key(folder)
    return Metainfo(folder / "metainfo.xml").app_id, *find_icon(folder)


def main() -> None:
    match sys.argv[1:]:
        case ["check", folder]:
            print(*check(Path(folder)))
        case ["desktop", source, out, program]:
            Metainfo(Path(source)).write_desktop_file(Path(out), program)
        case ["metainfo", source, out]:
            Metainfo(Path(source)).write(Path(out))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main()
    except (BrandingError, OSError) as failure:
        sys.exit(str(failure))
