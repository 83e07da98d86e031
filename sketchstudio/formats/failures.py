"""The ways in which reading a file fails, and each one's cause in a user's words."""

import gzip
import lzma
import zlib
from zipfile import BadZipFile

from sketchstudio.errors import StudioError

FILE_FAILURES = (
    *(StudioError, OSError, EOFError, NotImplementedError, ValueError),
    *(BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError),
)


def reason_for(error: Exception) -> str:
    if isinstance(error, StudioError):
        return str(error)
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"damaged or wrongly named: {error}"
