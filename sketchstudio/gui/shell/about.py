"""Credits, and what the application keeps on the disk."""

from PySide6.QtWidgets import QWidget

from sketchstudio import __version__
from sketchstudio.gui.widgets.controls import button, form, selectable, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.locations import cache_folder, cache_size, clear_cache, data_folder
from sketchstudio.session import Session

_CREDITS = """\
Follows “Contours and Kernels: The Art of Sketching” by Dan Guo, Paula Kusumaputri and \
Amani Peddada.

The shipped models learned from:
• TU-Berlin: Mathias Eitz, James Hays and Marc Alexa, “How Do Humans Sketch Objects?”, SIGGRAPH \
2012, drawn and labelled by the study's participants (CC BY 4.0).
• Quick, Draw!: Google and the game's players (CC BY 4.0).
• Ross Wightman's ConvNeXt-Pico weights (Apache 2.0), which learned from ImageNet, a data set for \
non-commercial research only.
• Distorted letters of DejaVu Sans (Bitstream Vera licence), as what is not a drawing.

Built with Qt through PySide6 (LGPL 3.0) and Material Design Icons (Apache 2.0). HEIC files are \
read by libheif and libde265 (LGPL 3.0), which come with x265 (GPL). NOTICE has the terms."""


def show_about(window: QWidget) -> None:
    logo = text()
    logo.setPixmap(window.windowIcon().pixmap(56))
    name = column(
        text("Sketch Studio", "title"),
        text(f"Version {__version__} · MIT licence", "muted"),
        spacing=0,
    )
    heading = row(logo, (name, 1), spacing=12)
    Dialog(window, "About Sketch Studio", heading, _CREDITS, width=512).present()


def show_storage(window: QWidget, session: Session) -> None:
    slot, collection = session.job_slot(), session.collection
    places = {
        "This collection": collection.path if collection else "",
        "Models and settings": data_folder(),
        "Cache": cache_folder(),
    }
    rows = form({title: selectable(text(str(path))) for title, path in places.items()})
    size = text("Measuring the cache…", "heading")

    def measure(*, clear: bool) -> None:
        def work(_: object) -> int:
            if clear:
                clear_cache()
            return cache_size()

        slot.compute(work, lambda n: size.setText(f"The cache holds {n / 1e6:,.1f} MB."))

    about = text("It keeps features and downloads. Clearing it loses nothing but time.", "muted")
    dialog = Dialog(window, "Storage and cache", rows, size, about)
    dialog.add_button(button("Clear the cache", lambda: measure(clear=True)))
    dialog.finished.connect(lambda: slot.cancel())
    measure(clear=False)
    dialog.present()
