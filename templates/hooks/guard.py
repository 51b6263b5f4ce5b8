#!/usr/bin/env python3
# A guard. The call arrives as JSON on stdin. Exit 2 blocks it, and stderr tells the agent why.
# Try it: hookctl test {{id}} --set tool_input.command='cat do-not-touch'
import json
import sys

event = json.load(sys.stdin)

if "do-not-touch" in json.dumps(event["tool_input"]):
    print("Blocked: leave do-not-touch alone.", file=sys.stderr)
    sys.exit(2)
