// Cursor also runs the entries in Claude Code's settings, with its own payloads, and all at once.

import { readFileSync } from 'node:fs';
import { asEvent, type EventName, isToolEvent } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { variable } from '../../support/environment.js';
import { isFile } from '../../support/files.js';
import type { JsonObject } from '../../support/json.js';
import { join } from '../../support/path.js';
import { chainEntryCount, hostFolder } from '../common/host-entries.js';
import type { Guest } from '../types/runtime.js';
import { cursorMatches } from './matcher.js';
import { readCursorOutput } from './output.js';
import { MCP_PREFIX } from './tools.js';

/** Only hooks get this variable. */
export const PROJECT_VARIABLE = 'CURSOR_PROJECT_DIR';
export const DEFAULT_SECONDS = 60;

export const ownHookFile = (scope: Scope) => join(hostFolder(scope), '.cursor', 'hooks.json');

/** One of Claude Code's matchers as Cursor rewrites it. */
export const importedMatcher = (match: string | undefined) =>
  match
    ?.split('|')
    .map((part) =>
      part
        .trim()
        .replace(/^Bash$/, 'Shell')
        .replace(/^Edit$/, 'Write')
        .replace(/^mcp__.*?__/, MCP_PREFIX),
    )
    .join('|');

const matches = (match: string | undefined, event: EventName, payload: JsonObject) =>
  !isToolEvent(event) || cursorMatches(importedMatcher(match), event, payload);

export const cursorAsGuest: Guest = {
  host: 'claude',
  readsUserFile: true,
  leavesScripts: true,
  skipsRepeats: true,
  defaultTimeoutMs: DEFAULT_SECONDS * 1000,
  // Cursor may append the payload to a command as a here-document, which only the command's last part receives.
  isSender: (payload) =>
    'cursor_version' in payload || (Object.keys(payload).length === 0 && Boolean(variable(PROJECT_VARIABLE))),
  hasOwnEntries(scope) {
    const file = ownHookFile(scope);
    return isFile(file) && readFileSync(file, 'utf8').includes('hookctl/run\\" cursor ');
  },
  entryCount: (scope, event, payload) =>
    chainEntryCount(hostFolder(scope), event, (match) => matches(match, asEvent(event), payload)),
  matches,
  read: readCursorOutput,
};
