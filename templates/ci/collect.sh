#!/usr/bin/env bash
# Clone each student's repository afresh into collected/. Run it at the deadline: students set their own commit dates.
# Usage: bash collect.sh ORGANISATION [PREFIX], and then: handfit grade ASSIGNMENT-FOLDER collected
set -euo pipefail
organisation=${1:?Usage: bash collect.sh ORGANISATION}
prefix=${2:-@PREFIX@}
: "${prefix:?Say what the names of the repositories start with: bash collect.sh ORGANISATION PREFIX}"
mkdir -p collected
gh repo list "$organisation" --limit 100000 --json name --jq '.[].name' | grep -- "^$prefix-" | while read -r name; do
  rm -rf "collected/$name"
  gh repo clone "$organisation/$name" "collected/$name" -- --quiet --depth 1
done
