"""Simulated photographs and scans of drawings, each with the lines that should be found in it."""

import io
import string
from functools import cache
from itertools import pairwise

import numpy as np
from line_pens import (
    FINE,
    SIZE,
    Pen,
    Stencil,
    any_pen,
    between,
    colour,
    drawn,
    enclosed,
    filled,
    noise,
    painted,
    stroked,
)
from line_shapes import Figure, Path, Random, Shapes
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from sketchstudio.arrays import Floats, Mask, Pixels

_LINE_WIDTH = 1.5  # of the answer, in pixels
_MIDDLE = SIZE / 2 * (1 + 1j)
_DOWN, _ACROSS = np.mgrid[:SIZE, :SIZE].astype(np.float32) - SIZE / 2
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
_FONTS = ("Sans", "Sans-Bold", "SansCondensed", "Serif", "Serif-Italic", "SansMono")


def page(shapes: Shapes, random: Random, *, is_whole: bool) -> Pixels:
    """(4, size, size) red, green, blue, and the answer. Only a whole page may have a frame."""
    medium = random.choice(
        ["photo", "scan", "screen"], p=[0.45, 0.38, 0.17] if is_whole else [0.72, 0.14, 0.14]
    )
    shares = [0.42, 0.58, 0] if is_whole else [0.33, 0.47, 0.2]
    low, high = [(0.14 if is_whole else 0.4, 0.6), (0.6, 0.98), (0.98, 1.6)][
        random.choice(3, p=shares)
    ]
    size = SIZE * random.uniform(low, high)
    centre = _MIDDLE + random.uniform(-0.45, 0.45, 2) @ [1, 1j] * abs(SIZE - size)
    figure = _placed(shapes.figure(random), size, centre)
    density, answer = _drawing(figure, size, random, is_exact=medium == "screen")
    if size < 0.5 * SIZE and random.random() < 0.3:  # a scene
        elsewhere = random.uniform(0.15, 0.85, 2) @ [1, 1j] * SIZE
        other = _placed(shapes.figure(random), size * random.uniform(0.5, 1.2), elsewhere)
        more, its_answer = _drawing(other, size, random, is_exact=medium == "screen")
        density, answer = density + more, np.maximum(answer, its_answer)
        figure = Figure(figure.strokes + other.strokes, figure.patches + other.patches)
    if medium != "screen" and random.random() < 0.07:
        density += _from_behind(shapes, random) * min(density.max(), 1)
    if is_whole and random.random() < 0.05:
        density, answer = 0 * density, 0 * answer
    points = np.concatenate(figure.strokes + figure.patches)
    has_frame = (
        is_whole and size < 0.85 * SIZE and random.random() < (0.2 if medium == "photo" else 0.35)
    )
    density += _printed(points, medium, random, has_frame=has_frame)
    light = _on_paper(density, medium, random)
    if medium != "screen" and random.random() < (0.22 if size < 0.9 * SIZE else 0.08):
        sheet = _sheet(points, random)
        light, answer = light * sheet + _desk(random) * (1 - sheet), answer * (sheet > 0.5)
    if medium == "photo":
        light *= _lighting(random)
    pixels = _through_lens(light, medium, random)
    return np.concatenate([pixels, (255 * answer[None]).astype(np.uint8)])


def _placed(figure: Figure, size: float, centre: complex) -> Figure:
    return Figure(*([path * size + centre for path in paths] for paths in figure))


