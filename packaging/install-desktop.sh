#!/bin/sh
# Add Sketch Studio to this user's application menu, and open .sketches files with it.
# Usage: install-desktop.sh [PATH-TO-THE-sketchstudio-COMMAND]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath "${1:-$(command -v sketchstudio || echo "$here/../.venv/bin/sketchstudio")}")
share=${XDG_DATA_HOME:-$HOME/.local/share}

install -Dm644 "$here/../resources/icons/sketchstudio.svg" -t "$share/icons/hicolor/scalable/apps"
install -Dm644 "$here/sketchstudio-collection.xml" -t "$share/mime/packages"
mkdir -p "$share/applications"
{
    grep -v '^Exec=' "$here/sketchstudio.desktop"
    printf 'Exec="%s" %%F\n' "$program"
} >"$share/applications/sketchstudio.desktop"
# A desktop that keeps these caches has their tools.
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
echo "Added Sketch Studio to the menu, under $share."
