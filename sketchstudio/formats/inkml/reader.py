"""An InkML file's traces as strokes, with its annotations and named groups."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, tidy, whole_xml_file
from sketchstudio.formats.inkml.contexts import MILLIMETRES, Context, Document, number
from sketchstudio.formats.inkml.traces import read_trace
from sketchstudio.formats.limits import MAX_SVG_BYTES, MAX_SVG_DEPTH, MAX_SVG_ELEMENTS, check_points
from sketchstudio.formats.notices import Noted
from sketchstudio.sketch import Entry, Medium, Parts, Sketch
from sketchstudio.sketch.geometry import travelled
from sketchstudio.sketch.medium import Box
from sketchstudio.sketch.parts import CUT_DECIMALS, Piece, assigned

_LABELS = ("label", "truth", "category", "class")
_INK = ("trace", "traceGroup", "traceView")


class _Span(NamedTuple):
    """Some of a trace's points, as a slice."""

    trace: Element
    start: int
    stop: int


@np.errstate(all="ignore")  # what overflows is refused as not finite
def _parse(data: bytes, origin: Origin, row: int) -> Entry | Noted:
    document = Document(_document(data))
    notes: list[str] = []
    ink = _Ink(document)
    sketch = ink.sketch(notes)
    fields = _annotations(document.root)
    label = next((fields[key] for key in _LABELS if key in fields), origin.folder)
    fields.pop("label", None)
    mappings = document.root.iter("mapping")
    if any(each.get("type", "identity") not in ("identity", "affine") for each in mappings):
        notes.append("of its mappings to a canvas, only affine ones are applied")
    entry = Entry(origin.name, sketch, label, parts=ink.parts(notes), fields=fields)
    return Noted(entry, notes) if notes else entry


class _Ink:
    """The points of all traces in a row, and those of them that make each stroke."""

    def __init__(self, document: Document) -> None:
        self._document, self._visits = document, 0
        spans = list(self._spans(document.root))
        if not spans:
            raise BadSketchError("nothing is drawn")
        elements = list(dict.fromkeys(span.trace for span in spans))
        check_points(sum((trace.text or "").count(",") + 1 for trace in elements))
        self._context = document.contexts[elements[0]]
        self._unit = self._context.unit("X", MILLIMETRES)
        self._traces = [read_trace(trace, document, self._unit) for trace in elements]
        ends = np.cumsum([0, *(len(trace.points) for trace in self._traces)])
        self._places = dict(zip(elements, pairwise(ends.tolist()), strict=True))
        self._points = np.concatenate([trace.points for trace in self._traces])
        self._owners = np.repeat(np.arange(len(elements)), np.diff(ends))

        is_shown = np.zeros(ends[-1], bool)
        for span in spans:
            is_shown[self._indices(span)] = True
        is_shown &= np.concatenate([trace.is_down for trace in self._traces])
        self._strokes: list[Ints] = []
        unfinished: dict[Element | None, int] = {}  # the stroke that each trace leaves open
        for trace, (start, stop) in self._places.items():
            shown = start + np.flatnonzero(is_shown[start:stop])
            goes_on = trace.get("continuation") in ("middle", "end")
            prior = unfinished.pop(document.target(trace, "priorRef"), None) if goes_on else None
            for run in filter(len, np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1)):
                if prior is None or run[0] != start:
                    prior = len(self._strokes)
                    self._strokes.append(run[:0])
                self._strokes[prior] = np.append(self._strokes[prior], run)
                if run[-1] == stop - 1:
                    unfinished[trace] = prior

    def sketch(self, notes: list[str]) -> Sketch:
        times = np.concatenate([trace.times for trace in self._traces])
        clocks = [times[stroke] for stroke in self._strokes]
        is_timed = bool(clocks) and all(np.isfinite(clock).all() for clock in clocks)
        if (
            is_timed
            and len(clocks) > 1
            and len({clock[0] for clock in clocks}) == 1
            and max(map(np.ptp, clocks)) > 0
        ):
            is_timed = False
            notes.append("its times are left out, as each trace has a clock of its own")
        first = min((clock[0] for clock in clocks), default=0)
        sketch = Sketch.from_strokes(
            [self._points[stroke] for stroke in self._strokes],
            [clock - first for clock in clocks] if is_timed else None,
        )
        traces = [self._traces[self._owners[stroke[0]]] for stroke in self._strokes]
        timings = {trace.timing for trace in traces if is_timed} - {"points"}
        is_to_scale = self._unit[1] and self._context.affine is None
        length = self._unit[0] if is_to_scale and 0 < self._unit[0] < 1e30 else None
        medium = Medium(
            tuple(trace.pen for trace in traces),
            page=_page(self._context, length),
            millimetres=length,
            timing=min(timings, default="points"),
        )
        return replace(sketch, medium=medium.checked(len(traces)))

    def parts(self, notes: list[str]) -> Parts:
        """Each named group with traces of its own. Groups of one name make one part."""
        stroke_of = np.full(len(self._points), -1)
        for number_, stroke in enumerate(self._strokes):
            stroke_of[stroke] = number_
        whole: dict[str, set[int]] = {}
        cut: dict[Piece, str] = {}
        for group in self._document.root.iter("traceGroup"):
            said = _annotations(group)
            name = next((said[key] for key in [*_LABELS, *said] if key in said), "")
            for child in [each for each in group if name and each.tag in ("trace", "traceView")]:
                wanted = child.get("traceDataRef", "").lstrip("#")
                if wanted and wanted not in self._document.by_id:
                    notes.append(f"the part {name} names a trace that is not there: {wanted}")
                for span in (each for each in self._spans(child) if each.trace in self._places):
                    indices = self._indices(span)
                    for stroke in set(stroke_of[indices].tolist()) - {-1}:
                        piece = self._piece(stroke, indices)
                        if piece.is_whole:
                            whole.setdefault(name, set()).add(stroke)
                        elif piece.start < piece.end:
                            cut[piece] = name
        parts = {name: tuple(sorted(strokes)) for name, strokes in whole.items()}
        return assigned(parts, cut) if cut else parts

    def _piece(self, stroke: int, indices: Ints) -> Piece:
        among = np.flatnonzero(np.isin(self._strokes[stroke], indices))
        along = travelled(self._points[self._strokes[stroke]])
        shares = (along[among[[0, -1]]] / along[-1]).round(CUT_DECIMALS).tolist()
        return Piece(stroke, *shares) if along[-1] else Piece(stroke)

    def _indices(self, span: _Span) -> Ints:
        return np.arange(*self._places[span.trace])[span.start : span.stop]

    def _spans(
        self,
        element: Element,
        first: tuple[int, ...] = (),
        last: tuple[int, ...] = (),
        depth: int = 0,
    ) -> Iterator[_Span]:
        """`first` and `last` count from 1, a number for each level down to a trace's points."""
        self._visits += 1
        if depth > MAX_SVG_DEPTH or self._visits > 5 * MAX_SVG_ELEMENTS:
            raise BadSketchError("its groups and views are nested too deeply")
        start, stop = first[0] - 1 if first else 0, last[0] if last else MAX_SVG_BYTES
        if element.tag == "trace":
            if (element.text or "").strip(" \t\r\n,") and element in self._document.contexts:
                yield _Span(element, start, stop)
        elif (viewed := self._document.target(element, "traceDataRef")) is not None:
            spans = list(
                self._spans(viewed, _path(element, "from"), _path(element, "to"), depth + 1)
            )
            if len(spans) == 1:  # a view of a view narrows it further
                trace, left, right = spans[0]
                spans = [_Span(trace, left + start, min(right, left + stop))]
            yield from spans
        else:
            children = (child for child in element if child.tag in _INK)
            for place, child in islice(enumerate(children), start, stop):
                ends = first[1:] if place == start else (), last[1:] if place == stop - 1 else ()
                yield from self._spans(child, *ends, depth + 1)