def _drawing(
    figure: Figure, size: float, random: Random, *, is_exact: bool
) -> tuple[Floats, Floats]:
    """(3, size, size) density, and the answer: the pen's path, and the edges of bare paint."""
    length = sum(np.abs(np.diff(stroke)).sum() for stroke in figure.strokes)
    widest = min(0.55 * size**2 / (length + 1), size * (0.03 if figure.patches else 1))
    pen = any_pen(random, size, widest)
    if is_exact:
        pen = Pen(pen.width, 0, 0)
    is_thin = pen.width < 0.012 * size
    ink = colour(random, grey=0.65 if is_thin or is_exact else 0.2)
    density = np.zeros((3, SIZE, SIZE), np.float32)
    paints = np.zeros((SIZE, SIZE), np.uint8)
    areas = [filled(patch) > 0.5 for patch in figure.patches]
    is_coloured = random.random() < (0.75 if figure.patches else 0.45 - 4 * pen.width / size)
    if figure.strokes and is_coloured:
        numbers = enclosed(figure.strokes, size)
        lots = random.choice(5, numbers.max() + 1, p=random.dirichlet([1.5, 2, 0.7, 0.5, 0.3]))
        lots[np.bincount(numbers.ravel())[1:].argmax() + 1 if numbers.any() else 0] = 1
        lots[0] = 4 * (random.random() < 0.05)  # coloured from edge to edge
        areas += [lots[numbers] == lot for lot in range(1, 5)]
    outline = random.choice(["own", "same", "none"], p=[0.45, 0.3, 0.25])
    style = random.choice(["flat", "hatching", "loops"], p=[0.45, 0.43, 0.12])
    if style == "loops" and not figure.strokes:
        style = "flat"
    brush = pen if outline == "same" else any_pen(random, size, 0.045 * size)
    if is_exact and style == "flat":
        brush = Pen(brush.width, 0, 0)
    for number, area in enumerate(areas, 1):
        if area.sum() > 4:
            is_pens = outline != "own" and number == len(figure.patches) + 1
            paint = ink if is_pens else colour(random, grey=0.12)
            amount = random.uniform(0.25 if outline == "own" else 0.55, 1.1)
            paints[area] = number
            if outline == "own" and number > len(figure.patches) and random.random() < 0.25:
                area, amount = _unfinished(area, random), amount * 0.7
            density += _density(painted(area, brush, style, random), paint * amount)
    is_edge = ndimage.maximum_filter(paints, 2) != ndimage.minimum_filter(paints, 2)
    answer = drawn([_ringed(stroke, pen) for stroke in figure.strokes], _LINE_WIDTH)
    visible = np.ones((SIZE, SIZE), bool)
    if outline == "none":
        visible = ndimage.maximum_filter(paints, 2 * round(pen.width / 2) + 3) == 0
    if outline != "own":  # a line inside paint of its own colour is lost in it
        is_lost = paints == len(figure.patches) + 1 if outline == "same" else paints > 0
        answer *= ~is_lost | ndimage.maximum_filter(is_edge, 3)
    groups = random.integers(2, 4) if random.random() < 0.3 else 1
    for group in range(min(groups, len(figure.strokes))):
        other = pen._replace(width=pen.width * random.uniform(0.5, 1.2))
        strokes = figure.strokes[group::groups]
        laid = (
            drawn(strokes, pen.width)
            if is_exact
            else stroked(strokes, other if group else pen, random)
        )
        density += _density(
            laid * visible, colour(random) * random.uniform(0.5, 1) if group else ink
        )
    unlined = is_edge & (ndimage.maximum_filter(answer, 5) < 0.3)
    return density, np.maximum(answer, 0.85 * unlined)


def _unfinished(area: Mask, random: Random) -> Mask:
    """Part of an area. Where colouring stops short of its outline, there is no line."""
    for _ in range(random.integers(1, 3)):
        angle = random.integers(4) * np.pi / 2 + random.normal(0, 0.4) * random.integers(2)
        along = _ACROSS * np.cos(angle) + _DOWN * np.sin(angle)
        area = area & (along >= np.quantile(along[area], random.uniform(0.2, 0.6)))
    return area


def _ringed(stroke: Path, pen: Pen) -> Path:
    """A broad pen's dot is found as a small ring, since one pixel would be lost."""
    if np.abs(stroke - stroke.mean()).max() > pen.width / 4:
        return stroke
    return np.asarray(stroke.mean() + pen.width / 4 * np.exp(2j * np.pi * np.linspace(0, 1, 9)))


