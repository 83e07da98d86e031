"""The parts workspace, by pointer and keys."""

import csv
import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.colours import series
from sketchstudio.session import parts_work
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.parts import Piece
from tests.gui.delays import edits_held

RIGHT_BUTTON = Qt.MouseButton.RightButton
HOUSE = {"roof": (1,), "wall": (0,), "window": (2, 3)}


def house(n):
    wall = [(0, 40), (0, 100 + n), (100, 100 + n), (100, 40)]
    windows = [[(x, 60), (x + 14, 60), (x + 14, 74 + n), (x, 74 + n), (x, 60)] for x in (20, 65)]
    return Sketch.from_strokes([wall, [(-5, 40), (50 + n, 0), (105, 40)], *windows])


@pytest.fixture
def start(launch, tmp_path):
    def start(named=0):
        with Collection(tmp_path / "houses.sketches", create=True) as made:
            made.add(
                Entry(f"h{n}", house(n), "house", parts=HOUSE if n < named else {})
                for n in range(6)
            )
        user = launch(made.path)
        user.window.commands["parts"].trigger()
        user.wait()
        return user, user.window.review.parts, user.window.review.parts.canvas

    return start


def point_at(canvas, piece):
    QTest.mouseMove(canvas, canvas.position(piece).toPoint())


def test_the_first_drawing_is_painted_and_the_rest_cost_one_key(start):
    user, panel, canvas = start()
    user.type("wall, roof, window")
    user.keys("Return")
    user.click(canvas, canvas.position(Piece(0)))
    user.keys("3")  # the pointer still rests on the wall
    across = (canvas.position(Piece(2), 0.35), canvas.position(Piece(3), 0.85))
    user.drag(canvas, [spot.toTuple() for spot in across])
    point_at(canvas, Piece(1))
    user.keys("2")
    assert (user.collection.entry(1).parts, panel.queue.current) == (HOUSE, 1)
    user.keys(*["Return"] * 6)
    assert [entry.parts for entry in user.collection.entries(range(1, 7))] == [HOUSE] * 6
    assert user.collection.values("parts_source", [1, 2]) == ["user", "model"]
    assert not canvas.isVisible()
    user.keys("Ctrl+Z")
    assert len(canvas.guesses) == 4


def test_the_least_certain_comes_first_and_a_correction_is_kept(start):
    user, panel, _ = start(named=2)
    doubts = {
        i: min(guess.probability for guess in guesses.values())
        for i, guesses in panel.work.learned.guesses.items()
    }
    first = panel.queue.current
    assert first == min(doubts, key=doubts.get)
    with edits_held(user.session):
        user.keys("Down", "3", "Return", "Return", wait=False)
    user.wait()
    assert user.collection.entry(first).parts == {"roof": (1,), "window": (0, 2, 3)}
    assert user.collection.count("parts_done=yes") == 3  # the second Enter had nothing to see


def test_suggestions_do_not_change_under_the_hand(start, monkeypatch):
    user, panel, canvas = start(named=2)
    gate, learn = threading.Event(), parts_work.learn_parts
    monkeypatch.setattr(parts_work, "learn_parts", lambda *given: gate.wait(60) and learn(*given))
    user.keys("Down", "1", "Return", wait=False)
    user.until(lambda: canvas.guesses and panel.work.is_learning)
    shown = panel.queue.current, dict(canvas.guesses)
    gate.set()
    user.wait()
    assert (panel.queue.current, canvas.guesses) == shown
    assert len(panel.work.learned.examples) == 3


def test_a_stroke_is_cut_named_in_halves_and_joined_again(start):
    user, panel, canvas = start(named=2)
    sketch_id, spot = panel.queue.current, canvas.position(Piece(1))
    drawing = user.collection.digests([sketch_id])
    QTest.mouseClick(canvas, RIGHT_BUTTON, pos=spot.toPoint())
    left, right = (piece for piece in canvas.names if piece.stroke == 1)
    assert (left.end, canvas.guesses[right].label) == (pytest.approx(0.5, abs=0.01), "roof")
    point_at(canvas, right)
    user.keys("2", "Return", "Left")
    entry = user.collection.entry(sketch_id)
    assert (entry.parts["roof"], entry.parts["wall"]) == ((left,), (0, right))
    assert (entry.sketch.stroke_count, user.collection.digests([sketch_id])) == (4, drawing)
    user.keys("C")
    user.click(canvas, spot)
    assert list(canvas.names) == [Piece(n) for n in range(4)]
    assert not canvas.is_cutting


def test_renaming_keeps_the_key_and_reaches_the_suggestions(start):
    user, panel, canvas = start(named=2)
    user.keys("3")
    with user.answering("Rename", lambda dialog: dialog.findChild(QLineEdit).setText("<b>pane")):
        user.keys("R")
    assert panel.listed == ["roof", "wall", "<b>pane"]
    assert (canvas.brush, canvas.guesses[Piece(2)].label) == ("<b>pane", "<b>pane")
    user.keys("Return")
    assert (user.collection.count("parts=<b>pane"), user.collection.count("parts=window")) == (3, 0)


def test_parts_show_on_thumbnails_open_from_browse_and_export_by_stroke(start, pick_file, tmp_path):
    user, panel, canvas = start(named=1)
    user.press("Browse")
    grid = user.window.browse.grid

    def has_colour(place):
        grid.viewport().repaint()
        user.wait()
        image, wanted = grid.viewport().grab(grid.tile_area(0).toRect()).toImage(), series(place)
        pixels = (image.pixel(x, y) for x in range(image.width()) for y in range(image.height()))
        return wanted.rgb() in pixels

    assert not has_colour(0)
    user.press("Colour the parts")
    assert has_colour(0)
    user.click_tile(grid, 0)
    user.press("Open in Review › Parts")
    assert (canvas.isVisible(), panel.queue.current) == (True, 1)
    user.keys("E")
    user.click(canvas, QPointF(canvas.position(Piece(1))))
    user.press("Browse")
    assert (has_colour(0), has_colour(1)) == (False, True)

    pick_file(tmp_path / "strokes.csv")
    with user.answering("Choose where…", lambda dialog: dialog.per_row.setCurrentIndex(1)):
        user.keys("Ctrl+E")
    with (tmp_path / "strokes.csv").open(encoding="utf-8-sig") as file:
        assert [row["part"] for row in csv.DictReader(file)][:4] == ["wall", "", "window", "window"]


def test_a_suggestion_that_was_turned_down_does_not_come_back(start):
    user, panel, canvas = start(named=2)
    first = panel.queue.current
    user.keys("Down", "E", "Return", "Left")
    assert (panel.queue.current, canvas.guesses, panel.accept_button.text()) == (first, {}, "Next")
    user.keys("Return")
    assert user.collection.entry(first).parts == {"roof": (1,), "window": (2, 3)}


def test_with_nothing_on_show_the_keys_for_parts_leave_enter_working(start):
    user, panel, _ = start(named=5)
    user.session.edit(lambda c: c.add([Entry("hut", house(9), "hut")]))
    user.wait()
    user.keys("Return")
    assert not panel.queue.turn.ids
    user.keys("A", "Return")  # on “Go on to hut”
    assert panel.work.category == "hut"
