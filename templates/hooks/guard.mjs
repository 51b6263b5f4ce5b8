#!/usr/bin/env node
// A guard. The call arrives as JSON on stdin. Exit 2 blocks it, and stderr tells the agent why.
// Try it: hookctl test {{id}} --set tool_input.command='cat do-not-touch'
import { text } from 'node:stream/consumers';

const input = JSON.parse(await text(process.stdin));

if (JSON.stringify(input.tool_input).includes('do-not-touch')) {
  console.error('Blocked: leave do-not-touch alone.');
  process.exit(2);
}
