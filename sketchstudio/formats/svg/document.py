"""From a file's bytes to its tree of elements, mending the markup as a browser would."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement
from xml.parsers.expat import errors

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_SVG_DEPTH, MAX_SVG_ELEMENTS
from sketchstudio.formats.svg.outlines import SHAPES

_NAMESPACE = "{http://www.w3.org/2000/svg}"
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_FAULTS = {
    errors.codes[errors.XML_ERROR_NO_ELEMENTS]: "closing tags were missing",
    errors.codes[errors.XML_ERROR_TAG_MISMATCH]: "tags did not match",
    errors.codes[errors.XML_ERROR_UNBOUND_PREFIX]: "a namespace was not declared",
    errors.codes[errors.XML_ERROR_UNDEFINED_ENTITY]: "an entity was not defined",
    errors.codes[errors.XML_ERROR_DUPLICATE_ATTRIBUTE]: "an attribute was repeated",
    errors.codes[errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]: "text followed the drawing",
}
_CAMEL_CASE = ["viewBox", "preserveAspectRatio", "clipPath", "clipPathUnits", "maskContentUnits"]
_CAMEL_CASE += ["patternContentUnits", "systemLanguage", "requiredExtensions"]
_SPELLINGS = {name.lower(): name for name in _CAMEL_CASE} | {"xlink:href": "href"}


def parse(data: bytes) -> tuple[Element, str | None]:
    """The root, with SVG's own tags bare, and a line on what had to be mended."""
    data = data.lstrip(b" \t\r\n")
    mended = None
    try:
        root = _strictly(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        root = _loosely(data, error)
        fault = _FAULTS.get(getattr(error, "code", 0), "it was not well-formed XML")
        mended = f"mended the markup: {fault}"
    for count, element in enumerate(root.iter()):
        _check_count(count)
        element.tag = element.tag.removeprefix(_NAMESPACE)
    if root.tag != "svg":
        raise BadSketchError("XML, but not SVG")
    return root, mended


def _strictly(data: bytes) -> Element:
    """Expat bounds entities, and loads no outside ones."""
    try:
        return ElementTree.fromstring(data)
    except ValueError:  # it lacks the East Asian encodings
        if declared := _ENCODING.match(data):
            return ElementTree.fromstring(data.decode(declared[1].decode(), "replace"))
        raise


def _loosely(data: bytes, fault: Exception) -> Element:
    if data.rfind(b"<") > data.rfind(b">") >= 0:
        raise BadSketchError("not well-formed SVG: the file is cut short") from fault
    parser = _LooseParser()
    if b"<!ENTITY" not in data:  # HTML knows none, and would lose what they stand for
        try:
            parser.feed(data.decode(errors="replace"))
        except AssertionError as error:  # how it fails on a broken declaration
            raise BadSketchError(f"not well-formed SVG: {fault}") from error
    root = parser.top.find("svg")
    if root is None:
        raise BadSketchError(f"not well-formed SVG: {fault}") from fault
    if len(parser.top.findall("svg")) > 1:
        raise BadSketchError("holds several SVG documents, one after another") from fault
    return root


def _check_count(count: int) -> None:
    if count >= MAX_SVG_ELEMENTS:
        raise BadSketchError(f"more than the limit of {MAX_SVG_ELEMENTS:,} elements")


class _LooseParser(HTMLParser):
    """SVG copied out of a web page was only ever held to HTML's rules."""

    def __init__(self) -> None:
        super().__init__()
        self.top = Element("")
        self._open = [self.top]
        self._count = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._count += 1
        _check_count(self._count)
        if len(self._open) > MAX_SVG_DEPTH:
            raise BadSketchError(f"nested deeper than the limit of {MAX_SVG_DEPTH}")
        attributes = {_spelled(name): value or "" for name, value in reversed(attrs)}
        element = SubElement(self._open[-1], _spelled(tag), attributes)
        if element.tag not in SHAPES and element.tag not in ("use", "image"):  # often left open
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == _spelled(tag):
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        if (sheet := self._open[-1]).tag == "style":
            sheet.text = (sheet.text or "") + data.replace("<![CDATA[", "").replace("]]>", "")


def _spelled(name: str) -> str:
    return _SPELLINGS.get(name, name.removeprefix("svg:"))
