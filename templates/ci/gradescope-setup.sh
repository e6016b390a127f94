#!/usr/bin/env bash
# The checker needs only Python 3.10 or later, which Gradescope's image has.
set -eu
python3 -c 'import sys; sys.exit("handfit needs Python 3.10 or later: choose a newer base image." if sys.version_info < (3, 10) else 0)'
