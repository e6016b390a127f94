#!/usr/bin/env bash
# Gradescope runs this in /autograder, with the zip unpacked into source/.
set -eu
exec python3 -I source/checker.pyz gradescope "$PWD"