def _density(laid: Floats, paint: Floats) -> Floats:
    """Up to 1, `laid` is the share of a pixel that is covered. Beyond, it is a second coat."""
    covered = np.minimum(laid, 1)
    return np.asarray((laid - covered) * paint - np.log1p(covered * np.expm1(-paint)))


def _from_behind(shapes: Shapes, random: Random) -> Floats:
    """A drawing on the back of the sheet: faint, and blurred by the paper."""
    strokes = _placed(shapes.figure(random), SIZE * random.uniform(0.55, 1), _MIDDLE).strokes
    lines = ndimage.gaussian_filter(drawn(strokes, between(random, 1, 5)), between(random, 1, 2.2))
    tint = colour(random, grey=0.7)
    return np.asarray(lines / (lines.max() + 1e-6) * tint / tint.max() * random.uniform(0.03, 0.14))


def _printed(points: Path, medium: str, random: Random, *, has_frame: bool) -> Floats:
    """(3, size, size) the density of ruling, a frame, text and dust."""
    is_page = medium != "photo"
    askew = 0 if medium == "screen" else random.normal(0, 0.02 if is_page else 0.06)
    tilt = 0 if is_page else random.normal(0, 4e-4, 2) @ [1, 1j]
    curl = 0 if is_page else random.normal(0, 1.2e-4)

    def seen(path: Path) -> Path:
        turned = (path - _MIDDLE) * np.exp(1j * askew)
        turned += curl * 1j * turned.real**2 + curl * turned.imag**2
        return np.asarray(turned / (1 + (turned * tilt).real) + _MIDDLE)

    density = np.zeros((3, SIZE, SIZE), np.float32)
    if random.random() < 0.3:
        rules, shade = _ruling(random)
        tint = colour(random, grey=0.6)
        lines = drawn([seen(rule) for rule in rules], random.uniform(0.5, 1.3))
        lines *= 1 + random.uniform(0, 0.25) * (medium != "screen") * noise(random, 16)
        density += lines * shade * tint / tint.max()
    if has_frame:
        lines = drawn([seen(line) for line in _frame(points, random)], between(random, 0.3, 2))
        density += _density(lines, colour(random, grey=0.85))
    if random.random() < (0.35 if is_page else 0.12):
        density += _density(_text(points, askew, random), colour(random, grey=0.85))
    if random.random() < 0.25:
        specks = random.uniform(0, SIZE, (int(between(random, 2, 400)), 1, 2)) @ [1, 1j]
        density += drawn(list(specks), 0.5) * between(random, 0.15, 1.2)
    return density


def _ruling(random: Random) -> tuple[list[Path], float]:
    """Lined, squared or dotted paper, and how dark it is."""
    spacing = between(random, 5.5, 36)
    places = np.arange(-0.7 * SIZE + random.uniform(0, spacing), 0.7 * SIZE, spacing)
    way = 1 if random.random() < 0.6 else 1j
    rules = [way * (np.linspace(-0.7, 0.7, 7) * SIZE + 1j * place) for place in places]
    lot = random.random()
    if lot < 0.22:
        rules += [1j * rule for rule in rules]
    elif lot < 0.3 and spacing > 6:
        rules = [np.array([x + 1j * y, x + 0.5 + 1j * y]) for x in places for y in places]
    elif lot < 0.55:
        margin = random.choice([-1, 1]) * random.uniform(0.3, 0.46) * SIZE
        rules.append(way * np.array([margin - 1j * SIZE, margin + 1j * SIZE]))
    shade = between(random, 0.06, 0.6) if random.random() < 0.8 else random.uniform(0.5, 1.5)
    return [rule + _MIDDLE for rule in rules], shade


