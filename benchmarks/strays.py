"""How often a stray dot changes a guess, and what leaving strays out does to real doodles.

SKETCHSTUDIO_DATA=... python benchmarks/strays.py
"""

import argparse
from collections.abc import Sequence
from unittest.mock import patch

import numpy as np
from harness import public_data
from PIL import Image, ImageDraw

from sketchstudio.arrays import Labels
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import fit_to_square
from sketchstudio.sketch.ink import without_stray_strokes
from sketchstudio.sketch.pictures.files import encode
from sketchstudio.sketch.rendering import draw_line
from sketchstudio.tasks.training import load_recogniser


def with_dot(sketch: Sketch, random: np.random.Generator) -> Sketch:
    """With one dot in any direction, as far outside the drawing's bounds as they are long."""
    low, high = sketch.points.min(axis=0), sketch.points.max(axis=0)
    way = np.exp(1j * random.uniform(0, 2 * np.pi, 1)).view(np.float64)
    dot = (low + high) / 2 + way * (high - low).max() + way / np.abs(way).max() * (high - low) / 2
    return Sketch.from_strokes([*sketch.strokes, [dot]])


def as_pictures(dotted: Sketch) -> list[Sketch]:
    """The same page without and with its dot."""
    strokes = dotted.by_stroke(fit_to_square(dotted.points, 860, 450))
    pages = []
    for drawn in (strokes[:-1], strokes):
        page = Image.new("L", (900, 900), 255)
        for stroke in drawn:
            draw_line(ImageDraw.Draw(page), stroke, 4, 0)
        pages.append(Sketch(picture=encode(page)))
    return pages


def top_guesses(recogniser: Recogniser, sketches: Sequence[Sketch]) -> Labels:
    return np.array([best.label for (best,) in recogniser.guess(sketches, top=1)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    count = parser.parse_args().count
    held_out = [e for e in public_data.doodles() if public_data.doodle_role(e) == "test"]
    random = np.random.default_rng(0)
    plain = [held_out[i].sketch for i in random.choice(len(held_out), count, replace=False)]
    dotted = [with_dot(sketch, random) for sketch in plain]
    touched = [e for e in held_out if without_stray_strokes(e.sketch) is not e.sketch]
    labels, sketches = [e.label for e in touched], [e.sketch for e in touched]
    print(f"{len(touched)} of {len(held_out):,} held-out doodles have a stray of their own")
    pictures = list(zip(*map(as_pictures, dotted[:200]), strict=True))
    for model in ("network", "fast"):
        recogniser = load_recogniser(model)
        for form, (one, other) in ("strokes", (plain, dotted)), ("pictures", pictures):
            same = np.mean(top_guesses(recogniser, one) == top_guesses(recogniser, other))
            print(f"{model}, {len(one)} as {form}: {same:.1%} of guesses are unchanged by a dot")
        right = np.sum(top_guesses(recogniser, sketches) == labels)
        with patch("sketchstudio.sketch.ink.stray_strokes", return_value=np.array([False])):
            before = np.sum(top_guesses(recogniser, sketches) == labels)
        print(f"{model}, on those with their own: {right} right, and {before} with strays left in")


if __name__ == "__main__":
    main()
