"""The cascade of attributes, style sheets and `style`, and the paint that comes of it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import tinycss2
from tinycss2.color4 import parse_color

from sketchstudio.formats.svg.values import length

Style = Mapping[str, str]

INHERITED = frozenset(
    {"fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width"}
    | {"color", "visibility"}
)
_PROPERTIES = INHERITED | {"display", "opacity", "overflow", "clip-path", "transform"}
_PROPERTIES |= {"transform-origin", "stop-color", "background", "background-color"}
_REFERENCE = re.compile(r"""url\(\s*["']?#([^"')\s]+)["']?\s*\)""")


class Colour(NamedTuple):
    """Each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1

    def contrast(self, ground: "Colour") -> float:
        """How much painting this on `ground` changes it, from 0 to 1."""
        return self.alpha * max(abs(a - b) for a, b in zip(self[:3], ground[:3], strict=True))

    def over(self, ground: "Colour") -> "Colour":
        return Colour(*(b + (a - b) * self.alpha for a, b in zip(self[:3], ground, strict=False)))


BLACK = Colour(0, 0, 0)
WHITE = Colour(1, 1, 1)


class Cascade:
    """The properties that a document sets on each of its elements."""

    def __init__(self, root: Element) -> None:
        sheets = ["".join(sheet.itertext()) for sheet in root.iter("style")]
        self._from_sheets = _matched(root, sheets) if any(sheets) else {}

    def own(self, element: Element) -> dict[str, str]:
        style = {name: value for name, value in element.items() if name in _PROPERTIES}
        inline = element.get("style")
        if inline or self._from_sheets:
            declared = [*self._from_sheets.get(element, ()), *_inline(inline or "")]
            style |= {name: value for _, name, value in sorted(declared, key=lambda d: d[0])}
        return {name: value.strip() for name, value in style.items() if value != "inherit"}


_Declaration = tuple[bool, str, str]  # important, name, value


def _matched(root: Element, sheets: list[str]) -> dict[Element, list[_Declaration]]:
    """Each element's declarations, least specific first. `@import` is never followed."""
    import cssselect2

    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type != "qualified-rule":
                continue
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except (cssselect2.SelectorError, AttributeError):  # the latter if it ends early
                continue
            for selector in selectors:
                if selector.pseudo_element is None:
                    matcher.add_selector(selector, _declarations(rule.content))
    return {
        wrapper.etree_element: [each for *_, rule in matcher.match(wrapper) for each in rule]
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    }


@lru_cache(maxsize=256)
def _inline(text: str) -> list[_Declaration]:
    return _declarations(text)


def _declarations(content: str | Iterable[Any]) -> list[_Declaration]:
    return [
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip())
        for each in tinycss2.parse_blocks_contents(_without_comments(content))
        if each.type == "declaration" and each.lower_name in _PROPERTIES
    ]


def _without_comments(content: str | Iterable[Any]) -> Iterable[Any]:
    if isinstance(content, str):
        return list(tinycss2.parse_component_value_list(content, skip_comments=True))
    return content


@lru_cache(maxsize=256)
def colour(text: str) -> Colour | None:
    """The first colour in a value such as `black none repeat`."""
    for token in tinycss2.parse_component_value_list(text):
        parsed = parse_color(token)
        if parsed is None or isinstance(parsed, str):
            continue
        if parsed.space in ("srgb", "hsl", "hwb"):
            red, green, blue = (value or 0 for value in parsed.to("srgb").coordinates)
            return Colour(red, green, blue, parsed.alpha)
        # Of the wide-gamut spaces, lightness is enough to tell ink from paper.
        lightness = (parsed.coordinates[0] or 0) / (100 if parsed.space in ("lab", "lch") else 1)
        return Colour(lightness, lightness, lightness, parsed.alpha)
    return None


def share(text: str | None) -> float:
    """An opacity, from 0 to 1."""
    return min(max(length(text, 1, default=1), 0), 1)


def reference(text: str) -> str | None:
    """The id in `url(#id)`. A reference to another file is none."""
    match = _REFERENCE.match(text)
    return match[1] if match else None
