#!/usr/bin/env bash
# Make each starter a private repository of an organisation, and invite its student. Safe to run again.
# Usage: bash publish.sh ORGANISATION
set -eu
organisation=${1:?Usage: bash publish.sh ORGANISATION}
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The repository exists. It is empty if a push failed, and has old data after a redraw. A student's answers stay.
bring_up_to_date() {
  local copy="$scratch/$1"
  gh repo clone "$organisation/$1" "$copy" -- --quiet
  if ! cmp -s "$1/.handfit/assignment.json" "$copy/.handfit/assignment.json"; then
    cp -R "$1"/README* "$1/.handfit" "$1/.github" "$copy"
    if [ -f "$copy/answers.txt" ]; then
      { grep -v '^# handfit-check:' "$copy/answers.txt" || true; grep '^# handfit-check:' "$1/answers.txt"; } >"$scratch/sheet"
      cp "$scratch/sheet" "$copy/answers.txt"
    else
      cp "$1/answers.txt" "$copy"
    fi
    git -C "$copy" add --all
    git -C "$copy" commit --quiet --message "Your worksheet"
    git -C "$copy" push --quiet origin HEAD:refs/heads/main
  fi
  rm -rf "$copy"
}

for folder in @PREFIX@-*/; do
  name=${folder%/}
  if gh repo view "$organisation/$name" >/dev/null 2>&1; then
    bring_up_to_date "$name"
  else
    git -C "$name" init --quiet --initial-branch main
    git -C "$name" add --all
    git -C "$name" commit --quiet --allow-empty --message "Your worksheet"
    gh repo create "$organisation/$name" --private --source "$name" --push
  fi
  gh api --silent --method PUT "repos/$organisation/$name/collaborators/${name#@PREFIX@-}" -f permission=push ||
    echo "Could not invite the student of $name." >&2
done