def _path(view: Element, attribute: str) -> tuple[int, ...]:
    steps = view.attrib[attribute].strip().split(":") if view.get(attribute) else []
    if not all(step.isdecimal() and len(step) < 10 and int(step) for step in steps):
        raise BadSketchError(f'a view\'s "{attribute}" does not count from 1')
    return tuple(map(int, steps))


def _page(context: Context, millimetres: float | None) -> Box | None:
    area = None if context.ink_source is None else context.ink_source.find("activeArea")
    is_reversed = any(each.get("orientation") == "-ve" for each in context.channels.values())
    if area is None or not millimetres or is_reversed or area.get("units") not in MILLIMETRES:
        return None
    scale = MILLIMETRES[area.attrib["units"]] / millimetres
    width, height = (number(area, side) * scale for side in ("width", "height"))
    return Box(0, 0, width, height) if width > 0 and height > 0 else None


def _document(data: bytes) -> Element:
    """The tree with bare tags. Expat bounds entities, and loads no outside ones."""
    try:
        root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadSketchError(f"not well-formed InkML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != "ink":
        raise BadSketchError("XML, but not InkML")
    return root


def _annotations(element: Element) -> dict[str, str]:
    """By type. Several of one type are joined."""
    found: dict[str, list[str]] = {}
    for annotation in element.findall("annotation"):
        if text := tidy((annotation.text or "").strip()):
            kind = tidy(annotation.get("type", "").strip()) or "annotation"
            found.setdefault(kind, []).append(text)
    return {key: "; ".join(texts) for key, texts in found.items()}


def _category(data: bytes, origin: Origin) -> str | None:
    raise LookupError("it is among the annotations")


FORMAT = Format(whole_xml_file, _parse, _category, cost=4000, max_bytes=MAX_SVG_BYTES)
