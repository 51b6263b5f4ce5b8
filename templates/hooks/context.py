#!/usr/bin/env python3
# Gives the agent context: whatever this prints on stdout. The event arrives as JSON on stdin.
# Try it: hookctl test {{id}}
from datetime import date

print(f"Today is {date.today()}.")
