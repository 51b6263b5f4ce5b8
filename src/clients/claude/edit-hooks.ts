// The repair plugin's entries that notice the agent's edits of the baseline, and of the files that come from it.

import type { DesiredOwn } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import { type JsonObject, toList, valueAt, withValue } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { quietCommand } from '../common/entry-text.js';
import type { WatchedPaths } from '../types/config.js';
import { claudeLauncher } from './entries.js';
import { spellingsOf } from './protection.js';
import { shellGuard } from './shell-guard.js';

/** The client judges an `if` itself, so an edit of any other file starts no process. Each `if` is for one tool. */
function afterEdit(scope: Scope, files: readonly string[]): JsonObject {
  const tools = ['Edit', 'Write'];
  const command = quietCommand(claudeLauncher(scope), 'PostToolUse --edited');
  const conditions = files.flatMap((file) => tools.map((tool) => `${tool}(${spellingsOf(file, scope).rule})`));
  return {
    matcher: tools.join('|'),
    hooks: conditions.map((condition) => ({ type: 'command', if: condition, command })),
  };
}

const withGroup = (file: JsonObject, event: string, group: JsonObject) =>
  withValue(file, ['hooks', event], [...toList(valueAt(file, ['hooks', event])), group]);

export function withEditHooks(scope: Scope, { path, text }: DesiredOwn, paths: WatchedPaths): string {
  if (basename(path) !== 'hooks.json') return text;
  const { layers, governed, protectedPaths } = paths;
  const watching = withGroup(JSON.parse(text), 'PostToolUse', afterEdit(scope, [...layers, ...governed]));
  const guard = protectedPaths && shellGuard(scope, protectedPaths, governed);
  return `${JSON.stringify(guard ? withGroup(watching, 'PreToolUse', guard) : watching, null, 2)}\n`;
}
