"""Which encoding some bytes are in, where they do not say."""

import codecs

import chardet

from sketchstudio.errors import StudioError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_EAST_ASIAN = ("cp932", "gb18030", "cp949", "big5hkscs")
WINDOWS = ("cp1252", "cp1251", *_EAST_ASIAN)
"""The code pages that spreadsheets most often save in."""
DOS = ("cp850", "cp866", *_EAST_ASIAN)
"""Their counterparts in the names of a zip."""


def encoding_of(data: bytes, code_pages: tuple[str, ...] = WINDOWS) -> str | None:
    """None if the bytes are not text."""
    found = chardet.detect(
        data,
        include_encodings=_UNICODE + code_pages,
        no_match_encoding=code_pages[0],
        compat_names=False,
    )
    return found["encoding"]


def checked_encoding(name: str) -> str:
    """Python's own name for an encoding that a user has named."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise StudioError(
            f"there is no encoding called {name}; try utf-8, cp1252, cp1250 or mac-roman"
        ) from error
