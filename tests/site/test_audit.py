import json
import shutil

import pytest
from support import server as faults
from support.server import Server
from support.trees import noise


@pytest.fixture
def audit(slipway, studio):
    return lambda status=0: slipway.json("audit", "--game", studio.game, status=status)


@pytest.fixture
def history(studio):
    """Several releases with patches between them, in two channels and for two platforms."""
    text = noise(100_000).hex().encode()
    studio.publish({"a": text})
    studio.publish({"a": text[:500] + b"\n" + text[500:]})
    studio.publish({"a": text, "b": noise(5000, 1)}, "--channel", "beta")
    studio.publish({"c": noise(5000, 2)}, "--platform", "windows-x86_64")


def objects_of(site):
    return sorted([*site.glob("indexes/*"), *site.glob("packs/*")])


def test_every_object_is_fetched_once(history, site, server, audit):
    server.inject(faults.header("Cache-Control", "public, max-age=60"), "feed.json")
    result = audit()
    assert (result["releases"], result["damaged"], result["warnings"]) == (4, [], [])
    assert result["objects"] == len(objects_of(site))
    assert result["download_bytes"] == sum(path.stat().st_size for path in objects_of(site))
    asked = [(r.path, r.headers["Range"]) for r in server.requests("*s/*")]
    whole = sorted(path for path, part in asked if part is None)
    assert whole == [str(path.relative_to(site)) for path in objects_of(site)]
    assert [part for _, part in asked if part] == ["bytes=0-0"]


def test_each_missing_object_is_found(history, site, server, audit):
    for path in objects_of(site):
        name = str(path.relative_to(site))
        server.heal()
        server.inject(faults.status(404), name)
        damaged = audit(3)["damaged"]
        assert [(d["url"], d["code"]) for d in damaged] == [(server.url + name, "not-found")]


@pytest.mark.formats("native", "version-txt", "server-info")
@pytest.mark.parametrize(
    "mangle",
    [lambda data: data[:-1], lambda data: data.replace(b"\n", b"\r\n")],
    ids=["cut short", "text mode"],
)
def test_bad_upload(game, large, site, slipway, studio, mangle):
    path = max(site.rglob("*"), key=lambda path: path.stat().st_size)
    path.write_bytes(mangle(path.read_bytes()))
    assert path.name in slipway("audit", "--game", studio.game, status=3).stdout


def test_damaged_feed(game, site, audit):
    feed = site / "feed.json"
    feed.write_text(feed.read_text().replace("stable", "stabel"))
    assert audit(3)["error"]["code"] == "signature"


@pytest.mark.formats("native", "version-txt")
def test_warnings_about_the_host(game, server, audit):
    server.inject(faults.ignore_range())
    server.inject(faults.header("Cache-Control", "max-age=86400"))
    cache, ranges = audit()["warnings"]
    assert "Cache-Control" in cache and "Range" in ranges


@pytest.mark.formats("filelist")
def test_feed_without_digests(game, site, audit):
    assert "no digests" in json.dumps(audit()["warnings"])
    (site / "data/small-0.bin").unlink()
    assert len(audit(3)["damaged"]) == 1


def test_mirror_does_not_cover_for_the_server(game, large, site, studio, tmp_path, server, audit):
    with Server(shutil.copytree(site, tmp_path / "copy")) as mirror:
        studio.configure(Mirrors=mirror.url + "feed.json")
        for host in (server, mirror):
            host.inject(faults.corrupt(), large)
            assert all(damage["url"].startswith(host.url) for damage in audit(3)["damaged"])
            host.heal()


def test_failing_host_is_not_damage(game, large, server, audit):
    server.inject(faults.status(503, Retry_After="3600"), large)
    assert audit(1)["error"]["code"] == "server"


@pytest.mark.formats("version-txt")
def test_host_that_sends_a_page_for_each_missing_file(slipway, studio, server):
    studio.publish({f"file-{n}": b"%d" % n for n in range(300)})
    server.inject(faults.web_page(), "file-*")
    assert len(slipway.json("audit", "--game", studio.game, status=3)["damaged"]) == 300
