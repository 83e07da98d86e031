"""The command that suggests parts."""

from sketchstudio.cli.output import AsJson, CollectionFile, WhereOption, complain, emit, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks.parts import suggest_parts


def parts(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Suggest a part for each stroke of the sketches that have none yet. Nothing is changed."""
    with Collection(file) as collection, watching() as progress:
        found = suggest_parts(collection, where=where, progress=progress)
    complain(found.method)
    for name, names, probabilities in found.sketches:
        record = {
            "name": name,
            "parts": names,
            "probabilities": [round(p, 4) for p in probabilities],
        }
        emit(as_json, record, f"{name}: {'; '.join(names)}")
