// Claude Code applies no `ask` rule to the files that a shell command writes, and neither a Bash rule nor a hook's `if`
// sees a redirection. So the repair plugin looks at each command. It uses grep, since Node would slow every call down.

import type { DesiredOwn } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import { type JsonObject, toList, valueAt, withValue } from '../../support/json.js';
import { basename, relative } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { escapeRegex, shellQuote } from '../../support/text.js';
import { searchCommand } from '../common/entry-text.js';
import type { ProtectedPaths } from '../types/config.js';

// These extended regexes read a command as it is in the payload, where a quote is \" and a line break is \n.
const COMMAND = '"command": ?"';
const TEXT = String.raw`([^"\\]|\\.)*`;
const ARGUMENTS = String.raw`([^"'\\;&|]|\\[^n]|'[^']*')*`;
const BEFORE_PROGRAM = String.raw`(${TEXT}([ ;&|(/]|\\n))?`;
const BEFORE_PATH = `([^ ;&|<>]*[/"'])?`;
const AFTER_PATH = '[^[:alnum:]._-]';
const LAST_ARGUMENT = String.raw`(/[^ "]*)?(\\"|')? *([";&|]|\\n)`;
const CHANGES_ALL = `(tee|mv|rm|truncate|(sed|perl)( ${ARGUMENTS})? -(-in-place|[a-zA-Z]*i)[^ ]*)`;
const CHANGES_LAST = '(cp|ln|install|rsync)';

const anyOf = (paths: readonly string[]) => `(${paths.map(escapeRegex).join('|')})`;

const RELATIVE_PATH = '[[:alnum:]._][^ ;&|<>"]*';

function writesTo(path: string): string {
  const redirection = String.raw`${TEXT}>\|? *${path}${AFTER_PATH}`;
  const call = (programs: string, end: string) => `${BEFORE_PROGRAM}${programs}( ${ARGUMENTS})? ${path}${end}`;
  return `(${redirection}|${call(CHANGES_ALL, AFTER_PATH)}|${call(CHANGES_LAST, LAST_ARGUMENT)})`;
}

function patternsFor({ kind, root, folder }: Scope, { files, absent }: ProtectedPaths): string[] {
  const top = kind === 'project' ? root : homeFolder();
  const spell = (path: string) => (isInside(top, path) ? relative(top, path) : path);
  const paths = [...files, ...absent].sort();
  const inFolder = paths.filter((path) => isInside(folder, path)).map((path) => relative(folder, path));
  const enters = (place: string) => String.raw`${BEFORE_PROGRAM}cd ${BEFORE_PATH}${place}/?(\\"|')? *([;&]|\\n)`;
  const wholeFolders = anyOf(paths.filter((path) => /\/(hooks|vendor)$/.test(path)).map(spell));
  return [
    COMMAND + writesTo(BEFORE_PATH + anyOf(paths.map(spell))),
    COMMAND + enters(anyOf([spell(folder)])) + writesTo(BEFORE_PATH + anyOf(inFolder)),
    COMMAND + enters(`${wholeFolders}(/[^ ;&|"]*)?`) + writesTo(RELATIVE_PATH),
  ];
}

const QUESTION = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'ask',
    permissionDecisionReason: 'hookctl: this command changes a file that sets the rules that the agent works under.',
  },
});

export function withShellGuard(scope: Scope, { path, text }: DesiredOwn, paths: ProtectedPaths): string {
  if (basename(path) !== 'hooks.json') return text;
  const [file, event] = [JSON.parse(text) as JsonObject, ['hooks', 'PreToolUse']];
  const command = searchCommand(patternsFor(scope, paths), `echo ${shellQuote(QUESTION)}`);
  const groups = [...toList(valueAt(file, event)), { matcher: 'Bash', hooks: [{ type: 'command', command }] }];
  return `${JSON.stringify(withValue(file, event, groups), null, 2)}\n`;
}
