#!/bin/sh
# Install the system packages that the window needs and this machine lacks. Asks first unless root.
set -eu
python=${PYTHON:-python3}
missing=$("$python" -m sketchstudio.gui.system)
"$python" -c 'import ensurepip' 2>/dev/null || missing="$missing python3-venv"
if [ "$(uname)" = Linux ] && [ -z "$(find /usr/share/fonts -name '*.[ot]tf' 2>/dev/null)" ]; then
    missing="$missing fonts-dejavu-core"
fi
[ -n "$missing" ] || exit 0

echo "Missing system packages (Debian's names): $missing"
if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents if the window does not open."
    exit 0
fi
as_root=
if [ "$(id -u)" != 0 ]; then
    printf 'Install them with sudo apt-get? [y/N] '
    read -r answer || answer=n
    case $answer in
        [yY]*) as_root=sudo ;;
        *) exit 0 ;;
    esac
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086  # one word a package
$as_root apt-get install -y -qq $missing
