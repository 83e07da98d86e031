"""Where an element lies: its own transform, its viewport, and the page."""

from xml.etree.ElementTree import Element

from sketchstudio.errors import NotFiniteError
from sketchstudio.formats.svg import values
from sketchstudio.formats.svg.style import Style
from sketchstudio.formats.svg.values import Affine, Box, length

_UNSIZED = Box(0, 0, 1000, 1000)  # what percentages are of when the file gives no size
_ORIGINS = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


def own_transform(own: Style, view: Box) -> Affine:
    matrix = values.transform(own.get("transform", ""))
    if not own.get("transform-origin"):
        return matrix
    across, down, *_ = [*own["transform-origin"].split(), "center"]
    if across in ("top", "bottom") or down in ("left", "right"):
        across, down = down, across
    x = length(_ORIGINS.get(across, across), view.width)
    y = length(_ORIGINS.get(down, down), view.height)
    return values.translation(x, y) @ matrix @ values.translation(-x, -y)


def port_of(element: Element, user: Element | None, view: Box) -> Box:
    sized = {**element.attrib, **({} if user is None else user.attrib)}
    return Box(
        length(element.get("x"), view.width),
        length(element.get("y"), view.height),
        length(sized.get("width"), view.width, view.width),
        length(sized.get("height"), view.height, view.height),
    )


def page_of(root: Element) -> tuple[Box | None, Affine, Box]:
    """What shows of the document, the transform to there, and what percentages are of."""
    view = values.view_box(root.get("viewBox"))
    width, height = length(root.get("width"), 0), length(root.get("height"), 0)
    if width <= 0 or height <= 0:
        return view, Affine(), view or _UNSIZED
    port = Box(0, 0, width, height)
    if view is None:
        return port, Affine(), port
    # The page is brought to the drawing's units, so coordinates stay as the file has them.
    fit = values.fitted(view, port, root.get("preserveAspectRatio", ""))
    if not fit.a > 0:
        raise NotFiniteError
    page = Box(-fit.e / fit.a, -fit.f / fit.a, width / fit.a, height / fit.a)
    return page, Affine(d=fit.d / fit.a), view
