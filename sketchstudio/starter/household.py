"""Umbrellas, mugs, envelopes, keys and alarm clocks."""

from sketchstudio.starter.dice import Dice
from sketchstudio.starter.shapes import (
    Point,
    Stroke,
    Strokes,
    arc,
    box,
    curve,
    dot,
    join,
    line,
    oval,
    pair,
    polar,
    puff,
    ray,
    scallops,
    turn,
)


def umbrella_upright(dice: Dice) -> Strokes:
    width, height, panels = dice.near(42, 4), dice.near(33, 5), dice.count(3, 5)
    yield arc(50, 45, width, height, 180, 360)  # canopy
    yield scallops((50 - width, 45), (50 + width, 45), panels, 5)
    yield _crook(40 if panels % 2 else 45, dice)
    yield line((50, 45 - height), (50, 39 - height))  # ferrule
    if dice.maybe(0.8):
        for i in range(1, panels):  # ribs
            yield arc(50, 45, width * (2 * i / panels - 1), height, 270, 360)


def umbrella_tilted(dice: Dice) -> Strokes:
    left, top, tilt = dice.near(7, 4), dice.near(16, 4), dice.near(28, 9)
    strokes = [
        *pair(curve((50, top), (left + 17, top + 8), (left, 44))),  # canopy
        scallops((left, 44), (100 - left, 44), 3, 4),
        _crook(40, dice),
        *pair(curve((50, top), (40, top + 11), ((100 + left) / 3, 44))),  # ribs
        line((50, top), (50, top - 7)),
    ]
    for stroke in strokes:
        yield turn(stroke, tilt)
    if dice.maybe(0.75):
        for x, y in ((14, 4), (32, 0), (54, 0), (78, 6), (92, 16), (102, 34)):  # rain
            yield ray(dice.near(x, 3), dice.near(y, 3), 0, 7, 110)


def _crook(top: float, dice: Dice) -> Stroke:
    bottom, hook = dice.near(86, 5), dice.near(7, 1.5)
    return join(line((50, top)), arc(50 - hook, bottom, hook, hook, 0, 195))


def mug_straight(dice: Dice) -> Strokes:
    width, base, reach = dice.near(25, 3), dice.near(84, 5), dice.near(21, 3)
    left, right, middle = 42 - width, 42 + width, (base + 30) / 2
    yield oval(42, 30, width, 7)  # rim
    yield join(line((left, 30)), arc(42, base, width, 7, 180, 0), line((right, 30)))
    yield arc(right, middle, reach, 19, -90, 90)  # handle
    yield arc(right, middle, reach - 7, 12, -90, 90)
    if dice.maybe(0.4):
        y = middle + 2
        half_heart = curve((42, y), (37, y - 5), (31, y - 1), (34, y + 7), (42, y + 14))
        yield from pair(half_heart, 42)
    elif dice.maybe():
        for y in (middle - 5, middle + 6):  # band
            yield arc(42, y, width, 7, 180, 0)
    if dice.maybe(0.6):
        yield from _steam(42, 18, dice)


def mug_round(dice: Dice) -> Strokes:
    base, reach = dice.near(84, 5), dice.near(3, 4)
    yield oval(58, 36, 29, 8)  # rim
    yield curve((29, 36), (27, 58), (35, base - 6), (58, base), (81, base - 6), (89, 58), (87, 36))
    yield curve((28, 45), (reach + 10, 41), (reach + 2, 52), (reach + 10, 67), (30, 72))  # handle
    yield curve((27, 51), (reach + 13, 48), (reach + 9, 54), (reach + 14, 62), (28, 65))
    if dice.maybe(0.7):
        yield arc(58, 44, 23, 7, 205, 335)  # coffee
    if dice.maybe():
        for x, y in ((41, 56), (50, 70), (58, 57), (67, 70), (76, 56)):  # spots
            yield oval(x, y, 2.8)
    if dice.maybe(0.8):
        yield from _steam(58, 23, dice)


def _steam(x: float, y: float, dice: Dice) -> Strokes:
    wisps = dice.count(2, 3)
    for i in range(wisps):
        at, rise = x + 12 * (i - (wisps - 1) / 2), dice.near(6, 1)
        yield curve((at, y), (at - 2.5, y - rise), (at + 2.5, y - 2 * rise), (at, y - 3 * rise))


def envelope_closed(dice: Dice) -> Strokes:
    top, tip = dice.near(22, 5), dice.near(55, 5)
    yield box(6, top, 94, 78)
    yield line((6, top), (50, tip), (94, top))  # flap
    if dice.maybe(0.7):
        yield from pair(line((6, 78), (39, top + 0.75 * (tip - top))))  # folds
    if dice.maybe(0.35):
        yield oval(50, tip, 5)  # seal


