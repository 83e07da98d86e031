"""Each command is one function of the Python API, whose options it has."""

import inspect

import pytest
from typer.main import get_command

import sketchstudio
from sketchstudio.cli import COMMANDS, application

FUNCTIONS = {
    "between": "similarity_between",
    "import": "import_sources",
    "map": "make_map",
    "parts": "suggest_parts",
}
OF_THE_COMMAND_LINE = {"json", "figure", "figure_size", "into"}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_function_takes_its_commands_options(name):
    function = getattr(sketchstudio, FUNCTIONS.get(name, name))
    taken = {*inspect.signature(function).parameters, *function.aliases}
    options = {
        each.opts[0].removeprefix("--").replace("-", "_")
        for each in get_command(application([name])).commands[name].params
        if each.opts[0].startswith("--")
    }
    if "figure" in options:
        taken |= {*inspect.signature(sketchstudio.figure).parameters, "plot", "colour"}
    assert options - OF_THE_COMMAND_LINE - taken == set()
