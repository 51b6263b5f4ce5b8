#!/bin/sh
# Adds a line to a log each time that it runs. The event arrives as JSON on stdin.
# Try it: hookctl test {{id}}
set -eu
logs=$(dirname "$0")/../logs
event=$(sed -n 's/.*"hook_event_name": *"\([A-Za-z]*\)".*/\1/p')

mkdir -p "$logs"
echo "$(date -u +%FT%TZ) $event" >>"$logs/{{id}}.log"
