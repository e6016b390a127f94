#!/usr/bin/env bash
# Clone each student's repository afresh into collected/. Run it at the deadline: students set their own commit dates.
# Usage: bash collect.sh ORGANISATION, and then: handfit grade ASSIGNMENT-FOLDER collected
set -euo pipefail
organisation=${1:?Usage: bash collect.sh ORGANISATION}
mkdir -p collected
gh repo list "$organisation" --limit 100000 --json name --jq '.[].name' | grep '^@PREFIX@-' | while read -r name; do
  rm -rf "collected/$name"
  gh repo clone "$organisation/$name" "collected/$name" -- --quiet --depth 1
done
