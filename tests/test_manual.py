import re
from pathlib import Path

import sketchstudio
from sketchstudio.cli import COMMANDS
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.starter import draw

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page("python.md"), re.DOTALL)[1], {})
    assert capsys.readouterr().out.splitlines()[2:] == ["house"]


def test_every_public_name_is_in_the_reference():
    assert [name for name in sketchstudio.__all__ if name not in page("python.md")] == []


def test_every_command_is_listed():
    assert all(f"`{name} " in page("command-line.md") for name in COMMANDS)


def test_the_sizes_of_the_features_are_as_listed():
    for name in FEATURES.keys() - {"siglip"}:
        size = FEATURES[name].transformer.transform([draw("sun", "rays")]).shape[1]
        assert f"| `{name}` | {size:,} |" in page("methods.md")


def test_links_lead_somewhere():
    for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"]\((?!http)([^)#]+)", file.read_text("utf-8")):
            assert (file.parent / target).exists(), f"{file.name}: {target}"
