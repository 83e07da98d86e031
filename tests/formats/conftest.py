import json

import pytest

from sketchstudio.formats.tables import write_table
from tests.formats.table_support import Result


@pytest.fixture
def table(tmp_path):
    def imported(header, rows, file="t.csv", **columns):
        header = header.split(",")
        if file.endswith((".json", ".jsonl")):
            records = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
            text = f"[{','.join(records)}]" if file.endswith(".json") else "\n".join(records)
            (tmp_path / file).write_text(text)
        else:
            write_table(tmp_path / file, header, rows)
        return Result(tmp_path / file, columns=columns)

    return imported
