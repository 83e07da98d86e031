"""Houses, sailboats, bicycles and snowmen."""

from sketchstudio.starter.dice import Dice
from sketchstudio.starter.shapes import (
    Strokes,
    arc,
    box,
    curve,
    dot,
    join,
    line,
    loop,
    oval,
    pair,
    polar,
    polygon,
    ray,
    scallops,
)


def house_front(dice: Dice) -> Strokes:
    left, eaves, peak = dice.near(18, 4), dice.near(45, 4), dice.near(12, 5)
    yield line((left, eaves), (left, 90), (100 - left, 90), (100 - left, eaves))  # walls
    yield polygon((left - 7, eaves), (50, peak), (107 - left, eaves))  # roof
    if dice.maybe():
        yield from _door(43, 66, 90)
        yield from _window(left + 5, eaves + 9, 13)
        yield from _window(82 - left, eaves + 9, 13)
    else:
        yield from _door(left + 9, 61, 90)
        yield from _window(54, eaves + 12, 17)
    if dice.maybe(0.4):
        yield oval(50, eaves - 12, 5)  # attic window
    if dice.maybe(0.75):
        slope = (eaves - peak) / (57 - left)
        yield line((65, peak + 15 * slope), (65, peak + 2), (74, peak + 2), (74, peak + 24 * slope))
        if dice.maybe(0.6):
            yield curve((69, peak - 1), (72, peak - 6), (78, peak - 6), (82, peak - 11))  # smoke


def house_perspective(dice: Dice) -> Strokes:
    far, rise, peak = dice.near(90, 6), dice.near(9, 3), dice.near(22, 5)
    yield line((8, 52), (8, 88), (46, 90), (46, 53))  # gable wall
    yield line((4, 56), (27, peak), (46, 53))
    yield line((27, peak), (far - 16, peak - rise + 2), (far + 4, 53 - rise), (46, 53))  # roof
    yield line((46, 90), (far, 88 - rise), (far, 54 - rise))  # side wall
    yield from _door(20, 64, 89)
    for x in (52, far - 17) if dice.maybe(0.7) else (62,):
        for stroke in _window(x, 62, 12):
            yield stroke - 1j * (stroke.real - 46) * rise / (far - 46)
    if dice.maybe(0.7):
        yield oval(27, 47, 4)  # attic window
    if dice.maybe(0.7):
        ridge = peak - (rise - 2) * 0.6
        yield line((52, ridge), (52, ridge - 10), (60, ridge - 11), (60, ridge - 1))  # chimney


def _door(left: float, top: float, floor: float) -> Strokes:
    yield line((left, floor), (left, top), (left + 14, top), (left + 14, floor))
    yield dot(left + 10.5, (top + floor) / 2, 0.8)


def _window(left: float, top: float, size: float) -> Strokes:
    yield box(left, top, left + size, top + size)
    yield line((left + size / 2, top), (left + size / 2, top + size))
    yield line((left, top + size / 2), (left + size, top + size / 2))


def sailboat_sloop(dice: Dice) -> Strokes:
    top, rake, keel = dice.near(10, 5), dice.near(14, 4), dice.near(87, 2)
    yield polygon((8, 72), (8 + rake, keel), (92 - rake, keel), (92, 72))  # hull
    yield line((48, 72), (48, top - 8))  # mast
    yield polygon((52, top + 3), (dice.near(84, 4), 66), (52, 66))  # mainsail
    yield polygon((44, dice.near(top + 12, 5)), (dice.near(17, 4), 66), (44, 66))  # jib
    if dice.maybe(0.7):
        yield line((48, top - 8), (61, top - 5), (48, top - 1))  # pennant
    if dice.maybe():
        for x in (34, 50, 66):  # portholes
            yield oval(x, (72 + keel) / 2, 2.6)
    if dice.maybe(0.7):
        yield scallops((2, keel + 3), (98, keel + 3), dice.count(5, 8), -4)  # waves


def sailboat_dinghy(dice: Dice) -> Strokes:
    mast, top, belly = dice.near(36, 4), dice.near(8, 5), dice.near(68, 4)
    deck = curve((92, 68), (50, 73), (10, 68))
    yield join(curve((10, 68), (22, 85), (50, 89), (78, 85), (92, 68)), deck)  # hull
    yield line((mast, 72), (mast, top - 6))
    yield join(  # sail
        curve((mast, top), (belly - 8, top + 14), (belly + 6, 44), (belly + 10, 64)),
        curve((belly + 10, 64), (56, 61), (mast, 64)),
    )
    if dice.maybe(0.6):
        yield curve((mast, 40), (54, 37), (belly + 4, 39))  # stripe
        yield curve((mast, 48), (55, 45), (belly + 7, 47))
    yield line((mast, top - 6), (mast - 13, top - 2), (mast, top + 2))  # pennant
    yield scallops((0, 91), (100, 91), dice.count(5, 7), -4)  # waves
    if dice.maybe():
        yield scallops((78, 16), (94, 13), 2, 3)  # gull


