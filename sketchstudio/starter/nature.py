"""Suns, trees, flowers and mushrooms."""

from sketchstudio.starter.dice import Dice
from sketchstudio.starter.shapes import (
    Point,
    Strokes,
    arc,
    curve,
    dot,
    join,
    leaf,
    line,
    oval,
    pair,
    polar,
    polygon,
    puff,
    ray,
    scallops,
)


def sun_rays(dice: Dice) -> Strokes:
    radius, rays, stagger = dice.near(22, 4), dice.count(8, 14), dice.between(0, 8)
    yield oval(50, 50, radius)
    for i in range(rays):
        reach = dice.near(47, 2) - stagger * (i % 2)
        yield ray(50, 50, radius + 5, reach, dice.near(360 * i / rays - 90, 4))
    if dice.maybe(0.4):
        yield from _smile(radius)


def sun_spiky(dice: Dice) -> Strokes:
    radius, spikes = dice.near(25, 3), dice.count(9, 13)
    yield oval(50, 50, radius)
    reaches = [dice.near(46, 3) if i % 2 else radius + 3 for i in range(2 * spikes)]
    yield polygon(*(polar(50, 50, reach, 180 * i / spikes) for i, reach in enumerate(reaches)))
    if dice.maybe(0.8):
        yield from _smile(radius)


def _smile(radius: float) -> Strokes:
    yield from pair(dot(50 - 0.35 * radius, 50 - 0.22 * radius, 1.6))
    yield arc(50, 52, 0.52 * radius, 0.45 * radius, 160, 20)


def tree_leafy(dice: Dice) -> Strokes:
    width, trunk, ground = dice.near(30, 5), dice.near(45, 1.5), dice.near(94, 6)
    yield puff(50, 33, width, 24, dice.count(8, 12), 0.18)
    yield from pair(curve((trunk - 1, 61), (trunk, 74), (trunk - 2, ground - 6), (36, ground)))
    yield from _grass(ground, dice)
    if dice.maybe():
        for i in range(5):  # apples
            yield oval(*polar(50, 33, dice.near(15, 3), dice.near(72 * i, 15)), 2.8)
    else:
        for x, y in ((34, 30), (52, 22), (48, 42)):  # foliage
            yield scallops((x, y), (x + 13, dice.near(y, 3)), 2, -3)


def tree_fir(dice: Dice) -> Strokes:
    tiers, width = dice.count(3, 5), dice.near(31, 5)
    edge: list[Point] = [(50, 3)]
    for tier in range(1, tiers + 1):
        y, reach = 3 + 77 * tier / tiers, dice.near(6 + (width - 6) * tier / tiers, 1.5)
        edge += [(50 - reach, y), (50 - 0.5 * reach, y - 1)]
    yield from pair(line(*edge, (50, 80)))
    yield line((44, 80), (44, 94), (56, 94), (56, 80))  # trunk
    if dice.maybe():
        yield from _grass(94, dice)


def tree_bare(dice: Dice) -> Strokes:
    yield from pair(curve((39, 95), (45, 86), (46, 68), (43, 54)))  # trunk
    yield line((43, 54), (47, 56), (50, 51), (53, 56), (57, 54))  # crotch
    for base, angle in (((43, 54), -135), ((50, 51), -90), ((57, 54), -45)):
        yield from _branch(base, dice.near(angle, 8), dice.near(20, 3), 2, dice)
    yield from _grass(95, dice)


def _branch(base: Point, angle: float, length: float, forks: int, dice: Dice) -> Strokes:
    """A bough that runs on to its tip in one stroke, then the twigs that leave it."""
    middle = polar(*base, length, angle)
    side = 1 if dice.maybe() else -1
    yield curve(base, middle, polar(*middle, length * 0.9, dice.near(angle, 14)))
    if forks:
        early = polar(*base, length * 0.7, angle)
        yield from _branch(middle, angle + side * 36, length * 0.42, forks - 2, dice)
        yield from _branch(early, angle - side * 30, length * 0.5, forks - 2, dice)


