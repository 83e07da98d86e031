import io
from base64 import b64decode
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image

ROOT = Path(__file__).parents[1]


def test_the_notebook_runs_in_a_kernel(tmp_path, monkeypatch):
    for name in ("TMPDIR", "IPYTHONDIR", "JUPYTER_DATA_DIR"):  # nor is a user's own kernel found
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in cells for output in cell.outputs]
    assert [output for output in outputs if "data" not in output] == []  # no warnings
    pictures = [output.data["image/png"] for output in outputs if "image/png" in output.data]
    assert len(pictures) == 5
    for picture in pictures:
        grey = np.asarray(Image.open(io.BytesIO(b64decode(picture))).convert("L"))
        assert (grey < 100).mean() > 0.002
    [saved] = tmp_path.glob("*/strokes by age.pdf")
    assert saved.read_bytes().startswith(b"%PDF")
