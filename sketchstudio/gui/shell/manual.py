"""Help › Manual: the pages of `docs`, read in the window with no network."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.locations import MANUAL

_FIRST = (
    "guide",
    "drawing",
    "opening",
    "compare",
    "scores",
    "models",
    "styles",
    "annotating",
    "team",
)
_PICTURE_WIDTH = 700


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        first = [MANUAL / f"{name}.md" for name in _FIRST]
        self._pages = [*first, *sorted(set(MANUAL.glob("*.md")) - set(first))]
        self.contents, self.page = QListWidget(), QTextBrowser(openLinks=False)
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(190)
        for path in self._pages:
            QListWidgetItem(_title(path), self.contents).setSizeHint(QSize(0, 28))
        self.page.setAccessibleName("Page")
        super().__init__(parent, "Manual", (row(self.contents, (self.page, 1)), 1))
        self.resize(1010, min(820, parent.height()))
        self.contents.currentRowChanged.connect(self._show)
        self.page.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(0)

    def _show(self, place: int) -> None:
        source, document = self._pages[place].read_text("utf-8"), self.page.document()
        self.page.setMarkdown(source)
        for name in re.findall(r"!\[[^]]*]\(([^)]+)\)", source):
            picture = QImage(str(MANUAL / name)).scaledToWidth(
                round(_PICTURE_WIDTH * self.devicePixelRatioF()),
                Qt.TransformationMode.SmoothTransformation,
            )
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        document.setDocumentMargin(14)
        block = document.begin()
        while block.isValid():
            if (form := block.blockFormat()).headingLevel():
                form.setTopMargin(18)
                form.setBottomMargin(8)
                QTextCursor(block).setBlockFormat(form)
            block = block.next()

    def _follow(self, link: QUrl) -> None:
        path = MANUAL / link.path()
        if link.path() and path not in self._pages:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path) if link.isRelative() else link)
            return
        if link.path():
            self.contents.setCurrentRow(self._pages.index(path))
        document, top = self.page.document(), 0.0
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            anchor = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == link.fragment():
                top = document.documentLayout().blockBoundingRect(block).top()
        self.page.verticalScrollBar().setValue(int(top))


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].lstrip("# ")
