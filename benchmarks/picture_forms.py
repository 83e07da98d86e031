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
from PIL import ExifTags, Image, ImageDraw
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


def scanned(page: Floats, random: Random) -> bytes:
    """Laid up to 2° askew, with grain and dust."""
    angle = random.choice([-1, 1]) * random.uniform(0.2, 2)
    turned = image_of(page).rotate(angle, Image.Resampling.BICUBIC, fillcolor=(255, 255, 255))
    scan = np.asarray(turned) / 255 - np.abs(random.normal(0, 0.006, page.shape))
    dust = ndimage.maximum_filter(random.random(page.shape[:2]) < 1e-4, 2)
    return saved(image_of(scan - 0.35 * dust[..., None]), "JPEG", quality=85)


def on_a_page(ink: Floats) -> Floats:
    """(height, width, 3) at twice the size, in dark blue on white."""
    page = np.pad(resized(ink, 2 * len(ink)), [(150, 90), (30, 30)])
    return 1 - page[..., None] * [0.85, 0.85, 0.7]


def askew_ruling(ink: Floats, random: Random) -> bytes:
    page = on_a_page(ink)
    for row in range(90, len(page) - 30, random.integers(28, 48)):
        page[row : row + 2] *= 0.68, 0.78, 0.92
    page[:, 70:72] *= 0.95, 0.6, 0.65
    return scanned(page, random)


def askew_squares(ink: Floats, random: Random) -> bytes:
    page, spacing = on_a_page(ink), random.integers(22, 36)
    page[9::spacing] *= 0.6, 0.65, 0.75
    page[:, 9::spacing] *= 0.6, 0.65, 0.75
    return scanned(page, random)


def printed_frame(ink: Floats, random: Random) -> bytes:
    """A worksheet as a program makes it."""
    page = image_of(1 - np.pad(ink, [(130, 90), (50, 50)]))
    pen = ImageDraw.Draw(page)
    pen.rectangle((40, 110, page.width - 40, page.height - 70), outline=0, width=2)
    pen.text((40, 50), "Draw it in the box", 0, font_size=26)
    return saved(page)


def scanned_frame(ink: Floats, random: Random) -> bytes:
    page = image_of(on_a_page(ink))
    pen = ImageDraw.Draw(page)
    pen.rectangle((50, 150, page.width - 50, page.height - 90), outline="black", width=4)
    pen.text((60, 70), "Name: Robin", "black", font_size=40)
    return scanned(np.asarray(page) / 255, random)


def scribbled(ink: Floats, random: Random, width: int) -> Floats:
    """Where colouring goes: to and fro over the areas that the lines enclose, with gaps."""
    lines = ndimage.maximum_filter(ink > 0.3, 7)
    inside = ndimage.minimum_filter(ndimage.binary_fill_holes(lines), 9)
    strokes = Image.new("L", ink.shape)
    rows = np.cumsum(random.uniform(0.3, 1.1, 2 * len(ink) // width) * width)
    turns = [(len(ink) * (index % 2), row) for index, row in enumerate(rows.tolist())]
    ImageDraw.Draw(strokes).line(turns, 255, width)
    return inside * np.asarray(strokes.rotate(random.uniform(-40, 40))) / 255


def crayon(ink: Floats, random: Random) -> bytes:
    """Paper shows through the wax."""
    colours = [(0.3, 0.62, 0.92), (0.9, 0.25, 0.2), (0.98, 0.8, 0.1), (0.3, 0.7, 0.3)]
    lines = ndimage.maximum_filter(resized(ink, 720), 2)
    wax = scribbled(lines, random, 7) * random.uniform(0.3, 1.6, lines.shape).clip(0, 1)
    page = (1 - wax[..., None] * np.subtract(1, random.choice(colours))) * (1 - lines[..., None])
    return saved(image_of(page), "JPEG", quality=85)


def highlighter(ink: Floats, random: Random) -> bytes:
    colours = [(1, 0.95, 0.35), (1, 0.6, 0.8), (0.6, 0.95, 0.5), (0.6, 0.85, 1)]
    tint = scribbled(ink, random, 14)[..., None] * np.subtract(1, random.choice(colours))
    return saved(image_of((1 - tint) * (1 - ink[..., None])))


def white_and_red_pens(ink: Floats, random: Random) -> bytes:
    pens = np.ones((*ink.shape, 3))
    pens[len(ink) // 2 :] = 0.88, 0.2, 0.2
    return saved(image_of(np.dstack([pens, ink])))


def coloured_pens(ink: Floats, random: Random) -> bytes:
    """Lines in colour are not colouring-in."""
    absorbed = np.ones((*ink.shape, 3))
    absorbed[len(ink) // 3 :] = 0.1, 0.8, 0.8
    return saved(image_of(1 - absorbed * ndimage.maximum_filter(ink, 2)[..., None]))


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
    askew_ruling,
    askew_squares,
    printed_frame,
    scanned_frame,
    crayon,
    highlighter,
    white_and_red_pens,
    coloured_pens,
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
    from sketchstudio.tasks.training import load_recogniser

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