def _around(points: Path, random: Random, least: float, most: float) -> Path:
    """A box's corners, from `least` to `most` of the way from the drawing to the page's edge."""
    left, top, right, bottom = (
        near + (far - near) * random.uniform(least, most) + np.sign(far - 1) * 3
        for near, far in [
            (max(points.real.min(), 0), 0),
            (max(points.imag.min(), 0), 0),
            (min(points.real.max(), SIZE), SIZE),
            (min(points.imag.max(), SIZE), SIZE),
        ]
    )
    middle = complex(left + right, top + bottom) / 2
    half = _CORNERS.real * (right - left) / 2 + 1j * _CORNERS.imag * (bottom - top) / 2
    return np.asarray(middle + half)


def _frame(points: Path, random: Random) -> list[Path]:
    box = _around(points, random, *((0.4, 0.9) if random.random() < 0.5 else (0.8, 0.97)))
    box = box.real.clip(1.5, SIZE - 1.5) + 1j * box.imag.clip(1.5, SIZE - 1.5)
    if random.random() < 0.15:  # the drawing runs over it
        box[2:4] -= 1j * (box[2].imag - points.imag.max() + random.uniform(0, 12))
    inward = -_CORNERS
    lot = random.random()
    if lot < 0.08:
        return [box, box + inward * random.uniform(1.5, 4)]
    if lot < 0.16:
        radius, bend = random.uniform(3, 12), np.exp(0.5j * np.pi * np.linspace(0, 1, 5))
        arcs = [box[n] + radius * (inward[n] - 1j**n * bend) for n in range(4)]
        return [np.concatenate([*arcs, arcs[0][:1]])]
    if lot < 0.7:
        period, share = between(random, 2, 12), random.uniform(0.25, 0.7)
        return [
            start + (end - start) / abs(end - start) * np.array([at, at + share * period])
            for start, end in pairwise(box)
            for at in np.arange(0, abs(end - start), period)
        ]
    return [box]


def _text(points: Path, askew: float, random: Random) -> Floats:
    """A heading, a footer or a line for a name, above or below the drawing."""
    stencil = Stencil()
    for _ in range(random.integers(1, 4)):
        height = between(random, 2, 11)
        room = (points.imag.min() - height - 3, SIZE - points.imag.max() - height - 3)
        side = random.integers(2)
        if room[side] < 0:
            continue
        top = room[side] * random.random() ** 2
        words = _words(int(random.integers(200)))
        scale = height * FINE / words.height
        words = words.resize((round(words.width * scale), round(words.height * scale)), 2)
        left = random.uniform(0, max(SIZE - words.width / FINE, 20))
        top = SIZE - top - height if side else top
        stencil.image.paste(255, (round(left * FINE), round(top * FINE)), words)
    stencil.image = stencil.image.rotate(-np.degrees(askew), Image.Resampling.BILINEAR)
    return stencil.cover()


@cache
def _words(seed: int) -> Image.Image:
    random = np.random.default_rng(seed)
    letters = list(string.ascii_lowercase + "aeiotn" * 3 + "127")
    words = ["".join(random.choice(letters, random.integers(2, 9))) for _ in range(1 + seed % 6)]
    text = random.choice([str.capitalize, str.title, str.upper])(" ".join(words))  # type: ignore[arg-type]
    text += ": " + "_" * random.integers(6, 20) if seed % 5 == 0 else ""
    font = ImageFont.truetype(f"DejaVu{random.choice(_FONTS)}.ttf", 28)
    image = Image.new("L", (round(font.getlength(text)), 32))
    ImageDraw.Draw(image).text((0, 0), text, 255, font)
    return image


def _on_paper(density: Floats, medium: str, random: Random) -> Floats:
    """(3, size, size) the light that the sheet gives back, from 0 to 1."""
    through = np.exp(-density)
    if random.random() < 0.07:  # chalk on a board, or a dark theme
        board = np.exp(-colour(random, grey=0.6)) * random.uniform(0, 0.35)
        chalk = 1 - (through if random.random() < 0.6 else through.min(axis=0))
        light = board + (random.uniform(0.6, 1) - board) * chalk
    else:
        tint = colour(random, grey=0) * random.uniform(0, 0.5) * (random.random() < 0.12)
        light = through * np.exp(-tint) * (1 if medium == "screen" else random.uniform(0.92, 1.03))
    if medium != "screen":
        light *= 1 + between(random, 0.001, 0.02) * noise(random, between(random, 1, 3))
        light *= 1 + between(random, 0.001, 0.015) * noise(random, between(random, 6, 40))
    return np.asarray(light, np.float32)


