#!/usr/bin/env bash
# Make each starter a private repository of an organisation, and invite its student. Safe to run again.
# Usage: bash publish.sh ORGANISATION
set -eu
organisation=${1:?Usage: bash publish.sh ORGANISATION}
cd "$(dirname "$0")"
for folder in @PREFIX@-*/; do
  name=${folder%/}
  if ! gh repo view "$organisation/$name" >/dev/null 2>&1; then
    git -C "$name" init --quiet --initial-branch main
    git -C "$name" add --all
    git -C "$name" commit --quiet --allow-empty --message "Your worksheet"
    gh repo create "$organisation/$name" --private --source "$name" --push
  fi
  gh api --silent --method PUT "repos/$organisation/$name/collaborators/${name#@PREFIX@-}" -f permission=push ||
    echo "Could not invite the student of $name." >&2
done
