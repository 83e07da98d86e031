"""Pictures with planted secrets, and where to look for them."""

import base64
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from sketchstudio import (
    Sketch,
)
from sketchstudio.starter import draw

BOX = (0, 0.25, 1, 1)
SECRET = re.compile(rb"secret[\w-]*", re.IGNORECASE)


def page(seed, *, signed=False, mode="RGB"):
    """A drawing, and above it a red block that stands for the child's name."""
    image = Image.new(mode, (200, 240), "white")
    pen, sketch = ImageDraw.Draw(image), draw("house", "front", seed)
    low, size = sketch.points.min(axis=0), np.ptp(sketch.points, axis=0).max()
    for stroke in sketch.strokes:
        pen.line(((stroke - low) * 140 / size + (30, 80)).ravel().tolist(), "black", 3)
    if signed:
        pen.rectangle((20, 10, 120, 40), "red")
    return image


def saved(image, kind):
    image.save(file := io.BytesIO(), kind)
    return Sketch(picture=file.getvalue())


def save_pictures(folder):
    exif, turned, text = Image.Exif(), Image.Exif(), PngImagePlugin.PngInfo()
    for each in (exif, turned):
        each[315] = "secret-artist"
        each.get_ifd(0x8825)[18] = "secret-position"
    turned[274] = 6
    text.add_text("Author", "secret-author")
    text.add_itxt("Comment", "secret-zipped", zip=True)
    folder.mkdir(parents=True)
    page(1, signed=True).save(folder / "cropped.jpg", exif=exif)
    page(2, signed=True).save(folder / "cropped.png", pnginfo=text)
    page(3).save(folder / "a.png", pnginfo=text, exif=exif, icc_profile=b"secret-profile")
    page(4).save(
        folder / "b.jpg", exif=exif, comment="secret-note", xmp=b"secret-xmp", progressive=1
    )
    page(5).rotate(90, expand=True).save(folder / "turned.jpg", exif=turned)
    page(6).save(folder / "c.webp", exif=exif)
    page(7).save(folder / "d.tif", description="secret-description")
    page(8, signed=True).save(folder / "e.png", save_all=True, append_images=[page(8)])
    rubbed_out = page(9, signed=True, mode="RGBA")
    ImageDraw.Draw(rubbed_out).rectangle((0, 0, 200, 50), (255, 255, 255, 0))
    ImageDraw.Draw(rubbed_out).rectangle((20, 10, 120, 40), (255, 0, 0, 0))
    rubbed_out.save(folder / "clear.png")
    for name in ("a.png", "b.jpg"):
        with (folder / name).open("ab") as file:
            file.write(b"secret-trailer")


def contents(path):
    """A file's or folder's bytes, and those of all that is packed inside."""
    if path.is_dir():
        return [data for each in path.iterdir() for data in contents(each)]
    found = [path.name.encode(), path.read_bytes()]
    if zipfile.is_zipfile(path) and path.suffix != ".sketches":
        with zipfile.ZipFile(path) as archive:
            found += map(archive.read, archive.namelist())
    elif path.suffix == ".ndjson":
        lines = map(json.loads, found[1].splitlines())
        found += [base64.b64decode(line["picture"]) for line in lines if "picture" in line]
    elif path.suffix == ".sketches":
        with closing(sqlite3.connect(path)) as db:
            rows = db.execute("SELECT data FROM drawing")
            found += filter(None, (Sketch.from_bytes(data).picture for (data,) in rows))
    return found
