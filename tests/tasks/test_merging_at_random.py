"""Copies that are edited at random and merged, checked against a plain three-way comparison."""

import os
import random
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace

import pytest

from sketchstudio import Collection, Entry, Question, StudioError, merge
from sketchstudio.starter import starter_entries

SEEDS = range(int(os.environ.get("SKETCHSTUDIO_SEEDS", "4")))
DRAWINGS = starter_entries(1)


@pytest.fixture
def copies(tmp_path):
    def make(number, dice):
        first = stack.enter_context(Collection(tmp_path / "0.sketches", create=True))
        first.add(
            replace(each, name=f"s{n}", fields={"age": n}) for n, each in enumerate(DRAWINGS[:4])
        )
        first.edit.add_question("neat", Question("scale"))
        for _ in range(4):  # steps that all copies share, and any may undo
            edit(first, dice, undo=False)
        for n in range(1, number):
            first.save_copy(tmp_path / f"{n}.sketches")
        paths = (tmp_path / f"{n}.sketches" for n in range(1, number))
        return [first, *(stack.enter_context(Collection(path)) for path in paths)]

    with ExitStack() as stack:
        yield make


def state(collection):
    """Every value that is not blank. A field is known by the first word of its name."""
    found = {}
    for name, field in collection.fields().items():
        if field.is_users or field.question:
            found["field", name.split()[0]] = name
    for entry in collection.entries(collection.ids()):
        cells = {"there": True, "label": entry.label, "note": entry.note}
        cells |= {"excluded": entry.excluded, **{("tag", tag): True for tag in entry.tags}}
        cells |= {("stroke", n): part for part, strokes in entry.parts.items() for n in strokes}
        cells |= {name.split()[0]: str(value) for name, value in entry.fields.items()}
        for rated in entry.ratings.values():
            cells |= {("rater", rater): answer for rater, answer in rated.answers.items()}
        found |= {(entry.name, key): value for key, value in cells.items() if value}
    return found


def edit(collection, dice, *, undo=True, removals=False):
    change, ids, pick = collection.edit, collection.ids().tolist(), dice.choice
    one, unique = [pick(ids)], f"{dice.getrandbits(32):x}"
    own = pick([field.name for field in collection.fields().users] or [None])
    kinds = [
        lambda: change.label(dice.sample(ids, min(len(ids), 2)), pick(["cat", "dog", None])),
        lambda: change.tag(one, [pick("abc")], [pick("abc")]),
        lambda: change.note(one, pick(["", "faint", "torn"])),
        lambda: change.exclude(one, pick([True, False])),
        lambda: change.name_part(one[0], [pick([0, 1])], pick(["head", "tail", None])),
        lambda: change.rate("neat", pick(["ann", "bo"]), {one[0]: pick([1, 2, None])}),
        lambda: own and change.set_value(one, own, pick([7, 8, None])),
        lambda: own and change.rename_field(own, f"{own.split()[0]} {unique}"),
        lambda: change.annotate("Fill", {f"f{unique}": {one[0]: 1}}),
        lambda: collection.add([replace(pick(DRAWINGS), name=unique, fields={})]),
    ]
    if undo:
        kinds += [lambda: take_back(collection, merges=removals), collection.history.redo] * 2
    if removals:
        kinds += [
            lambda: len(ids) > 2 and change.remove(one),
            lambda: own and change.delete_field(own),
            lambda: change.add(replace(pick(DRAWINGS), name=unique, fields={})),
            change.restore_removed,
        ]
    pick(kinds)()


def take_back(collection, *, merges):
    step = collection.history.next_undo()
    kept = ("Add the question",) if merges else ("Add the question", "Merge", "Fill")
    if step and not step.title.startswith(kept):
        collection.history.undo()


def three_way(base, ours, theirs):
    """What merging should give, and the sketches or fields that conflict."""
    keys = {*base, *ours, *theirs}
    torn = {k for k in keys if len({base.get(k), ours.get(k), theirs.get(k)}) == 3}
    waiting = {name for name, key in torn if key[0] == "stroke"}  # until the user chooses
    torn |= {(name, key) for name, key in keys if name in waiting and key[0] == "stroke"}
    merged = {
        key: (theirs if ours.get(key) == base.get(key) and key not in torn else ours).get(key)
        for key in keys
    }
    return {key: value for key, value in merged.items() if value}, torn


@pytest.mark.parametrize("seed", SEEDS)
def test_no_edit_is_lost_and_copies_agree_but_for_real_conflicts(copies, seed):
    dice = random.Random(seed)
    pair = copies(2, dice)
    for _ in range(3):
        dice.shuffle(pair)
        ours, theirs = pair
        base = state(ours)
        for _ in range(24):
            edit(dice.choice(pair), dice)
        before, their_state = state(ours), state(theirs)
        expected, torn = three_way(base, before, their_state)

        report = merge(ours, theirs.path)
        assert state(ours) == expected
        assert {each.name or "field" for each in report.conflicts} == {name for name, _ in torn}
        again = merge(ours, theirs.path)
        assert (again.applied, again.step, again.conflicts) == (0, None, report.conflicts)
        if report.step and dice.random() < 0.5:
            ours.history.undo(report.step)
            assert state(ours) == before
            assert merge(ours, theirs.path).applied == report.applied
            assert state(ours) == expected
        if dice.random() < 0.5:
            assert len(merge(theirs, ours.path).conflicts) == len(report.conflicts)
            assert state(theirs) == three_way(base, their_state, before)[0]

        choices = {each: dice.choice(["ours", "theirs"]) for each in report.conflicts}
        assert merge(ours, theirs.path, choices=choices).conflicts == []
        assert merge(theirs, ours.path).conflicts == []
        assert state(ours) == state(theirs)


