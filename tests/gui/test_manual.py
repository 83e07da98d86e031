from PySide6.QtCore import QPoint

from sketchstudio.gui.shell.manual import Manual


def test_help_opens_the_manual_whose_links_lead_to_their_headings(user):
    user.window.commands["manual"].trigger()
    manual = user.window.findChild(Manual)
    page = manual.page
    page.setFixedHeight(200)  # so that even a short page has to scroll
    assert page.toPlainText().startswith("The window")
    assert page.find("apply a table")
    link = page.textCursor()
    link.setPosition(link.selectionStart() + 3)
    user.click(page, page.cursorRect(link).center())
    assert manual.contents.currentItem().text() == "Opening a study"
    top, bottom = (page.cursorForPosition(QPoint(0, y)).position() for y in (0, page.height()))
    assert 0 < top <= page.toPlainText().index("Add what you know from a table") < bottom
    manual.close()
