#!/usr/bin/env node
// Adds a line to a log each time that it runs. The event arrives as JSON on stdin.
// Try it: hookctl test {{id}}
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const input = JSON.parse(await text(process.stdin));
const logs = join(import.meta.dirname, '..', 'logs');

mkdirSync(logs, { recursive: true });
appendFileSync(join(logs, '{{id}}.log'), `${new Date().toISOString()} ${input.hook_event_name}\n`);
