#!/bin/sh
# Gradescope runs this once, as root, to build the image.
set -eu
root="${LTGRADE_ROOT:-/autograder}"
umask 022 # student code runs as another user, and must be able to read the libraries

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y python3 python3-venv libseccomp2
fi
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements.txt"
"$root/venv/bin/python" -c 'import matplotlib.pyplot' # builds the font cache
"$root/venv/bin/python" "$root/source/grade.py" self-test "$root"
