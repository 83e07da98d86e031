"""The cascade of attributes, style sheets and `style`, and the paint that comes of it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import tinycss2

from sketchstudio.formats.svg.values import length

Style = Mapping[str, str]

INHERITED = frozenset(
    {"fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width"}
    | {"color", "visibility"}
)
_PROPERTIES = INHERITED | {"display", "opacity", "overflow", "clip-path", "transform"}
_PROPERTIES |= {"transform-origin", "stop-color", "background", "background-color"}
_PROPERTIES |= {"mask", "mask-type", "mix-blend-mode"}
_INDIRECT = re.compile(r"(var|light-dark)\(", re.IGNORECASE)
_UNDEFINED = "undefined"  # by the web page that the drawing was taken from
_LONGEST_VALUE = 1000  # variables that repeat each other could grow without end
_REFERENCE = re.compile(r"""url\(\s*["']?#([^"')\s]+)["']?\s*\)""")


class Cascade:
    """The properties that a document sets on each of its elements."""

    def __init__(self, root: Element) -> None:
        sheets = ["".join(sheet.itertext()) for sheet in root.iter("style")]
        self._from_sheets = _matched(root, sheets) if any(sheets) else {}

    def own(self, element: Element, outer: Style) -> dict[str, str]:
        """Variables are among them, and those of `outer` are filled in."""
        style = {name: value for name, value in element.items() if name in _PROPERTIES}
        inline = element.get("style")
        if inline or self._from_sheets:
            declared = [*self._from_sheets.get(element, ()), *_inline(inline or "")]
            style |= {name: value for _, name, value in sorted(declared, key=lambda d: d[0])}
        own = {name: value.strip() for name, value in style.items() if value != "inherit"}
        if indirect := [name for name, value in own.items() if _INDIRECT.search(value)]:
            variables = {**outer, **own}
            for name in sorted(indirect, key=lambda name: not name.startswith("--")):
                tokens = tinycss2.parse_component_value_list(own[name])
                own[name] = variables[name] = _substituted(tokens, variables)
        return own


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
        (each.important, name, tinycss2.serialize(each.value).strip())
        for each in tinycss2.parse_blocks_contents(_without_comments(content))
        if each.type == "declaration"
        if (name := each.name).startswith("--") or (name := each.lower_name) in _PROPERTIES
    ]


def _without_comments(content: str | Iterable[Any]) -> Iterable[Any]:
    if isinstance(content, str):
        return list(tinycss2.parse_component_value_list(content, skip_comments=True))
    return content


def _substituted(tokens: Iterable[Any], variables: Style) -> str:
    """With each `var()` and `light-dark()` replaced by what it stands for on a light screen."""
    parts = []
    for token in tokens:
        if token.type != "function":
            parts.append(token.serialize())
            continue
        inside = token.arguments
        comma = next((i for i, each in enumerate(inside) if each == ","), len(inside))
        first = _substituted(inside[:comma], variables)
        if token.lower_name == "light-dark":
            parts.append(first)
        elif token.lower_name == "var":
            fallback = _substituted(inside[comma + 1 :], variables)
            parts.append(variables.get(first) or fallback or _UNDEFINED)
        else:
            rest = _substituted(inside[comma:], variables)
            parts.append(f"{token.name}({first}{rest})")
    return "".join(parts).strip()[:_LONGEST_VALUE]


def share(text: str | None) -> float:
    """An opacity, from 0 to 1."""
    return min(max(length(text, 1, default=1), 0), 1)


def reference(text: str) -> str | None:
    """The id in `url(#id)`. A reference to another file is none."""
    match = _REFERENCE.match(text)
    return match[1] if match else None
