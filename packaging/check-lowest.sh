#!/bin/sh
# Run the tests with every dependency at the lowest version that pyproject.toml allows.
# Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch/env"
bin="$scratch/env/bin"
"$bin/python" - > "$scratch/lowest.txt" <<'PYTHON'
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["parquet"], *extras["dask"]]:
    print(requirement.replace(">=", "=="))
PYTHON
"$bin/pip" install --quiet --no-compile --requirement "$scratch/lowest.txt" --editable ".[dev]"
"$bin/pytest" "$@"