def envelope_open(dice: Dice) -> Strokes:
    peak, base = dice.near(10, 5), dice.near(90, 5)
    yield line((10, 42), (10, base), (90, base), (90, 42))
    yield line((10, 42), (50, 68), (90, 42))  # pocket
    yield from pair(line((10, base), (41, 62)))  # folds
    if dice.maybe():
        yield line((10, 42), (50, peak), (90, 42))  # flap
        return
    yield line((23, 50), (23, peak + 8), (77, peak + 8), (77, 50))  # a letter hides the flap
    yield from pair(line((10, 42), (23, 32)))
    for y in (peak + 17, peak + 25, peak + 33):
        yield scallops((31, y), (dice.near(65, 5), y), 6, 1.2)  # writing


def key_modern(dice: Dice) -> Strokes:
    bow, tip, teeth = dice.near(18, 2), dice.near(95, 5), dice.count(3, 5)
    neck, pitch = 22 + 0.94 * bow, (tip - 54) / teeth
    edge: list[Point] = [(neck, 44), (tip - 6, 44), (tip, 50)]
    for i in range(teeth):
        x = tip - 6 - i * pitch
        edge += [(x, dice.near(60, 1.5)), (x - pitch / 2, 54)]
    strokes = [arc(22, 50, bow, bow, -20, -340), line(*edge, (47, 57), (neck, 56)), oval(15, 50, 4)]
    if dice.maybe(0.6):
        strokes.append(line((neck + 3, 49), (tip - 12, 49)))  # groove
    tilt = dice.near(0, 25)
    for stroke in strokes:
        yield turn(stroke, tilt)


def key_antique(dice: Dice) -> Strokes:
    bit, tip = dice.near(69, 3), dice.near(97, 4)
    ornate, notch = dice.maybe(), ((61, -9), (61, -15))
    strokes = [
        puff(50, 18, 11, 11, dice.count(3, 5), 0.45) if ornate else oval(50, 18, 16, 13),  # bow
        oval(50, 17, 6) if ornate else oval(50, 18, 9, 7),
        join(line((47, 31)), arc(50, tip, 3, 3, 180, 0), line((53, 31))),  # shank
        line((53, -3), (bit, -3), (bit, -9), *notch, (bit, -15), (bit, -21), (53, -21)) + 1j * tip,
    ]
    if dice.maybe(0.7):
        strokes.append(oval(50, 39, 6, 2))  # collar
    tilt = dice.near(-25, 30)
    for stroke in strokes:
        yield turn(stroke, tilt)


def clock_bells(dice: Dice) -> Strokes:
    radius, bell, splay = dice.near(32, 2), dice.near(13, 2), dice.near(36, 4)
    top = 56 - radius
    yield oval(50, 56, radius)
    if dice.maybe():
        yield oval(50, 56, radius - 4)  # bezel
    dome = join(arc(50, top - 4, bell, 11, 180, 360), line((50 - bell, top - 4)))
    yield from pair(turn(dome, -splay, (50, 56)))
    yield from pair(ray(50, 56, radius, radius + 4, -90 - splay))
    yield from pair(ray(50, 56, radius, radius + 12, 125))  # feet
    yield line((50, top), (50, top - 7))  # hammer
    yield oval(50, top - 9, 3.5, 2)
    hour = dice.between(0, 360)
    yield line(polar(50, 56, 13, hour), (50, 56), polar(50, 56, 20, hour + dice.near(180, 100)))
    for angle in range(0, 360, 30 if dice.maybe() else 90):
        yield ray(50, 56, radius - 9, radius - 6, angle - 90)
    if dice.maybe():
        for reach in (radius + 9, radius + 14):  # ringing
            yield from pair(arc(50, 56, reach, reach, 185, 205))


def clock_digital(dice: Dice) -> Strokes:
    top, base, button = dice.near(28, 3), dice.near(72, 3), dice.near(36, 10)
    yield box(6, top, 94, base)
    yield box(13, 36, 87, 64)  # display
    yield from pair(line((16, base), (16, base + 5), (25, base + 5), (25, base)))  # feet
    yield line((button, top), (button, top - 6), (button + 26, top - 6), (button + 26, top))
    digits = (0, dice.count(6, 8), 3 * dice.count(0, 1), 5 * dice.count(0, 1))
    for x, digit in zip((20, 34, 57, 71), digits, strict=True):
        yield line(*((x + 9 * across, 41 + 9 * down) for across, down in _DIGITS[digit]))
    yield dot(50, 46, 0.9)
    yield dot(50, 54, 0.9)
    if dice.maybe(0.7):
        for angle in (-160, -125, -90):  # ringing
            yield from pair(ray(8, top, 6, 14, angle))


_DIGITS: dict[int, list[Point]] = {
    0: [(0, 0), (0, 2), (1, 2), (1, 0), (0, 0)],
    3: [(0, 0), (1, 0), (1, 1), (0.2, 1), (1, 1), (1, 2), (0, 2)],
    5: [(1, 0), (0, 0), (0, 1), (1, 1), (1, 2), (0, 2)],
    6: [(1, 0), (0, 0), (0, 2), (1, 2), (1, 1), (0, 1)],
    7: [(0, 0), (1, 0), (0.6, 2)],
    8: [(1, 1), (1, 0), (0, 0), (0, 2), (1, 2), (1, 1), (0, 1)],
}
