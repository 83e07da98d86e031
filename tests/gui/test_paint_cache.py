from sketchstudio.gui.paint_cache import PaintCache


def read_labels(collection, ids):
    return dict(zip(ids, collection.values("label", ids), strict=True))


def test_it_keeps_what_was_used_last_and_shows_an_old_value_until_the_new_is_read(user):
    cache = PaintCache(user.session, read_labels, lambda _: 10, capacity=20)
    for sketch_id in (1, 2, 1, 3):
        user.until(lambda sketch_id=sketch_id: cache.get(sketch_id, editable=True))
    assert (cache.size, cache.get(2, editable=True)) == (20, None)

    user.collection.edit.label([3], "cod")
    cache.invalidate()
    assert cache.get(3, editable=True) == "fish"
    user.until(lambda: cache.get(3, editable=True) == "cod")
    assert cache.size == 20
