"""What `slipway publish --format` writes, byte for byte, for the clients that games have."""

import fcntl
import hashlib
import json
import os
from xml.etree import ElementTree

import pytest
from support.plain import BOM, EVERY_FORMAT, md5
from support.trees import FOLDER, Link, read_tree, write_tree

BUILD = {"ui.ab": b"ui", "lua/星.lua": b"x" * 1536}
UI, LUA = md5(BUILD["ui.ab"]), md5(BUILD["lua/星.lua"])


def manifest(studio):
    return (studio.site / studio.manifest).read_bytes()


def refusal(studio, code, build, version="1"):
    """Expects publish to fail and to change nothing."""
    before = read_tree(studio.site)
    folder = write_tree(studio.root / f"refused-{version}", build)
    words = ["--to", studio.site, "--game", studio.game, "--format", studio.format]
    message = studio.slipway.fails(code, "publish", folder, *words, "--version", version)
    assert read_tree(studio.site) == before
    return message


@pytest.mark.formats("version-txt")
def test_version_txt_shape(studio):
    studio.publish({**BUILD, "ui.ab.meta": b"m", "version.txt": b"stale"})
    text = f"lua/星.lua,{LUA}\nui.ab,{UI}\n".encode()
    assert read_tree(studio.site) == {**BUILD, "version.txt": text}


@pytest.mark.formats("abmd5")
def test_abmd5_shape(studio):
    studio.publish(BUILD, version="7")
    rows = [{"name": name, "md5": list(bytes.fromhex(md5(BUILD[name])))} for name in sorted(BUILD)]
    text = json.dumps({"BuildID": 7, "files": rows}, separators=(",", ":"), ensure_ascii=False)
    assert read_tree(studio.site) == {**BUILD, "AAA-ABMd5.json": BOM + text.encode()}


@pytest.mark.formats("version-config")
def test_version_config_shape(studio):
    studio.publish({**BUILD, "z": b"ui"}, "--platform", "iOS", version="1.1")
    text = (
        '{"Platfrom":"iOS","Version":1.1,"Assets":['
        f'{{"HashName":"{LUA}","LocalPath":"lua/星.lua"}},'
        f'{{"HashName":"{UI}","LocalPath":"ui.ab"}},{{"HashName":"{UI}","LocalPath":"z"}}]}}'
    )
    assert read_tree(studio.site) == {
        "iOS_Server/iOS_VersionConfig.json": text.encode(),
        f"iOS_Server/{UI}": b"ui",
        f"iOS_Server/{LUA}": BUILD["lua/星.lua"],
    }


@pytest.mark.formats("filelist")
def test_filelist_shape(studio):
    studio.publish(BUILD)
    assert manifest(studio).decode() == "lua/星.lua|lua/星.lua\nui.ab|ui.ab\n"

    own = "A/Menu.prefab|ui.ab|A/Icon.png|A/Menu.cs\nA/Icon.png|ui.ab\nA/Menu.cs|\n"
    studio.publish({**BUILD, "filelist.txt": BOM + own.replace("\n", "\r\n").encode()})
    assert manifest(studio).decode() == own + "lua/星.lua|lua/星.lua\n"


@pytest.mark.formats("filelist")
def test_filelist_gaps_are_all_named(studio):
    own = b"Assets/A|ui.ab|Assets/Gone\nAssets/B|lost.ab\n"
    message = refusal(studio, "build", {**BUILD, "filelist.txt": own})
    assert "“Assets/Gone”" in message and "“lost.ab”" in message


@pytest.mark.formats("server-info")
def test_server_info_shape(studio, server, tmp_path):
    (tmp_path / "notes").write_text('Fixes <b> & "more"\nand more')
    studio.publish({"lua/星 1.lua": BUILD["lua/星.lua"]}, "--notes", tmp_path / "notes")

    assert manifest(studio).startswith(b'<?xml version="1.0" encoding="utf-8"?>')
    url = f"{server.url}Linux/1.0/1/lua/星 1.lua"
    file = {"Name": "lua/星 1.lua", "Url": url, "Platform": "Linux", "Md5": LUA, "Size": "1.5"}
    assert [(e.tag, e.attrib) for e in ElementTree.fromstring(manifest(studio)).iter()] == [
        ("ServerInfo", {}),
        ("GameVersion", {"Version": "1.0"}),
        ("Patches", {"Version": "1", "Des": 'Fixes <b> & "more"\nand more'}),
        ("Files", file),
    ]
    assert (studio.site / "Linux/1.0/1/lua/星 1.lua").read_bytes() == BUILD["lua/星.lua"]


