"""The large replay, through real keys and clicks."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch
from tests.gui.delays import sketches_held
from tests.gui.user import LEFT, PLAIN

ROWS = [[(0, y), (100, y)] for y in (100, 0, 50)]  # bottom, top, middle
TIMED = Sketch.from_strokes(ROWS, [[0, 400], [800, 1200], [1600, 2000]])


@pytest.fixture
def user(user):
    user.session.set_model("fast")
    return user


@pytest.fixture
def stage(user):
    return user.window.stage


@pytest.fixture
def select(user):
    def select(*sketches):
        user.collection.add([Entry(f"shown-{n}", each, "lines") for n, each in enumerate(sketches)])
        user.session.refresh()
        user.wait()
        user.click_row(user.window.browse.categories.table, "lines")
        user.click_tile(user.window.browse.grid, 0)
        user.keys("Ctrl+A")

    return select


def inked(wall, place=0):
    """Which strokes can be seen, from the pixels."""
    picture, replay = wall.grab().toImage(), wall.replays[place]
    middles = (QPointF(*stroke.mean(axis=0)) for stroke in replay.tracing.strokes)
    return [
        min(picture.pixelColor(p.x(), p.y() + d).lightness() for d in (-1, 0, 1)) < 100
        for p in (replay.to_screen.map(middle).toPoint() for middle in middles)
    ]


def test_a_double_click_opens_it_large_and_nothing_moves_under_the_first_click(user, stage):
    grid = user.window.browse.grid
    last = grid.columns - 1
    area = grid.tile_area(last)
    user.click_tile(grid, last)
    assert (grid.tile_area(last), stage.isVisible()) == (area, False)
    QTest.mouseDClick(grid.viewport(), LEFT, PLAIN, area.center().toPoint())
    user.until(lambda: stage.player.is_playing)
    assert stage.wall.sketches[0].entry.name == user.collection.entry(last + 1).name
    assert stage.wall.height() > 0.6 * user.window.height()
    user.keys("Escape")
    assert (stage.isVisible(), stage.player.is_playing, grid.hasFocus()) == (False, False, True)
    assert (grid.tile_area(last), user.session.current) == (area, last + 1)


def test_stepping_shows_the_strokes_in_drawing_order(user, stage, select):
    select(Sketch.from_strokes(ROWS))
    user.keys(",")
    assert "constant speed" in stage.about.text()
    seen = [inked(stage.wall)]
    for name in ["Back a stroke"] * 2 + ["Forward a stroke"]:
        user.press(name)
        seen.append(inked(stage.wall))
    assert seen == [[True, True, False], [True, False, False], [False] * 3, [True, False, False]]


def test_it_plays_to_the_end_and_the_timeline_scrubs(user, stage, select):
    select(TIMED)
    user.keys("Space", "End")
    assert "2.0 s as drawn" in stage.about.text()
    moments = []
    user.choose(stage.player.speed, "8×")
    stage.player.moved.connect(moments.append)
    user.keys("Space")
    user.until(lambda: not stage.player.is_playing)
    assert (moments[0], moments[-1], moments) == (0, 2000, sorted(moments))
    user.press("Loop")
    assert stage.player.is_playing
    user.drag(stage.track, [(stage.track.x_of(moment), 50) for moment in (1900, 1400)])
    assert (stage.player.is_playing, inked(stage.wall)) == (False, [True, True, False])
    assert stage.player.clock.text() == "1.4 of 2.0 s"


def test_a_long_stroke_looks_the_same_however_its_moment_was_reached(user, stage, select):
    def ink_at(*shares):
        for share in shares:
            stage.player.seek(share * stage.player.duration)
            picture = stage.wall.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        return np.array(picture.constBits())[1::4] < 128

    turn = np.linspace(0, 30, 900)
    select(Sketch.from_strokes([np.column_stack([turn * np.cos(turn), turn * np.sin(turn)])]))
    user.keys(",")
    for end in (0.6, 1):
        played, leapt = ink_at(*np.linspace(0, end, 12)), ink_at(0, end)
        assert (played != leapt).sum() < 0.01 * leapt.sum()
    assert 0.5 < ink_at(0.6).sum() / leapt.sum() < 0.7


def test_a_long_pause_is_hurried_through(user, stage, select):
    select(Sketch.from_strokes(ROWS, [[0, 50], [600_000, 600_050], [600_100, 600_150]]))
    user.keys("Space")
    user.until(lambda: not stage.player.is_playing)
    assert stage.player.moment == 600_150


def test_the_guesses_are_those_of_the_moment_reached(user, stage):
    user.keys("Right", "Space", "Home")
    assert (stage.guesses.bars.guesses, stage.guesses.verdict.text()) == ([], "What will it be?")
    user.keys(".")
    assert stage.guesses.bars.guesses[0].label != "bicycle"
    user.keys("End")
    assert stage.guesses.verdict.text() == "My guess: bicycle"
    assert "“bicycle”: recognisable after stroke" in stage.guesses.finding.text()


def test_the_arrows_move_the_selection_so_that_keys_act_on_what_is_shown(user, stage):
    user.keys("Right", "Space", "Left")
    user.keys("Right", "Right", "X", wait=False)
    user.wait()
    assert (stage.position.text(), stage.ids.tolist()) == ("3 of 48", [3])
    assert user.collection.ids("excluded=yes").tolist() == [3]
    assert "excluded" in stage.about.text()
    user.keys("L")
    assert stage.isVisible()
    assert stage.geometry().right() < user.window.inspector.mapTo(stage.parent(), QPointF()).x()
    user.type("mug")
    user.keys("Return")
    assert stage.title.text() == "mug"
    stage.setFocus()  # offscreen, a closed list of completions does not hand the keys back
    user.keys("Right", "Del")
    assert (stage.isVisible(), user.collection.count()) == (False, 47)


def test_edits_made_while_the_sketch_loads_are_shown(user, stage):
    user.keys("Right", "Space", "End")
    user.collection.edit.name_part(2, [0], "wheel")
    with sketches_held() as waiting:
        user.keys("Right", wait=False)
        user.until(lambda: len(waiting) == 2)  # the stage's and the inspector's
        user.session.edit(lambda c: c.edit.name_part(2, [0], "frame"))
        user.keys("X", wait=False)
        user.until(lambda: len(user.session.jobs.running) == 2)
    user.wait()
    assert ("excluded" in stage.about.text(), waiting[0].excluded) == (True, False)
    assert user.window.inspector.viewer.loaded.entry.parts == {"frame": (0,)}


def test_several_replay_side_by_side_at_their_own_pace_or_finishing_together(user, stage, select):
    quick = Sketch.from_strokes(ROWS, [[0, 100], [200, 300], [400, 500]])
    select(TIMED, quick, Sketch(picture=to_png(TIMED)))
    user.keys("Space")
    user.click(stage.track, QPointF(stage.track.x_of(600), 30))
    assert [inked(stage.wall, place) for place in (0, 1)] == [[True, False, False], [True] * 3]
    user.press("Finish together")
    user.click(stage.track, QPointF(stage.track.x_of(0.3 * stage.player.duration), 30))
    assert [inked(stage.wall, place) for place in (0, 1)] == [[True, False, False]] * 2
    user.click(stage.wall, stage.wall.cell(1).center())
    assert (user.session.selection.tolist(), stage.position.text()) == ([50], "2 of 3")


def test_a_large_selection_is_shown_a_page_at_a_time(user, stage):
    user.keys("Ctrl+A", "Space", "Right", "Right")
    assert (stage.position.text(), len(stage.wall.sketches)) == ("25–48 of 48", 24)
    assert len(user.session.selection) == 48


def test_a_picture_opens_large_with_its_guesses(user, stage, select, entries):
    select(Sketch(picture=to_png(entries[0].sketch)))
    user.press("Enlarge")
    assert "no stroke order" in stage.about.text()
    assert not stage.player.isVisible()
    assert stage.guesses.bars.guesses[0].label == "bicycle"
    picture = stage.wall.grab().toImage()
    dark = [
        x
        for x, y in np.ndindex(picture.width() // 2, picture.height() // 8)
        if picture.pixelColor(2 * x, 8 * y).lightness() < 100
    ]
    assert 2 * np.ptp(dark) > 400


@pytest.mark.parametrize("keys", ["Ctrl+F", "Ctrl+4", "Ctrl+2", "S"])
def test_it_gives_way_to_commands_about_what_it_covers(user, stage, keys):
    user.keys("Right", "Space", keys)
    assert not stage.isVisible()


def test_leaving_while_a_sketch_loads_starts_nothing(user, stage):
    user.keys("Right")
    user.keys("Space", "Right", "Escape", wait=False)
    user.wait()
    assert (stage.isVisible(), stage.player.is_playing, stage.wall.sketches) == (False, False, [])


def test_a_thumbnail_plays_under_the_pointer(user, select):
    select(TIMED)
    grid = user.window.browse.grid
    still = grid.grab().toImage()
    QTest.mouseMove(grid.viewport(), grid.tile_area(0).center().toPoint())
    user.until(lambda: grid.hover.is_playing)
    assert grid.grab().toImage() != still
    QApplication.sendEvent(grid.viewport(), QEvent(QEvent.Type.Leave))
    assert grid.grab().toImage() == still


def test_the_right_click_menu_has_the_everyday_commands(user, stage):
    grid = user.window.browse.grid
    spot = grid.tile_area(2).center().toPoint()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.RightButton, PLAIN, spot)
    menu_event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot)
    QApplication.sendEvent(grid.viewport(), menu_event)
    entries = [each for each in QApplication.activePopupWidget().actions() if each.text()]
    assert len(entries) == 7
    user.keys("Down", "Return")
    assert stage.ids.tolist() == [3]
