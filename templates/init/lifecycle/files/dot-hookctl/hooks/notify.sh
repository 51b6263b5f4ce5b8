#!/bin/sh
# Tells the desktop, where there is one, that the agent has stopped.
set -eu
cd "${CLAUDE_PROJECT_DIR:-$(dirname "$0")/../..}"
title=${PWD##*/}
message='The agent has stopped.'

if command -v osascript >/dev/null; then
  osascript -e 'on run argv' -e 'display notification (item 1 of argv) with title (item 2 of argv)' -e 'end run' \
    "$message" "$title"
elif [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] && command -v notify-send >/dev/null; then
  notify-send -- "$title" "$message"
fi

logs=${HOOKCTL_SCRATCH:-.hookctl}/logs
mkdir -p "$logs"
echo "$(date -u +%Y-%m-%dT%H:%M:%SZ) $message" >>"$logs/notifications.log"
