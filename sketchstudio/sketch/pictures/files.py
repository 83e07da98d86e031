"""Opening picture files of every kind, known by their content."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sketchstudio.errors import BadSketchError
from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.pictures.crops import box_of, turns_of

MAX_PIXELS = 120_000_000
MAX_PAGES = 2_000

_KINDS = ["PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF", "AVIF"]
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
_TIFF_MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101
_PDF_PAGE_SIZE = 2100  # pixels along the longer side: 180 dots to the inch on A4
_LEAST_DPI = 150  # programs write 72, 96 or 144 when they know nothing
_pdfium = threading.Lock()  # the library allows one thread at a time

# Pillow warns from a size below our own limit.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass(frozen=True)
class Page:
    """A picture file, with a pixel's millimetres if only the file that held it could tell."""

    picture: bytes
    millimetres: float | None = None

    def __len__(self) -> int:
        return len(self.picture)


def decode(picture: bytes, crop: Crop | None = None, at_least: int | None = None) -> Image.Image:
    """The picture, upright. A JPEG is quicker to decode if it need only be `at_least` so wide."""
    with _explained():
        image = _opened(picture)
        if at_least and crop is None:
            image.draft(None, (at_least, at_least))
        if image.format in _ANIMATED:  # an animation is of the drawing being made
            image.seek(getattr(image, "n_frames", 1) - 1)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    return image if crop is None else _cropped(image, crop)


def dimensions(picture: bytes, crop: Crop | None = None) -> tuple[float, float, float | None]:
    """Width and height in pixels as shown, and a pixel's millimetres if it is a scan that tells."""
    with _explained():
        image = _opened(picture)
        # Pillow would decode a whole PNG to look for tags after its pixels.
        tags = Image.Image.getexif(image)
        is_photograph = ExifTags.Base.ExposureTime in tags.get_ifd(ExifTags.IFD.Exif)
        millimetres = None if is_photograph else _millimetres(*image.info.get("dpi", (0, 0)))
    size = image.size[:: -1 if tags.get(ExifTags.Base.Orientation) in (5, 6, 7, 8) else 1]
    box = box_of(crop)
    width, height = (np.subtract(box[2:], box[:2]) * size)[:: -1 if turns_of(crop) % 2 else 1]
    return width, height, millimetres


def pages(file: bytes) -> Iterator[Page]:
    """A picture file for each page. The first page of anything but a PDF is the file itself."""
    if file[:1024].lstrip().startswith(b"%PDF-"):
        yield from _pdf_pages(file)
        return
    yield Page(file)
    if file.startswith(_TIFF_MAGIC):
        yield from _later_tiff_pages(file)


def eight_bit(image: Image.Image) -> Image.Image:
    """The image in mode L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Scanners fill 10, 12 or 16 bits, so go by the brightest.
        values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0).clip(0)
        values *= 255 / max(values.max(), 1e-6)
        return Image.fromarray(values.round().astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def encode(image: Image.Image) -> bytes:
    """The image as PNG."""
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _millimetres(dpi_across: float, dpi_down: float) -> float | None:
    across, down = float(dpi_across), float(dpi_down)
    return 25.4 / across if round(across) == round(down) >= _LEAST_DPI else None


def _opened(picture: bytes) -> Image.Image:
    kinds = _KINDS
    if picture[4:8] == b"ftyp" and picture[8:11] != b"avi":
        import pillow_heif

        pillow_heif.register_heif_opener()
        kinds = ["HEIF", "AVIF"]
    return _within_limit(Image.open(io.BytesIO(picture), formats=kinds))


def _within_limit(image: Image.Image) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return image


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BadSketchError:
        raise
    except Image.DecompressionBombError as error:
        limit = f"{MAX_PIXELS // 1_000_000} million pixels"
        raise BadSketchError(f"more than the limit of {limit}") from error
    except UnidentifiedImageError as error:
        raise BadSketchError("not a picture") from error
    except Exception as error:  # each decoder fails in its own way
        raise BadSketchError(f"the picture is damaged or cut short: {error}") from error


def _cropped(image: Image.Image, crop: Crop) -> Image.Image:
    """To at least one pixel."""
    size = np.array(image.size)
    near = (size * crop[:2]).round().clip(0, size - 1)
    far = (size * crop[2:4]).round().clip(near + 1, size)
    return image.crop((*near.tolist(), *far.tolist())).rotate(-90 * turns_of(crop), expand=True)


def _check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise BadSketchError(f"more than the limit of {MAX_PAGES:,} pages")


def _later_tiff_pages(file: bytes) -> Iterator[Page]:
    try:
        with _explained():
            image = _opened(file)
    except BadSketchError:  # reported for the first page
        return
    with _explained():
        for index in range(1, MAX_PAGES + 1):
            try:
                image.seek(index)
            except EOFError:
                return
            _check_pages(index + 1)
            if not image.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                picture = encode(eight_bit(ImageOps.exif_transpose(_within_limit(image))))
                yield Page(picture, _millimetres(*image.info.get("dpi", (0, 0))))


def _pdf_pages(file: bytes) -> Iterator[Page]:
    import pypdfium2

    try:
        with _pdfium:
            document = pypdfium2.PdfDocument(file)
            count = len(document)
        try:
            _check_pages(count)
            for index in range(count):
                with _pdfium, closing(document[index]) as page:
                    scale = _PDF_PAGE_SIZE / max(*page.get_size(), 1)
                    with closing(page.render(scale)) as bitmap:
                        image = bitmap.to_pil().convert("RGB")
                yield Page(encode(image), _millimetres(72 * scale, 72 * scale))
        finally:
            with _pdfium:
                document.close()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "needs a password" if is_locked else "is damaged or cut short"
        raise BadSketchError(f"the PDF {cause}") from error
