#!/usr/bin/env python3
# Adds a line to a log each time that it runs. The event arrives as JSON on stdin.
# Try it: hookctl test {{id}}
import json
import sys
from datetime import datetime, timezone
from pathlib import Path

event = json.load(sys.stdin)
logs = Path(__file__).resolve().parent.parent / "logs"

logs.mkdir(exist_ok=True)
with open(logs / "{{id}}.log", "a", encoding="utf-8") as log:
    log.write(f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ} {event['hook_event_name']}\n")
