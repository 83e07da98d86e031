"""Which encoding some bytes are in, where they do not say."""

import codecs

import chardet

from sketchstudio.errors import StudioError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
DOS = ("cp850", "cp866", "cp932", "gb18030", "cp949", "big5hkscs")
"""The code pages of the names in a zip."""


def encoding_of(data: bytes, code_pages: tuple[str, ...] | None = None) -> str | None:
    """None if the bytes are not text. Without `code_pages`, any that is in use today."""
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.ALL if code_pages else chardet.EncodingEra.MODERN_WEB,
        include_encodings=code_pages and _UNICODE + code_pages,
        no_match_encoding=code_pages[0] if code_pages else "cp1252",
        compat_names=False,
    )
    return found["encoding"]


def is_utf8(sample: bytes) -> bool:
    """The sample may end in the middle of a character."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeError:
        return False
    return True


def checked_encoding(name: str) -> str:
    """Python's own name for an encoding that a user has named."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise StudioError(
            f"there is no encoding called {name}; try utf-8, cp1252, cp1250 or mac-roman"
        ) from error
