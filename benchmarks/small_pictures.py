"""A study of 150 px pictures, from its folder to an accuracy by `fast`. Argument: [PICTURES]"""

import sys
import tempfile
from pathlib import Path

from harness import empty_profile, public_data, scratch_collection, seconds
from PIL import Image, ImageDraw

from sketchstudio.tasks.evaluating import evaluate
from sketchstudio.tasks.importing import import_sources

SIZE, FINER, CATEGORIES = 150, 4, 110


def write_study(folder: Path, pictures: int) -> None:
    """As a tablet study saves them: a smooth black pen on a clear page, in a folder a category."""
    doodles = public_data.doodles()
    labels = set(sorted({str(each.label) for each in doodles})[:CATEGORIES])
    doodles = [each for each in doodles if each.label in labels]
    for number in range(pictures):
        doodle = doodles[number * len(doodles) // pictures]
        scale, cover = 1.6 + 0.1 * (number % 6), Image.new("L", (SIZE * FINER,) * 2)
        for stroke in doodle.sketch.strokes:
            points = (stroke * scale + 30).ravel().tolist()
            ImageDraw.Draw(cover).line(points, 255, 2 * FINER, joint="curve")
        picture = Image.new("RGBA", (SIZE, SIZE))
        picture.putalpha(cover.reduce(FINER))
        (folder / str(doodle.label)).mkdir(exist_ok=True)
        picture.save(folder / str(doodle.label) / f"{number}.png")


def main(pictures: str = "4000") -> None:
    with tempfile.TemporaryDirectory() as folder, empty_profile(), scratch_collection() as study:
        write_study(Path(folder), int(pictures))
        print(f"import: {seconds(lambda: import_sources(study, [Path(folder)])):.1f} s")
        taken = seconds(lambda: print(*evaluate(study, ["ridge"], "fast", folds=5)))
        print(f"evaluate: {taken:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
