"""A synthetic study of children's drawings: the older the child, the steadier the hand."""

import csv
import json

import numpy as np

from sketchstudio.starter import OBJECTS, draw

AGES = (4, 6, 9)
THINGS = ("fish", "house", "mug", "sun")


def write_study(path, children_per_age=4):
    random = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["session_id", "age", "hand", "category", "drawing"])
        for child in range(len(AGES) * children_per_age):
            age = AGES[child % len(AGES)]
            for thing in THINGS:
                sketch = draw(thing, next(iter(OBJECTS[thing])), child)
                wobble = np.ptp(sketch.points) * {4: 0.12, 6: 0.03, 9: 0}[age]
                strokes = [
                    (stroke + wobble * random.normal(size=stroke.shape).cumsum(axis=0) / 3)
                    for stroke in sketch.strokes[: 2 if age == 4 else None]
                ]
                drawing = json.dumps([stroke.round(1).T.tolist() for stroke in strokes])
                writer.writerow([f"c{child}", age, ("left", "right")[child % 2], thing, drawing])
    return path
