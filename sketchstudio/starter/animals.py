"""Cats, fish and butterflies."""

from sketchstudio.starter.dice import Dice
from sketchstudio.starter.shapes import (
    Drawing,
    Stroke,
    arc,
    curve,
    dot,
    join,
    line,
    oval,
    pair,
    polygon,
    scallops,
    turn,
)


def cat_face(dice: Dice) -> Drawing:
    yield from _cat_head(50, 50, 36, dice)


def cat_sitting(dice: Dice) -> Drawing:
    hip, curl = dice.near(28, 4), dice.near(0, 6)
    yield from _cat_head(50, 25, 20, dice)
    yield "body"
    yield from pair(curve((40, 40), (hip + 5, 56), (hip, 76), (hip + 5, 90), (41, 92)))  # flanks
    yield "legs"
    yield from pair(curve((42, 64), (42, 84), (41, 92), (47, 94), (50, 90), (50, 72)))  # forelegs
    root, tip = 97 - hip, 88 + curl
    yield "tail"
    yield join(
        curve((root, 88), (84, 85), (90, 72), (tip, 58), (tip + 1, 49)),
        curve((tip + 1, 49), (tip - 5, 50), (tip - 6, 60), (83, 72), (80, 79), (root + 3, 80)),
    )
    if dice.maybe():
        yield "markings"
        yield curve((39, 44), (50, 48), (61, 44))  # collar
        yield oval(50, 51, 2.6)


def cat_side(dice: Dice) -> Drawing:
    rump, floor, curl = dice.near(84, 5), dice.near(82, 4), dice.near(0, 8)
    yield from _cat_head(22, 35, 17, dice)
    yield "body"
    yield curve((39, 39), (54, 40), (rump - 10, 38), (rump, 47), (rump, 63))  # back
    yield curve((24, 50), (26, 57), (29, 64))  # chest
    yield "legs"
    for x in (29, 38, rump - 16, rump - 7):
        foot = x + dice.near(0, 3)
        yield curve((x, 64), (foot, floor - 5), (foot - 2, floor), (foot + 5, floor), (x + 7, 64))
    yield "body"
    yield curve((45, 64), (56, 66), (rump - 16, 64))  # belly
    x, tip = rump + 6, rump + 4 + curl
    yield "tail"
    yield curve((x - 12, 40), (x - 2, 31), (tip - 3, 16), (tip + 2, 12), (x + 4, 31), (x - 6, 46))
    if dice.maybe(0.6):
        yield "markings"
        for x in (50, 58, 66):  # stripes
            yield curve((x, 40), (x + 2, 45), (x + 1, 51))


def _cat_head(x: float, y: float, size: float, dice: Dice) -> Drawing:
    """Laid out with a radius of 30 around the origin, then scaled and cocked to one side."""
    ear = (dice.near(-26, 3), dice.near(-39, 4))
    strokes: list[Stroke | str] = ["head", oval(0, 0, 30, 25.5), "ears"]
    strokes += pair(line((-27, -11), ear, (-8, -24.5)), 0)
    close_up = size > 25
    if close_up and dice.maybe(0.7):
        strokes += pair(line((-23, -21), (ear[0] + 3, ear[1] + 9), (-16, -25)), 0)  # inner ears
    strokes.append("eyes")
    if dice.maybe(0.3):
        strokes += pair(arc(-12, -3, 5, 4.5, 180, 360), 0)  # contented eyes
    elif close_up:
        strokes += [*pair(oval(-12, -5, 5.5, 5), 0), *pair(oval(-12, -5, 1, 3.4), 0)]
    else:
        strokes += pair(dot(-11, -5, 2.2), 0)
    strokes += ["muzzle", polygon((-3.5, 4), (3.5, 4), (0, 8.5))]
    strokes += pair(curve((0, 8.5), (-2, 13.5), (-6, 15), (-10, 12)), 0)  # mouth
    reach = dice.near(43, 4)
    strokes.append("whiskers")
    for fan in (-1, 0, 1) if close_up else (-0.7, 0.7):
        strokes += pair(line((-18, 8 + 3 * fan), (-reach, 8 + 9 * fan)), 0)
    tilt = dice.near(0, 9)
    for each in strokes:
        if isinstance(each, str):
            yield each
        else:
            yield turn(each, tilt, (0, 0)) * (size / 30) + complex(x, y)


