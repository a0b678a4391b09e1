"""Faults that show only after several steps."""

import pytest

from support.trees import write_tree

both = pytest.mark.formats("native", "version-txt")


@pytest.mark.formats("version-txt")
@pytest.mark.parametrize("verb", ["update", "repair"])
def test_tagged_file_may_come_back_in_another_size(studio, player, verb):
    write_tree(studio.site, {"a": b"short", "version.txt": b"a,1.0.6\n"})
    player.run("update")
    write_tree(studio.site, {"a": b"uploaded again"})
    (player.dir / "a").unlink()
    player.run(verb)
    assert player.tree() == {"a": b"uploaded again"}
    player.run("verify")
