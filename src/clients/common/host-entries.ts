// What the clients that run Claude Code's entries need to know about those.

import { readFileSync } from 'node:fs';
import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { variable } from '../../support/environment.js';
import { isFile } from '../../support/files.js';
import { isObject, type JsonObject, toList, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';

export const readJson = (path: string) => (isFile(path) ? tryParseJson(readFileSync(path, 'utf8').trim()) : undefined);

/** A guest's hook may start Claude Code, whose hooks then inherit the guest's variables. The payload tells them apart. */
export function isFromHost(payload: JsonObject): boolean {
  const isItsSession = payload.session_id !== undefined && payload.session_id === variable('CLAUDE_CODE_SESSION_ID');
  return isItsSession || 'prompt_id' in payload || 'permission_mode' in payload;
}

/** The folder whose `.claude` a guest reads for a scope. No guest follows a profile. */
export const hostFolder = ({ kind, root }: Scope) => (kind === 'project' ? root : homeFolder());

const CALLS_CHAIN = /^(\w+ hookctl [^;]*; )?(\{ )?sh [^;]*hookctl\/run" claude \w+ (?!--)/;

/** How many entries of an event's chain are under a matcher that the guest `takes`. */
export function chainEntryCount(folder: string, event: string, takes: (matcher?: string) => boolean): number {
  return toList(valueAt(readJson(join(folder, '.claude', 'settings.json')), ['hooks', event]))
    .filter(isObject)
    .filter((group) => takes(textField(group, 'matcher')))
    .flatMap((group) => toList(group.hooks))
    .filter((handler) => CALLS_CHAIN.test(String(valueAt(handler, ['command'])))).length;
}
