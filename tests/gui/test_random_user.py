"""For a long run: SKETCHSTUDIO_ACTIONS=2000 SKETCHSTUDIO_SEEDS=5 pytest on this file."""

import os
from dataclasses import replace

import pytest

from sketchstudio.collection import Collection
from tests.gui.random_user import RandomUser

ACTIONS = int(os.environ.get("SKETCHSTUDIO_ACTIONS", 200))
SEEDS = int(os.environ.get("SKETCHSTUDIO_SEEDS", 1))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_user_changes_what_they_meant_to_and_no_more(seed, launch, entries, tmp_path):
    copies = [replace(entry, name=f"copy of {entry.name}") for entry in entries[:6]]
    wrong = [replace(entry, label="mug") for entry in entries[:2]]
    unlabelled = [replace(entry, label=None) for entry in entries[32:]]
    with Collection(tmp_path / "mixed.sketches", create=True) as collection:
        collection.add([*wrong, *entries[2:32], *unlabelled, *copies])
    user = RandomUser(launch(collection.path), seed)
    user.run(ACTIONS)
    assert len(user.made) > 15
