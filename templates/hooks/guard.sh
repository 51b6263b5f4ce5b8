#!/bin/sh
# A guard. The call arrives as JSON on stdin. Exit 2 blocks it, and stderr tells the agent why.
# Try it: hookctl test {{id}} --set tool_input.command='cat do-not-touch'
input=$(cat)

# This searches the whole input. For one field: printf '%s' "$input" | jq -r .tool_input.command
case $input in
  *do-not-touch*)
    echo 'Blocked: leave do-not-touch alone.' >&2
    exit 2
    ;;
esac