@pytest.mark.parametrize("seed", SEEDS)
def test_three_copies_come_to_agree_whatever_is_removed_merged_and_undone(copies, seed):
    dice = random.Random(seed)
    team = copies(3, dice)
    for _ in range(50):
        ours, theirs = dice.sample(team, 2)
        if dice.random() < 0.2:
            merge(ours, theirs.path, choices=dice.choice([None, "ours", "theirs"]))
            assert merge(ours, theirs.path).step is None
        else:
            edit(ours, dice, removals=True)
    lead, *others = team
    for other in [*others, others[0]]:  # the first may have removed a sketch that the second brings
        merge(lead, other.path, choices=dice.choice(["ours", "theirs"]))
    for other in others:
        assert merge(other, lead.path).conflicts == []
        assert state(other) == state(lead)


def everything(collection):
    """All that the user sees, by name."""
    fields = collection.fields()
    shown = {n: (f.type, f.question) for n, f in fields.items() if f.is_users or f.question}
    entries = collection.entries(collection.ids())
    return shown, {
        e.name: (e.sketch.digest(), e.label, e.tags, e.fields, e.ratings) for e in entries
    }


def restructure(collection, dice):
    """Remove, delete, retype, rescale and add things, under names that often clash."""
    change, pick, fields = collection.edit, dice.choice, collection.fields()
    ids = collection.ids().tolist()
    one, rater, new = pick(ids), pick(["ann", "bo", "cy"]), pick(["x", "y"])
    own = pick([field.name for field in fields.users] or ["none"])
    asked = pick([*fields.questions] or ["none"])
    scale = Question("scale", low=1, high=pick([5, 5, 100]))
    kinds = [
        lambda: len(ids) > 2 and change.remove([one]),
        lambda: change.delete_field(pick([own, asked])),
        lambda: change.rename_field(pick([own, asked]), new),
        lambda: change.change_type(own, pick(["text", "number"])),
        lambda: change.annotate("Fill", {pick([own, new]): {one: pick([1, 2, "few"])}}),
        lambda: change.add_question(new, scale),
        lambda: change.change_question(asked, scale),
        lambda: change.rate(asked, rater, {one: pick([1, 4, 90])}),
        lambda: change.rate(asked, rater, {one: 2}),
        lambda: change.label([one], pick(["cat", "dog"])),
        lambda: collection.add([Entry(pick(["p7", "p8"]), pick(DRAWINGS[:5]).sketch)]),
    ]
    with suppress(StudioError):  # such as a name that is taken
        pick(kinds)()


def work(collection):
    """Each rating and each value of the user's fields, whatever things are called."""
    found = set()
    for entry in collection.entries(collection.ids()):
        digest = entry.sketch.digest()
        found.update((digest, str(value)) for value in entry.fields.values())
        found.update((digest, *each) for r in entry.ratings.values() for each in r.answers.items())
    return found


def disputes(report, collection):
    """Each conflict's drawing and its two values, in no order."""
    return Counter(
        (c.id and collection.digests([c.id])[0], frozenset([c.ours.text, c.theirs.text]))
        for c in report.conflicts
    )


@pytest.mark.parametrize("seed", range(2 * len(SEEDS)))
def test_both_directions_find_the_same_conflicts_hide_no_work_and_converge(copies, seed, tmp_path):
    dice = random.Random(seed)
    pair = copies(2, dice)
    for _ in range(3):
        dice.shuffle(pair)
        ours, theirs = pair
        seen_by_them = work(theirs)
        for _ in range(14):
            restructure(dice.choice(pair), dice)
            seen_by_them |= work(theirs)
        before, new_work = everything(ours), work(ours) - seen_by_them
        theirs.save_copy(tmp_path / "mirror.sketches")
        with Collection(tmp_path / "mirror.sketches") as mirror:
            back = merge(mirror, ours.path)
            report = merge(ours, theirs.path)
            assert disputes(report, ours) == disputes(back, mirror)
            if not report.conflicts:
                assert everything(ours) == everything(mirror)
        assert new_work <= work(ours)
        if report.step and dice.random() < 0.3:
            ours.history.undo(report.step)
            assert everything(ours) == before

        assert merge(ours, theirs.path, prefer=dice.choice(["ours", "theirs"])).conflicts == []
        assert merge(theirs, ours.path).conflicts == []
        assert everything(ours) == everything(theirs)
