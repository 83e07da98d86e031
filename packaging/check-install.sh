#!/bin/sh
# Install a wheel, an sdist or a git URL into a fresh environment, and use it outside the checkout.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch/env"
"$scratch/env/bin/pip" install --quiet --no-compile "$1"
cp "$here/check_install.py" "$scratch"
cd "$scratch"
SKETCHSTUDIO_HOME="$scratch/home" QT_QPA_PLATFORM=offscreen env/bin/python check_install.py