def bicycle_diamond(dice: Dice) -> Strokes:
    radius, top = dice.near(19, 1.5), dice.near(39, 3)
    yield from pair(oval(20, 68, radius))
    yield polygon((20, 68), (38, top), (47, 68))  # rear triangle
    yield line((38, top), (71, top), (47, 68))
    yield line((80, 68), (71, top), (69, top - 9))  # fork
    if dice.maybe():  # dropped or straight handlebar
        yield curve((69, top - 9), (78, top - 10), (82, top - 5), (77, top - 1))
    else:
        yield curve((60, top - 13), (65, top - 10), (72, top - 9), (78, top - 13))
    yield from _saddle_and_pedals(38, top, dice)
    if dice.maybe(0.6):
        yield from _spokes(radius, dice)


def bicycle_city(dice: Dice) -> Strokes:
    radius, bar = dice.near(18, 1.5), dice.near(22, 4)
    yield from pair(oval(20, 68, radius))
    yield from pair(oval(20, 68, radius - 3.5))  # tyres
    yield line((38, 44), (20, 68), (47, 68), (38, 44))
    yield curve((47, 68), (59, 62), (72, 44))  # step-through frame
    yield curve((43, 57), (56, 54), (70, 38))
    yield curve((80, 68), (72, 44), (68, bar + 3), (63, bar), (55, bar + 1))  # fork and handlebar
    yield from _saddle_and_pedals(38, 44, dice)
    if dice.maybe(0.7):
        yield polygon((71, 30), (89, 30), (86, 43), (74, 43))  # basket
        yield line((73, 36), (87, 36))
    if dice.maybe():
        yield line((33, 45), (10, 45), (20, 68))  # rack


def _saddle_and_pedals(x: float, y: float, dice: Dice) -> Strokes:
    yield line((x, y), (x - 2, y - 6))
    yield loop((x - 9, y - 11), (x - 1, y - 10), (x + 7, y - 9), (x - 1, y - 6.5), (x - 8, y - 6.5))
    yield oval(47, 68, 4)
    across, down = polar(47, 68, 10, dice.near(70, 25))
    yield line((47, 68), (across, down), (across + 5, down))


def _spokes(radius: float, dice: Dice) -> Strokes:
    for x in (20, 80):
        for angle in (30, 90, 150):
            yield ray(x, 68, -radius, radius, dice.near(angle, 10))


def snowman_top_hat(dice: Dice) -> Strokes:
    base, crown = dice.near(23, 3), dice.near(-4, 3)
    yield arc(50, 23, 12, 11, -130, -410)  # head, under the hat
    yield arc(50, 47, 17, 15, -115, -425)
    yield arc(50, 78, base, 20, -118, -422)
    yield line((34, 14), (66, 14))  # hat
    yield line((41, 14), (40, crown), (60, crown), (59, 14))
    if dice.maybe():
        yield line((41, 9), (59, 9))
    yield from _snow_face(22, 1)
    yield from _twig_arms(34, 44, dice)
    for y in (41, 48, 55) if dice.maybe() else (43, 52, 69, 78, 87):  # buttons
        yield dot(50, y)


def snowman_scarf(dice: Dice) -> Strokes:
    girth, tip = dice.near(29, 3), dice.near(50, 9)
    yield arc(50, 30, 18, 17, -145, -395)  # head, under the hat
    yield arc(50, 73, girth, 25, -120, -420)
    yield box(34, 15, 66, 20)  # woolly hat
    yield curve((36, 15), (41, 5), (tip, 0), (59, 5), (64, 15))
    yield oval(tip, -4, 3.6)
    yield curve((38, 43), (35, 50), (50, 54), (65, 50), (62, 43))  # scarf
    yield line((57, 54), (59, 70), (67, 68), (64, 51))
    yield from _snow_face(30, 1.4)
    yield from _twig_arms(55 - girth, 60, dice)
    for y in (63, 73, 83)[: dice.count(2, 3)]:  # buttons
        yield oval(49, y, 2)
    if dice.maybe():
        yield curve((10, 99), (30, 97), (60, 99), (90, 97))  # snow


def _snow_face(y: float, size: float) -> Strokes:
    yield from pair(dot(50 - 4.5 * size, y - 2.5 * size, 0.9 * size))
    yield line((0, 0.5), (10, 2.5), (0, 3.5)) * size + complex(50, y)  # carrot
    yield arc(50, y + 3 * size, 6 * size, 5 * size, 150, 50)


def _twig_arms(x: float, y: float, dice: Dice) -> Strokes:
    for shoulder, angle in (((x, y), dice.near(205, 22)), ((100 - x, y), dice.near(-25, 22))):
        wrist = polar(*shoulder, 16, angle)
        yield ray(*shoulder, 0, 23, angle)
        yield line(polar(*wrist, 7, angle - 45), wrist, polar(*wrist, 7, angle + 45))