def fish_simple(dice: Dice) -> Drawing:
    girth, fan = dice.near(19, 4), dice.near(15, 4)
    top, bottom = 50 - girth, 50 + girth
    yield "body"
    yield curve((6, 50), (20, top + 4), (42, top), (64, top + 9), (76, 50), (94, 50 + fan))
    yield curve((6, 50), (20, bottom - 4), (42, bottom), (64, bottom - 9), (76, 50), (94, 50 - fan))
    yield "tail"
    yield curve((94, 50 - fan), (dice.near(90, 4), 50), (94, 50 + fan))
    if dice.maybe(0.7):
        yield "fins"
        yield curve((34, top), (44, top - 10), (56, top - 9), (56, top + 4))  # back fin
    yield "markings"
    yield curve((28, top + 5), (32, 50), (28, bottom - 5))  # gill
    yield "eye"
    yield dot(19, 46, 1.8)
    yield "mouth"
    yield curve((9, 53), (14, 55), (18, 53))  # smile
    if dice.maybe():
        yield "markings"
        for x, rows in ((42, 3), (51, 3), (60, 2)):  # scales
            yield scallops((x, 50 - 3.7 * rows), (x, 50 + 3.7 * rows), rows, 3)
    else:
        yield "fins"
        yield curve((41, 48), (53, 49), (51, 57), (41, 53))  # side fin
    yield from _bubbles(3, 38, dice)


def fish_tropical(dice: Dice) -> Drawing:
    girth, fin, fan = dice.near(25, 3), dice.near(15, 4), dice.near(17, 4)
    top, bottom = 50 - girth, 50 + girth
    back = curve((26, 46), (36, top + 5), (54, top), (74, top + 9), (87, 50))
    yield "body"
    yield back
    yield back.conj() + 100j  # belly
    yield "tail"
    yield join(
        line((26, 46), (8, 50 - fan)),
        scallops((8, 50 - fan), (8, 50 + fan), 3, -3),
        line((8, 50 + fan), (26, 54)),
    )
    yield "fins"
    yield curve((66, top + 3), (52, top - fin + 4), (32, top - fin), (37, top + 4))
    yield curve((62, bottom - 2), (52, bottom + fin - 7), (38, bottom + fin - 3), (41, bottom - 2))
    yield "eye"
    yield oval(73, 44, 4.5)
    yield dot(74, 44)
    yield "mouth"
    yield curve((85, 55), (80, 57), (76, 54))  # smile
    yield "markings"
    for x, inset in ((62, 2), (54, 0), (45, 1), (37, 5))[: dice.count(3, 4)]:  # stripes
        yield curve((x, top + inset), (x - 4, 50), (x, bottom - inset))
    yield from _bubbles(93, 38, dice)


def _bubbles(x: float, y: float, dice: Dice) -> Drawing:
    if dice.maybe():
        yield "bubbles"
        for i in range(dice.count(2, 3)):
            yield oval(dice.near(x, 3), y - 9 * i, 1.8 + 0.7 * i)


def butterfly_open(dice: Dice) -> Drawing:
    x, y, low = dice.near(9, 4), dice.near(19, 5), dice.near(82, 5)
    yield oval(50, 54, 4, 20)  # body
    yield oval(50, 29.5, 4.6)  # head
    yield from pair(curve((46, 44), (32, y + 4), (x + 3, y), (x, y + 15), (22, 50), (46, 53)))
    yield from pair(curve((46, 54), (27, 56), (17, low - 12), (25, low), (39, low - 6), (47, 64)))
    yield from pair(curve((48, 25), (45, 15), (40, 9), (36, 11), (39, 14)))  # feelers
    yield from pair(oval(x + 14, y + 16, dice.near(6, 1.5)))
    if dice.maybe():
        yield from pair(dot(x + 14, y + 16, 1.6))
    if dice.maybe(0.8):
        yield from pair(oval(30, low - 13, dice.near(4, 1)))


def butterfly_side(dice: Dice) -> Drawing:
    top, rear = dice.near(8, 5), dice.near(90, 5)
    yield turn(oval(46, 72, 22, 3.8), 20, (46, 72))  # body
    yield oval(21, 62, 5)  # head
    yield curve((34, 64), (33, 36), (46, top + 4), (64, top), (69, top + 20), (57, 50), (39, 66))
    yield curve((41, 67), (62, 47), (rear - 8, 41), (rear, 54), (rear - 13, 69), (48, 69))
    yield curve((32, 63), (23, 42), (25, top + 13), (38, top + 16))  # far wing
    yield curve((19, 57), (14, 45), (8, 40), (6, 44))  # feelers
    yield curve((17, 59), (9, 54), (3, 54), (3, 58))
    yield oval(53, top + 17, dice.near(6.5, 1.5), 8)
    yield oval(rear - 16, 55, dice.near(5.5, 1.5))
    if dice.maybe():
        yield oval(44, 45, 3)
    if dice.maybe(0.7):
        for x, y in ((32, 71), (39, 74), (46, 76)):  # legs
            yield line((x, y), (x - 4, y + 6), (x - 3, y + 11))
