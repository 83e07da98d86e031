"""Names for a drawing whose own name another has, such as `cat.svg~3fa9c1`."""

import re

_VERSION = re.compile(r"(~[0-9a-f]{6})+$")


def versioned_name(name: str, digest: bytes) -> str:
    """It follows the content, so an import finds it again."""
    return f"{name}~{digest.hex()[:6]}"


def unversioned_name(name: str) -> str:
    return _VERSION.sub("", name)
