"""Help › Manual: the pages of `docs`, read in the window with no network."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.locations import MANUAL

_FIRST = ("guide", "drawing", "opening", "compare", "models", "styles", "annotating", "team")
_PICTURE_WIDTH = 700


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        pages = {path.stem: path for path in sorted(MANUAL.glob("*.md"))}
        self._pages = [pages[name] for name in dict.fromkeys([*_FIRST, *pages]) if name in pages]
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
        for heading in _headings(document):
            form = heading.blockFormat()
            form.setTopMargin(18)
            form.setBottomMargin(8)
            QTextCursor(heading).setBlockFormat(form)

    def _follow(self, link: QUrl) -> None:
        path = MANUAL / link.path()
        if link.path() and path not in self._pages:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path) if link.isRelative() else link)
            return
        if link.path():
            self.contents.setCurrentRow(self._pages.index(path))
        document, top = self.page.document(), 0.0
        for heading in _headings(document):
            if re.sub(r"[^\w -]", "", heading.text().lower()).replace(" ", "-") == link.fragment():
                top = document.documentLayout().blockBoundingRect(heading).top()
        self.page.verticalScrollBar().setValue(int(top))


def _headings(document: QTextDocument) -> list[QTextBlock]:
    blocks = map(document.findBlockByNumber, range(document.blockCount()))
    return [block for block in blocks if block.blockFormat().headingLevel()]


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].lstrip("# ")
