"""The `info` command."""

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report
from sketchstudio.collection import Collection
from sketchstudio.tasks import browsing


def info(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Count what a collection holds, and list its fields."""
    with Collection(file) as collection:
        found = browsing.info(collection, where)
    lines = [f"{name.replace('_', ' '):14}{number:>11,}" for name, number in found.counts.items()]
    lines.append(f"{'participant':14}{found.participant or 'none':>11}")
    width = max(len(field["name"]) for field in found.fields)
    lines += ["", f"{'field':{width}}  type    kind"]
    for field in found.fields:
        remark = "stale" if field["stale"] else field["unit"]
        lines.append(
            f"{field['name']:{width}}  {field['type']:8}{field['kind']:12}{remark}".rstrip()
        )
    report(found, as_json, lambda _: "\n".join(lines))
