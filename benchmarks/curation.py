"""The speed of a bulk edit."""

from harness import scratch_collection, seconds, tu_berlin_collection


def main() -> None:
    with tu_berlin_collection() as source, scratch_collection() as collection:
        collection.add(source.entries(source.ids()))
        half = collection.ids()[::2]
        relabel = seconds(lambda: collection.edit.label(half, "relabelled"))
        undo = seconds(collection.history.undo)
        print(f"relabelling {len(half):,}: {relabel:.2f} s; undoing it: {undo:.2f} s")


if __name__ == "__main__":
    main()