def flower_daisy(dice: Dice) -> Strokes:
    petals, reach, bow = dice.count(6, 9), dice.near(24, 3), dice.near(0, 5)
    half = 170 / petals
    yield oval(50, 28, 7)
    for i in range(petals):
        angle, tip = 90 + 360 * (i + 0.5) / petals, dice.near(reach, 1.2)
        outline = ((7, -1), (0.8 * tip, -0.85), (tip, 0), (0.8 * tip, 0.85), (7, 1))
        yield curve(*(polar(50, 28, out, angle + side * half) for out, side in outline))
    yield curve((50, 28 + 0.7 * reach), (50 + bow, 76), (50, 100))  # stem
    yield leaf((50 + bow, 80), (73 + bow, dice.near(64, 5)), 5)
    if dice.maybe(0.7):
        yield leaf((50 + 0.6 * bow, 88), (27 + bow, dice.near(72, 5)), 5)


def flower_tulip(dice: Dice) -> Strokes:
    left, notch, bow = dice.near(34, 3), dice.near(19, 3), dice.near(0, 4)
    right = 100 - left
    yield curve(
        (left, 8),
        (left - 1, 26),
        (left + 5, 39),
        (50, 43),
        (right - 5, 39),
        (right + 1, 26),
        (right, 8),
    )
    yield line((left, 8), (43, notch), (50, 5), (57, notch), (right, 8))  # petal tips
    yield curve((50, 43), (50 + bow, 70), (50, 100))  # stem
    yield leaf((50, 98), (dice.near(25, 5), dice.near(58, 7)), 5.5)
    if dice.maybe(0.8):
        yield leaf((50, 96), (dice.near(75, 5), dice.near(62, 7)), 5.5)
    if dice.maybe(0.4):
        yield from _grass(100, dice)


def mushroom_spotted(dice: Dice) -> Strokes:
    width, height, foot = dice.near(40, 4), dice.near(38, 5), dice.near(36, 3)
    rim = curve((50 + width, 50), (75, 55), (50, 56), (25, 55), (50 - width, 50))
    yield join(arc(50, 50, width, height, 180, 360), rim)  # cap
    yield curve(
        (41, 56),
        (foot + 1, 74),
        (foot + 1, 89),
        (50, 92),
        (99 - foot, 89),
        (99 - foot, 74),
        (59, 56),
    )
    for across, up in ((-0.62, 0.22), (0.08, 0.72), (0.62, 0.25), (-0.35, 0.6), (0, 0.2))[
        : dice.count(3, 5)
    ]:
        yield oval(dice.near(50 + across * width, 2), 50 - up * height, dice.near(5, 1.3))
    if dice.maybe():
        yield from _grass(93, dice)


def mushroom_gilled(dice: Dice) -> Strokes:
    width, peak, bow = dice.near(40, 5), dice.near(12, 5), dice.near(0, 6)
    left, right = 50 - width, 50 + width
    yield curve(
        (left, 42), (left + 15, peak + 13), (50, peak), (right - 15, peak + 13), (right, 42)
    )
    yield arc(50, 42, width, 9, 100, 440)  # the underside, open where the stalk hides it
    yield curve(
        (45, 42),
        (44 + bow, 68),
        (41, 92),
        (50, 95),
        (59, 92),
        (55 + bow, 68),
        (55, 42),
        (50, 40),
        (45, 42),
    )
    for angle in (135, 175, 215, 250):  # gills
        x, y = polar(0, 0, 1, angle)
        yield from pair(line((50 + 10 * x, 42 + 3 * y), (50 + 0.9 * width * x, 42 + 8 * y)))
    if dice.maybe():
        yield scallops((41 + bow, 66), (58 + bow, 66), 3, -2.5)  # ring
    if dice.maybe(0.6):
        yield from _grass(96, dice)


def _grass(y: float, dice: Dice) -> Strokes:
    yield curve((dice.near(22, 5), y + 1), (50, y), (dice.near(78, 5), y + 1))
    for x in (26, 72):
        if dice.maybe():
            yield line(
                (x - 2, y),
                (x - 4, y - 6),
                (x, y - 2),
                (x + 1, y - 8),
                (x + 2, y - 2),
                (x + 6, y - 6),
                (x + 4, y),
            )