@pytest.mark.formats("server-info")
def test_server_info_keeps_other_platforms_and_game_versions(studio):
    studio.publish({"a": b"1"}, "--platform", "Android", version="1")
    studio.publish({"b": b"1"}, version="1")
    studio.publish({"c": b"2"}, version="2")
    studio.configure(GameVersion="2.0")
    studio.publish({"d": b"3"}, version="1")

    assert {
        (game.get("Version"), patches.get("Version")): [file.get("Name") for file in patches]
        for game in ElementTree.fromstring(manifest(studio))
        for patches in game
    } == {("1.0", "1"): ["a", "b"], ("1.0", "2"): ["a", "c"], ("2.0", "1"): ["d"]}


@pytest.mark.formats("version-txt")
def test_version_txt_keeps_its_spelling(studio, server):
    studio.configure(Feed=server.url)
    old = hashlib.sha1(b"a").hexdigest().upper()
    write_tree(studio.site, {"version.txt": b"1.0.3", "files.txt": BOM + f"a|{old}\r\n".encode()})
    studio.publish({"b": b"b"})

    new = hashlib.sha1(b"b").hexdigest().upper()
    assert (studio.site / "files.txt").read_bytes() == BOM + f"b|{new}\r\n".encode()
    assert (studio.site / "version.txt").read_bytes() == b"1.0.3"


@pytest.mark.formats("version-config")
def test_version_config_keeps_its_spelling(studio):
    old = {"Platform": "Linux", "Version": "1.4.1", "Assets": [{"HashName": UI, "LocalPath": "a"}]}
    write_tree(studio.site, {studio.manifest: json.dumps(old).encode()})
    studio.publish({"a": b"ui"}, version="1.4.2")
    assert json.loads(manifest(studio)) == {**old, "Version": "1.4.2"}


@pytest.mark.formats("server-info")
def test_patch_xml_keeps_its_spelling(studio, server):
    studio.configure(Feed=server.url, GameVersion=None)
    old = f'<Pathces Version="1" Des="old"><Files Name="a" Url="a" MD5="{LUA}"/></Pathces>'
    write_tree(studio.site, {"Patch.xml": old.encode()})
    studio.publish({"ui.ab": b"ui"}, version="2")

    root = ElementTree.parse(studio.site / "Patch.xml").getroot()
    assert (root.tag, root.attrib) == ("Pathces", {"Version": "2"})
    assert [(file.get("Url"), file.get("MD5")) for file in root] == [
        (f"{server.url}Linux/2/ui.ab", UI)
    ]


@pytest.mark.formats("abmd5", "version-config", "server-info")
def test_a_version_that_clients_cannot_parse_is_refused(studio):
    assert "“1.4.2”" in refusal(studio, "usage", BUILD, version="1.4.2")


@pytest.mark.formats("version-txt")
@pytest.mark.parametrize("name", ["a,b", "a|b", "space "])
def test_a_name_that_clients_would_misread_is_refused(studio, name):
    assert f"“{name}”" in refusal(studio, "build", {**BUILD, name: b"1"})


@pytest.mark.formats("version-txt")
def test_what_is_not_its_manifest_is_never_overwritten(studio):
    write_tree(studio.site, {"version.txt": b"Assets/A|a.ab\n"})
    assert "version.txt" in refusal(studio, "site", BUILD)


