from sketchstudio.tasks.suggesting import suggest


def test_suggestions_come_from_the_labels_so_far_and_change_none(collection):
    collection.edit.rename_categories({"fish": "glub"})
    hidden = collection.ids("label=glub")[:4].tolist()
    collection.edit.label(hidden, None)
    assert [best.label for best, *_ in suggest(collection, hidden).guesses.values()] == ["glub"] * 4
    assert list(suggest(collection, where="name~-1").guesses) == hidden[:2]
    assert collection.ids("suggestion.label=glub").tolist() == hidden[:2]
    assert collection.ids("label=").tolist() == hidden
