import re
from pathlib import Path

from typer.main import get_command

import sketchstudio
from sketchstudio.cli import COMMANDS, application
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


def test_every_option_is_listed():
    listed = set(re.findall(r"--[a-z0-9-]+", page("command-line.md")))
    for name, command in get_command(application()).commands.items():
        for option in command.params:
            flags = {flag for flag in (*option.opts, *option.secondary_opts) if flag[0] == "-"}
            assert not flags or flags & listed, f"{name} {flags}"


def test_the_sizes_of_the_features_are_as_listed():
    for name in FEATURES.keys() - {"siglip"}:
        size = FEATURES[name].transformer.transform([draw("sun", "rays")]).shape[1]
        assert f"| `{name}` | {size:,} |" in page("methods.md")


def anchors(file):
    headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for file in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)", file.read_text("utf-8")):
            target = file.parent / name if name else file
            assert target.exists(), f"{file.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{file.name}: {name}#{anchor}"