@pytest.mark.formats("version-txt")
def test_the_site_is_locked(studio):
    folder = os.open(studio.site, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    refusal(studio, "busy", BUILD)
    os.close(folder)


@pytest.mark.formats("version-txt")
def test_links_become_copies(studio):
    studio.publish({"a": b"1", "b": Link("a"), "empty": FOLDER})
    assert read_tree(studio.site) == {"a": b"1", "b": b"1", "version.txt": manifest(studio)}
    assert "“c”" in refusal(studio, "build", {"d/a": b"1", "c": Link("d")})


@pytest.mark.formats("filelist")
def test_only_changed_files_get_a_new_time(studio):
    def seconds():
        return [int((studio.site / name).stat().st_mtime) for name in ("same", "changed")]

    studio.publish({"same": b"1", "changed": b"1"})
    os.utime(studio.site / "same", (1000, 1000))
    before = seconds()
    studio.publish({"same": b"1", "changed": b"2"})
    assert seconds()[0] == 1000 and seconds()[1] > before[1]


@EVERY_FORMAT
def test_it_tells_what_players_will_download(studio):
    studio.publish(BUILD)
    studio.publish({**BUILD, "ui.ab": b"new"})
    assert (studio.last["files_changed"], studio.last["download_bytes"]) == (1, 3)


@pytest.mark.formats("version-txt")
def test_the_manifest_stays_if_a_file_cannot_be_written(studio):
    studio.publish(BUILD)
    before = read_tree(studio.site)
    build = write_tree(studio.root / "big", {"ui.ab": b"new", "z": bytes(200_000)})
    limited = studio.slipway.under("sh", "-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "sh")
    limited(
        "publish", build, "--to", studio.site, "--format", "version-txt", "--version", "2", status=1
    )
    assert read_tree(studio.site) == before


def test_a_build_is_its_own_site_only_where_files_stay_in_place(slipway, tmp_path):
    build = write_tree(tmp_path / "build", BUILD)
    words = [build, "--to", build, "--version", "1", "--platform", "iOS", "--format"]
    assert "outside" in slipway.fails("usage", "publish", *words, "version-config")
    slipway("publish", *words, "version-txt")
    assert read_tree(build).keys() == {*BUILD, "version.txt"}


@pytest.mark.formats("version-txt")
def test_options_of_a_native_site_are_refused_only_where_they_would_mislead(studio, slipway):
    build = studio.publish(BUILD, "--channel", "stable", "--key", "unused.pem", "--new-site")
    words = [build, "--to", studio.site, "--game", studio.game, "--version", "2"]
    beta = ["--format", "version-txt", "--channel", "beta"]
    assert "--channel" in slipway.fails("usage", "publish", *words, *beta)
    assert "--format" in slipway.fails("key", "publish", *words, "--new-site")


@pytest.mark.formats("version-config")
def test_the_feeds_name_gives_the_platform(studio):
    studio.configure(Platform=None)
    studio.publish(BUILD)
    assert json.loads(manifest(studio))["Platfrom"] == "Linux"


@pytest.mark.formats("version-config")
def test_a_version_is_shown_as_written_and_compared_as_a_number(studio, player):
    studio.publish(BUILD, version="1.8")
    studio.publish(BUILD, version="1.9")
    assert studio.last["remarks"] == []
    studio.publish(BUILD, version="1.10")
    assert "1.10 is not above the site’s 1.9" in studio.last["remarks"][0]
    assert player.json("check")["version"] == "1.10"

    rows = f'[{{"Version":7,"HashName":"{UI}","LocalPath":"a"}}]'
    text = f'{{"Assets":{rows},"Kind":"Version","n":3,"version" : 2.50 ,"m":{{"Version":4}}}}'
    write_tree(studio.site, {studio.manifest: text.encode()})
    assert player.json("check")["version"] == "2.50"


@pytest.mark.formats("abmd5", "version-config")
def test_a_studios_own_members_stay_in_a_json_manifest(studio):
    own = {"AppUrl": "https://example.com/星", "Gates": {"min": [1, True, None]}}
    studio.publish(BUILD)
    before = json.loads(manifest(studio))
    write_tree(studio.site, {studio.manifest: json.dumps({**own, **before}).encode()})
    studio.publish(BUILD, version="1")
    assert json.loads(manifest(studio), object_pairs_hook=list) == json.loads(
        json.dumps({**before, **own}), object_pairs_hook=list
    )


@pytest.mark.formats("filelist")
def test_a_build_that_forgot_its_file_list_is_refused(studio):
    studio.publish({**BUILD, "filelist.txt": b"Assets/Menu.prefab|ui.ab\n"})
    assert "“filelist.txt”" in refusal(studio, "build", BUILD)


@pytest.mark.formats("server-info")
def test_a_shortened_platform_does_not_leave_old_patches_behind(studio):
    studio.publish({"hotfix.dll": b"old"}, "--platform", "StandaloneLinux64")
    assert "“StandaloneLinux64”" in refusal(studio, "usage", BUILD, version="2")


@pytest.mark.formats("version-txt", "abmd5", "filelist", "server-info")
def test_the_manifest_has_the_name_that_players_ask_for(studio, player, server):
    studio.configure(Feed=server.url + "list.bytes")
    studio.publish(BUILD)
    player.run("update")
    assert player.tree().keys() == {*BUILD, "list.bytes"}


@pytest.mark.formats("version-txt")
def test_a_local_folder_with_a_dot_is_not_the_manifests_name(studio):
    studio.configure(Feed="/srv/example.com")
    studio.publish(BUILD)
    assert studio.last["manifest"].endswith("/version.txt")
