from PIL import Image, ImageDraw

from sketchstudio.formats import ReadOptions, read_sources
from sketchstudio.tasks.browsing import thumbnail
from sketchstudio.tasks.importing import preview_import

CREAM = (250, 240, 220)


def save_crayon_drawing(path):
    page = Image.new("RGB", (300, 120), CREAM)
    ImageDraw.Draw(page).ellipse((40, 20, 260, 100), outline="red", width=5)
    page.save(path)
    return path


def test_a_wide_drawings_paper_fills_its_thumbnail(tmp_path):
    (entry,) = read_sources([save_crayon_drawing(tmp_path / "wide.png")])
    shown = thumbnail(entry.sketch, 64)
    assert shown.shape == (64, 64, 4)
    assert shown[0, 0].tolist() == [*CREAM, 255]


def test_roles_are_asked_of_a_table_without_drawings_only_if_there_are_no_others(tmp_path):
    (tmp_path / "quality.csv").write_text("name,quality\np1_1.png,0.8\n", encoding="utf-8")
    assert preview_import([tmp_path], ReadOptions(), 32).table.name.endswith("quality.csv")
    save_crayon_drawing(tmp_path / "p1_1.png")
    shown = preview_import([tmp_path], ReadOptions(), 32)
    assert (len(shown.entries), shown.table) == (1, None)
