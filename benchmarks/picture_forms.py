"""What each form of a picture costs in accuracy, against the clean form of the same sketches.

SKETCHSTUDIO_DATA=... python benchmarks/picture_forms.py --model ova-svm
"""

import argparse
import io
import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

import numpy as np
from PIL import ExifTags, Image
from scipy import ndimage
from skimage.morphology import disk, skeletonize

from sketchstudio.arrays import Floats
from sketchstudio.sketch import Sketch

Random = np.random.Generator
Form = Callable[[Floats, Random], bytes]
"""Makes an image file from (size, size) ink between 0 and 1."""


def saved(image: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, compress_level=1, **options)
    return file.getvalue()


def image_of(light: Floats) -> Image.Image:
    return Image.fromarray((light.clip(0, 1) * 255).round().astype(np.uint8))


def resized(ink: Floats, size: int) -> Floats:
    return (
        np.asarray(image_of(ink).resize((size, size), Image.Resampling.LANCZOS), np.float64) / 255
    )


def clean(ink: Floats, random: Random) -> bytes:
    return saved(image_of(1 - ink))


def white_on_black(ink: Floats, random: Random) -> bytes:
    return saved(image_of(ink))


def black_in_alpha(ink: Floats, random: Random) -> bytes:
    return saved(image_of(np.dstack([np.zeros((*ink.shape, 3)), ink])))


def white_in_alpha(ink: Floats, random: Random) -> bytes:
    return saved(image_of(np.dstack([np.ones_like(ink), ink])))


def sixteen_bit(ink: Floats, random: Random) -> bytes:
    return saved(Image.fromarray((64_000 - 60_000 * ink).astype(np.uint16)))


def palette(ink: Floats, random: Random) -> bytes:
    blue_on_cream = np.array([1, 0.97, 0.85]) - ink[..., None] * [0.9, 0.8, 0.3]
    return saved(image_of(blue_on_cream).quantize(16))


def turned_by_exif(ink: Floats, random: Random) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(image_of(np.rot90(1 - ink)), "JPEG", exif=exif, quality=85)


def small_in_a_corner(ink: Floats, random: Random) -> bytes:
    page = Image.new("L", (1754, 2480), 255)
    page.paste(image_of(1 - resized(ink, 240)), (60, 90))
    return saved(page)


def hairline(ink: Floats, random: Random) -> bytes:
    return saved(Image.fromarray(~skeletonize(resized(ink, 1200) > 0.4)))


def marker(ink: Floats, random: Random) -> bytes:
    """About 12 pixels wide, on a drawing of 375."""
    return saved(Image.fromarray(~ndimage.binary_dilation(ink > 0.4, disk(5))))


def faint_pencil(ink: Floats, random: Random) -> bytes:
    pressure = 0.18 * random.uniform(0.6, 1.2, ink.shape)
    return saved(image_of(0.94 - pressure * ink + random.normal(0, 0.012, ink.shape)))


def uneven_light(ink: Floats, random: Random) -> bytes:
    """A lamp to one side, the edge of a shadow, a soft lens, noise and JPEG."""
    ink = ndimage.gaussian_filter(resized(ink, 640), 0.8)
    y, x = np.meshgrid(*[np.linspace(-1, 1, len(ink))] * 2)
    lamp, shadow = (np.cos(a) * x + np.sin(a) * y for a in random.uniform(0, 2 * np.pi, 2))
    light = (0.7 + 0.2 * lamp) * (0.85 + 0.15 * np.tanh(20 * (shadow + 0.3)))
    photo = (light * (1 - 0.75 * ink))[..., None] * [1, 0.95, 0.85]
    return saved(image_of(photo + random.normal(0, 0.015, photo.shape)), "JPEG", quality=80)


def dusty(ink: Floats, random: Random) -> bytes:
    return saved(image_of(1 - np.maximum(ink, random.random(ink.shape) < 0.002)))


def graph_paper(ink: Floats, random: Random) -> bytes:
    page = np.ones((*ink.shape, 3))
    page[7::20] = page[:, 7::20] = 0.6, 0.75, 0.9
    return saved(image_of(page * (1 - 0.8 * ink[..., None])))


def on_a_desk(ink: Floats, random: Random) -> bytes:
    photo = np.pad(0.95 - 0.85 * np.pad(ink, 20), 110, constant_values=0.25)
    turned = image_of(photo).rotate(0.7, Image.Resampling.BICUBIC, fillcolor=64)
    return saved(image_of(np.asarray(turned) / 255 + random.normal(0, 0.004, photo.shape)), "JPEG")


def black_edge(ink: Floats, random: Random) -> bytes:
    return saved(image_of(np.pad(1 - ink, 1)))


FORMS: list[Form] = [
    clean,
    white_on_black,
    black_in_alpha,
    white_in_alpha,
    sixteen_bit,
    palette,
    turned_by_exif,
    small_in_a_corner,
    hairline,
    marker,
    faint_pencil,
    uneven_light,
    dusty,
    graph_paper,
    on_a_desk,
    black_edge,
]


def sample(count: int, last_digit: int) -> list[tuple[str, Floats]]:
    """Labels and ink of TU-Berlin sketches, spread evenly over the categories."""
    with ZipFile(Path(os.environ["SKETCHSTUDIO_DATA"]) / "tu-berlin-png.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(f"{last_digit}.png")]
        return [
            (PurePosixPath(name).parent.name, 1 - np.asarray(Image.open(archive.open(name))) / 255)
            for name in names[:: max(len(names) // count, 1)][:count]
        ]


def main() -> None:
    from sketchstudio.tasks.library import load_recogniser

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="ova-svm")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--last-digit", type=int, default=1, help="1 is the test tenth")
    parser.add_argument("--forms", nargs="+", choices=[form.__name__ for form in FORMS])
    options = parser.parse_args()

    recogniser = load_recogniser(options.model)
    labels, inks = zip(*sample(options.count, options.last_digit), strict=True)

    def guesses_for(form: Form) -> Any:
        random = np.random.default_rng(0)
        sketches = [Sketch(picture=form(ink, random)) for ink in inks]
        return np.array([best.label for best, *_ in recogniser.guess(sketches, top=1)])

    clean_guesses = guesses_for(clean)
    print(f"{options.model} on {len(labels)} sketches whose number ends in {options.last_digit}")
    print(f"{'form':<20}{'top-1':>8}{'points lost':>13}{'same guess':>12}")
    for form in FORMS:
        if options.forms and form is not clean and form.__name__ not in options.forms:
            continue
        guesses = clean_guesses if form is clean else guesses_for(form)
        accuracy = np.mean(guesses == labels)
        lost = 100 * (np.mean(clean_guesses == labels) - accuracy)
        same = np.mean(guesses == clean_guesses)
        print(f"{form.__name__:<20}{accuracy:>8.1%}{lost:>13.1f}{same:>12.0%}", flush=True)


if __name__ == "__main__":
    main()
