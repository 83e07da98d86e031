"""How well the drawings in real phone photographs are guessed and measured, and at what cost.

SKETCHSTUDIO_DATA=... OMP_NUM_THREADS=1 python benchmarks/photos.py
"""

import io
import os
import random
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from sketchstudio.progress import SILENT
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.measures import measure
from sketchstudio.sketch.pictures.lines import find_lines
from sketchstudio.workers import in_own_process

if TYPE_CHECKING:
    from sketchstudio.models.recogniser import Recogniser

KINDS = {
    "cloud": ["cloud"],
    "face": ["face", "smiley face", "head"],
    "flower": ["flower with stem"],
    "house": ["house", "barn"],
    "person": ["person walking", "person sitting", "yoga"],
    "rainbow": ["rainbow"],
    "star": ["star"],
    "sun": ["sun"],
    "tree": ["tree", "palm tree"],
}
"""Each folder of photographs, with the categories that count as right."""
COLOURS = {
    **dict.fromkeys([12, 14, 158, 194, 204, 210, 232, 287, 290, 324, 347, 384, 393, 398, 399], 2),
    **{169: 3, 249: 3, 463: 3, 193: 4, 234: 4, 282: 4, 313: 4, 307: 5, 346: 6, 379: 8},
}
"""The colours in each photograph that has more than one, by its number. Model-labelled."""
_DESIGNED_ON = 32  # of the shuffled photographs


def photos() -> list[Path]:
    return sorted((Path(os.environ["SKETCHSTUDIO_DATA"]) / "photos").glob("*/*"))


def marks(recogniser: "Recogniser", paths: list[Path]) -> list[tuple[bool, bool, bool]]:
    """Whether each is right among the nine kinds, in the top five of all, and first of all."""
    sketches = [Sketch(picture=path.read_bytes()) for path in paths]
    allowed = {name for names in KINDS.values() for name in names}
    marked = []
    for path, guesses in zip(paths, recogniser.guess(sketches, top=1000), strict=True):
        right, ranked = KINDS[path.parent.name], [guess.label for guess in guesses]
        among = next(label for label in ranked if label in allowed)
        marked.append((among in right, bool({*ranked[:5]} & {*right}), ranked[0] in right))
    return marked


def report_colours(paths: list[Path]) -> None:
    random.Random(0).shuffle(shuffled := list(paths))
    others = shuffled[_DESIGNED_ON:]
    labels = np.array([COLOURS.get(int(path.stem), 1) for path in others])
    counts = measure([Sketch(picture=path.read_bytes()) for path in others], ["colours"])[:, 0]
    for name, errors in ("Counted", abs(counts - labels)), ("Always one", labels - 1):
        exact, near = np.sum(errors == 0), np.sum(errors <= 1)
        print(f"Colours of {len(others)} photographs. {name}: {exact} exact, {near} within one")


def cost(pictures: list[bytes]) -> tuple[float, float]:
    """Median CPU seconds for the lines of each after the first, and the process's peak in MB."""
    seconds = []
    for picture in pictures:
        start = time.process_time()
        find_lines(picture)
        seconds.append(time.process_time() - start)
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return float(np.median(seconds[1:])), int(status.split("VmHWM:")[1].split()[0]) / 1024


def enlarged(path: Path) -> bytes:
    """To 12 megapixels, with a sensor's noise, which is most of what a JPEG costs to decode."""
    pixels = np.asarray(Image.open(path).resize((4000, 3000)), np.int16)
    pixels = pixels + np.random.default_rng(0).integers(-5, 6, (3000, 4000, 1), np.int16)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def main() -> None:
    from sketchstudio.tasks.training import load_recogniser  # kept out of the measured process

    paths = photos()
    small = [path.read_bytes() for path in paths]
    for name, pictures in ("640 px", small), ("12 megapixels", list(map(enlarged, paths[::10]))):
        seconds, megabytes = in_own_process(cost, pictures, SILENT)
        print(f"Lines of a photograph of {name}: {1000 * seconds:.0f} ms, {megabytes:.0f} MB")
    print(f"From the cache: {1000 * cost(small)[0]:.1f} ms")
    report_colours(paths)
    for model in ("network", "fast"):
        among, top_5, top_1 = np.mean(marks(load_recogniser(model), paths), axis=0)
        print(
            f"{model} on {len(paths)} photographs: {among:.1%} among their kinds;"
            f" of all categories, top-5 {top_5:.1%} and top-1 {top_1:.1%}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SKETCHSTUDIO_HOME"]:
        main()
