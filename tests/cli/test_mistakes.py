"""Commands as people and their scripts really type them."""

import pytest
from support.trees import write_tree


@pytest.mark.parametrize("words", ["update", "repair", "audit", "serve site"])
def test_every_transfer_takes_the_same_limit(slipway, words):
    assert "not a speed" in slipway.fails("usage", *words.split(), "--limit-rate", "fast")
