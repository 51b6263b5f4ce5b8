#!/bin/sh
# Gives the agent context: whatever this prints on stdout. The event arrives as JSON on stdin.
# Try it: hookctl test {{id}}
echo "Today is $(date +%F)."
