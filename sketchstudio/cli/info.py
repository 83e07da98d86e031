"""The `info` command."""

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit
from sketchstudio.collection import WITH_STROKES, Collection, conditions


def info(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Count what a collection holds, and list its fields."""
    with Collection(file) as collection:
        overview, fields = collection.overview(where), collection.fields().values()
        counts = {
            "sketches": overview.sketches,
            "categories": len(overview.categories),
            "with_strokes": collection.count(conditions(where, WITH_STROKES)),
            "unlabelled": overview.unlabelled,
            "excluded": collection.count(conditions(where, "excluded=yes")),
        }
        stale = collection.results.stale_fields()
    described = [
        {"name": f.name, "type": f.type, "kind": f.kind, "unit": f.unit, "stale": f.name in stale}
        for f in fields
    ]
    lines = [f"{name.replace('_', ' '):14}{number:>11,}" for name, number in counts.items()]
    width = max(len(field.name) for field in fields)
    lines += ["", f"{'field':{width}}  type    kind"]
    for field in fields:
        remark = "stale" if field.name in stale else field.unit
        lines.append(f"{field.name:{width}}  {field.type:8}{field.kind:12}{remark}".rstrip())
    emit(as_json, counts | {"fields": described}, "\n".join(lines))
