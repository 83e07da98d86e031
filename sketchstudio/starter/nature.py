"""Suns, stars, trees, flowers and mushrooms."""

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


def star_crossed(dice: Dice) -> Strokes:
    yield polygon(*(polar(50, 50, dice.near(46, 3), 126 + 144 * i) for i in range(5)))


def star_outline(dice: Dice) -> Strokes:
    yield polygon(
        *(polar(50, 50, dice.near(20 if i % 2 else 46, 3), 36 * i - 90) for i in range(10))
    )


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
    fork, spread = dice.near(60, 6), dice.near(42, 7)
    yield from pair(curve((40, 95), (45, 88), (46, fork + 12), (43, fork)))  # trunk
    yield line((43, fork), (47, fork + 2), (50, fork - 7), (53, fork + 2), (57, fork))
    for base, angle in (((43, fork), -spread), ((50, fork - 7), 0), ((57, fork), spread)):
        yield from _bough(base, dice.near(angle - 90, 6), dice.near(43, 5), dice)
    yield from _grass(95, dice)


def _bough(base: Point, angle: float, length: float, dice: Dice) -> Strokes:
    """Out to the tip in one stroke, then twigs on alternate sides."""
    knots = [polar(*base, share * length, angle) for share in (0.3, 0.45, 0.62, 0.75)]
    yield curve(base, *knots, polar(*base, length, dice.near(angle, 4)))
    side = 1 if angle > -90 else -1
    for knot in knots:
        reach = dice.near(14, 3)
        elbow = polar(*knot, reach / 2, angle + side * 45)
        yield curve(knot, elbow, polar(*knot, reach, angle + side * dice.near(34, 6)))
        side = -side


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
    side = ((left, 8), (left - 1, 26), (left + 5, 39))
    yield curve(*side, (50, 43), *((100 - x, y) for x, y in reversed(side)))  # cup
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
    side = ((41, 56), (foot + 1, 74), (foot + 1, 89))
    yield curve(*side, (50, 92), *((100 - x, y) for x, y in reversed(side)))  # stalk
    spots = ((-0.62, 0.22), (0.08, 0.72), (0.62, 0.25), (-0.35, 0.6), (0, 0.2))
    for across, up in spots[: dice.count(3, 5)]:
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
    foot = ((41, 92), (50, 95), (59, 92))
    yield curve((45, 42), (44 + bow, 68), *foot, (55 + bow, 68), (55, 42), (50, 40), (45, 42))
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
            tuft = line((-2, 0), (-4, -6), (0, -2), (1, -8), (2, -2), (6, -6), (4, 0))
            yield tuft + complex(x, y)
