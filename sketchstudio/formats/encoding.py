"""Which encoding some bytes are in, where they do not say."""

import re

import chardet

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_EAST_ASIAN = ["cp932", "gb18030", "cp949", "big5hkscs"]
_WHOLE_WORD_BEYOND_ASCII = re.compile(
    rb"[\x80-\xff]{4}|(?<![A-Za-z\x80-\xff])[\x80-\xff]{2,3}(?![A-Za-z])"
)


def encoding_of(data: bytes, western: str, cyrillic: str) -> str | None:
    """Unicode, or a Windows code page. None if the bytes are not text."""
    # A label or two is too little for statistics to tell "café" from Cyrillic.
    legacy = [cyrillic, *_EAST_ASIAN] if _WHOLE_WORD_BEYOND_ASCII.search(data) else [western]
    candidates = [*_UNICODE, *legacy]
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, no_match_encoding=legacy[0]
    )
    return found["encoding"]
