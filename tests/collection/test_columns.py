"""Whole columns hold exactly what single rows do."""

from dataclasses import replace

import pytest

from sketchstudio import Collection


def test_columns_keep_their_order_their_text_and_every_digit(entries, tmp_path):
    texts, sizes = ['a "b" \\ \n\t', "[1]", "猫 🐈", None], [0.1 + 0.2, 1e-300, 12, None]
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        collection.add(
            replace(entry, fields={"said": said, "size": size}, tags=("x, y",) if size else ())
            for entry, said, size in zip(entries, texts, sizes, strict=False)
        )
        order = [3, 0, 2, 0, 1]
        ids = collection.ids()[order]
        columns = collection.columns(list(collection.fields()), ids)
        assert columns["said"] == [texts[i] for i in order]
        assert columns["size"] == [sizes[i] for i in order]
        assert columns["tags"][:2] == [None, collection.entry(ids[1]).tags]
        for name, column in columns.items():
            assert column == [collection.values(name, [each])[0] for each in ids]
        for name in ("name", "width", "width_mm"):
            with pytest.raises(KeyError, match="99"):
                collection.values(name, [1, 99])
