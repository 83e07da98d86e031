"""Keeping each sketch's pens and page, apart from the drawing that identifies it."""

from collections.abc import Mapping

import numpy as np

from sketchstudio.collection.database import Connection
from sketchstudio.collection.rows import AMONG, id_list
from sketchstudio.progress import Progress
from sketchstudio.sketch import Medium, Sketch

_SPEED_TOLERANCE = 0.1  # milliseconds by which 32 bits may blur a time


def add_media(db: Connection, media: Mapping[int, Medium]) -> None:
    db.executemany(
        "REPLACE INTO medium VALUES (?, ?)", [(i, m.to_json()) for i, m in media.items()]
    )


def fill_media(db: Connection, media: Mapping[int, Medium]) -> list[int]:
    """Give these sketches what they lack of these media. Returns the ids of those that gained."""
    sql = f"SELECT id, data FROM medium WHERE id IN {AMONG}"
    stored = {i: Medium.from_json(text) for i, text in db.execute(sql, [id_list(list(media))])}
    filled = {i: stored[i].filled_from(new) if i in stored else new for i, new in media.items()}
    gained = {i: each for i, each in filled.items() if each and each != stored.get(i)}
    if gained:
        add_media(db, gained)
        db.execute("UPDATE identity SET repainted = repainted + 1")
    return list(gained)


def copy_media(db: Connection, other: Connection, pairs: Mapping[int, int]) -> list[int]:
    """`fill_media` from another copy. `pairs` gives our id by theirs."""
    sql = "SELECT id, strokes, data FROM sketch LEFT JOIN medium USING (id) WHERE id = ?"
    media = {}
    for theirs, strokes, text in other.execute(
        "SELECT id, strokes, data FROM medium CROSS JOIN sketch USING (id)"
    ):
        if theirs in pairs:
            ours, our_strokes, our_text = db.execute(sql, [pairs[theirs]]).fetchone()
            if text != our_text and strokes == our_strokes:  # or one has it only as a picture
                media[ours] = Medium.from_json(text)
    return fill_media(db, media)


def recover_timing(db: Connection, progress: Progress) -> None:
    """Format 2 spread a stroke's time evenly over its points, and did not record that it had."""
    timed = "FROM measure CROSS JOIN drawing USING (id) WHERE duration NOT NULL"
    (total,) = db.execute("SELECT count(duration) FROM measure").fetchone()
    media = {}
    for place, (number, data) in enumerate(db.execute(f"SELECT id, data {timed}")):
        if not place % 1000:
            progress.report(place / total)
        sketch = Sketch.from_bytes(data)
        assert sketch.times is not None
        # A quick test first, which a clock that counts whole milliseconds seldom passes.
        is_suspect = (sketch.times % 1).any() or not sketch.times[sketch.ends[0] - 1]
        if is_suspect and _is_evenly_timed(sketch):
            lifts = np.diff(sketch.times)[sketch.ends[:-1] - 1]
            is_seamless = not lifts.all()  # given one time each, a stroke begins as the last ends
            media[number] = Medium(timing="stroke ends" if is_seamless else "strokes")
    add_media(db, media)
    seamless = id_list([i for i, medium in media.items() if medium.timing == "stroke ends"])
    db.execute(f"UPDATE measure SET pen_time = NULL WHERE id IN {AMONG}", [seamless])


def _is_evenly_timed(sketch: Sketch) -> bool:
    """Whether the pen keeps exactly one speed through each stroke, as no hand does."""
    assert sketch.times is not None
    for stroke, times in zip(sketch.strokes, sketch.by_stroke(sketch.times), strict=True):
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum(dtype=np.float64))
        even = np.interp(along, along[[0, -1]], times[[0, -1]])
        if along[-1] and np.abs(even - times).max() > _SPEED_TOLERANCE:
            return False
    return len(sketch.points) > 2 * sketch.stroke_count
