#!/bin/sh
# Reminds you of changes that you have not staged. Staging a file counts as having reviewed it.
set -eu
cd "${CLAUDE_PROJECT_DIR:-$(dirname "$0")/../..}"
git rev-parse --is-inside-work-tree >/dev/null 2>&1 || exit 0

files=$(git ls-files --modified --others --exclude-standard)
[ -n "$files" ] || exit 0
count=$(printf '%s\n' "$files" | sort -u | wc -l)
printf '{"systemMessage":"Changed files not yet reviewed: %d. See git status and git diff."}\n' $((count))