def _sheet(points: Path, random: Random) -> Floats:
    """(size, size) where the paper is. Some of its edges are out of the picture."""
    corners = _around(points, random, 0.2, random.uniform(0.7, 1.8))[:4]
    corners += random.normal(0, random.uniform(0.5, 6), (4, 2)) @ [1, 1j]
    return filled(corners)


def _desk(random: Random) -> Floats:
    shade = np.exp(-0.5 * colour(random, grey=0.5)) * between(random, 0.1, 1.1)
    streaks = noise(random, between(random, 1, 8))
    if random.random() < 0.5:  # wood
        streaks = (streaks[:, :1] if random.random() < 0.5 else streaks[:1]) + 0.4 * streaks
    return np.asarray(shade * (1 + between(random, 0.01, 0.2) * streaks))


def _lighting(random: Random) -> Floats:
    """(3, size, size) a lamp to one side, a colour cast, shadows, and sometimes a fold."""

    def distance() -> Floats:
        angle = random.uniform(0, 7)
        return np.asarray(_ACROSS * float(np.cos(angle)) + _DOWN * float(np.sin(angle)))

    dimmed = distance() * random.uniform(0, 0.6 / SIZE) + between(random, 0.005, 0.06) * noise(
        random, 128
    )
    for _ in range(random.choice(3, p=[0.55, 0.33, 0.12])):
        edge = (
            distance() - random.uniform(0, 0.45 * SIZE) + random.uniform(0, 14) * noise(random, 64)
        )
        if random.random() < 0.5:  # the corner of a phone
            edge = np.minimum(edge, distance() + random.uniform(0, 0.3 * SIZE))
        dimmed += random.uniform(0.05, 0.4) * (1 + np.tanh(edge / between(random, 1.5, 20)))
    if random.random() < 0.08:
        fold = distance() - random.uniform(0, 0.4 * SIZE)
        dimmed += random.normal(0, 0.04) * np.sign(fold) * np.exp(-np.abs(fold) / 12)
    cast = np.exp(random.normal(0, 0.06) * np.array([1, 0, -1.3]) + random.normal(0, 0.02, 3))
    exposure = (cast * random.uniform(0.42, 1)).astype(np.float32)[:, None, None]
    shadow = random.normal(1, 0.08, (3, 1, 1)).astype(np.float32)
    return np.asarray(exposure * np.exp(-(dimmed - np.median(dimmed[::8, ::8])) * shadow))


def _through_lens(light: Floats, medium: str, random: Random) -> Pixels:
    """Glare, blur, a phone's sharpening, noise and JPEG."""
    if medium == "photo":
        light = light + random.uniform(0, 0.15) * (light.mean() - light)
    if medium != "screen" or random.random() < 0.5:
        blur = between(random, 0.3, 1.1 if medium == "photo" else 0.7)
        light = ndimage.gaussian_filter(light, (0, blur, blur), truncate=2.5)
    if medium == "photo" and random.random() < 0.5:
        grey = light.mean(axis=0)
        light += random.uniform(0.2, 1.5) * (
            grey - ndimage.gaussian_filter(grey, between(random, 0.8, 4))
        )
    if medium != "screen":
        light += between(random, 0.0005, 0.012) * noise(random, 1)
    pixels = (255 * light + 0.5).clip(0, 255).astype(np.uint8)
    if medium == "screen" or random.random() < 0.6:
        return np.asarray(pixels)
    file = io.BytesIO()
    image = Image.merge("RGB", [Image.fromarray(band) for band in pixels])
    image.save(
        file, "JPEG", quality=int(random.integers(60, 96)), subsampling=random.choice([0, 2]).item()
    )
    return np.asarray(Image.open(file)).transpose(2, 0, 1)
