// Claude Code applies no `ask` rule to the files that a shell command writes, and neither a Bash rule nor a hook's `if`
// sees a redirection. So the repair plugin looks at each command. It uses grep, since Node would slow every call down.

import type { Scope } from '../../model/plan.js';
import type { JsonObject } from '../../support/json.js';
import { basename, relative } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { escapeRegex } from '../../support/text.js';
import type { ProtectedPaths } from '../types/config.js';
import { type Pattern, searchCommand } from './search-command.js';

// These regexes read a command as it is in the payload, where a quote is \" and a line break is \n.
const COMMAND = '"command": ?"';
const TEXT = String.raw`([^"\\]|\\.)*`;
const QUOTE = String.raw`(\\"|')?`;
const ARGUMENTS = String.raw`( ([^"'\\;&|]|\\[^n]|'[^']*')*)?`;
const BEFORE_PROGRAM = String.raw`(${TEXT}([ ;&|(/]|\\n))?`;
const BEFORE_PATH = `([^ ;&|<>]*[/"'])?`;
const AFTER_PATH = '[^a-z0-9._-]';
const LAST_ARGUMENT = String.raw`(/[^ "]*)?${QUOTE}( -[a-z]+)* *([";&|]|\\n)`;
const RELATIVE_PATH = '[a-z0-9._][^ ;&|<>"]*';
const CMDLETS = '(Set|Add|Clear)-Content|Out-File|Tee-Object|(New|Remove|Move|Rename)-Item|del';

const REDIRECTS = String.raw`${TEXT}(>\|? *|::(Write|Append)All[a-z]+\()`;
const CHANGES_ALL = `${BEFORE_PROGRAM}(tee|mv|rm|truncate|${CMDLETS}|(sed|perl)${ARGUMENTS} -(-in-place|[a-z]*i)[^ ]*)${ARGUMENTS} `;
const CHANGES_LAST = `${BEFORE_PROGRAM}(cp|ln|install|rsync|Copy-Item|copy)${ARGUMENTS} `;
const ENTERS = `${BEFORE_PROGRAM}(cd|Set-Location) ${BEFORE_PATH}`;
const ENTERED = String.raw`/?${QUOTE} *([;&]|\\n)`;
const INTERPRETER = `${BEFORE_PROGRAM}(python[0-9.]*|node|ruby) `;
const SAVES = String.raw`(write|dump\()`;

/** hookctl as the program of a command: by its name or its path, which Node or a package manager may be given. */
const STARTS_HOOKCTL = [
  String.raw`(${TEXT}([;&|({]|\\n|-l?c ${QUOTE}))? *([a-z_]+=[^ "]* +)*`,
  '((node|bunx?|np[mx]|pnp[mx]|yarn|env|exec|command|sudo|time(out)?|then|do|if) +([^ ";&|]+ +)*)?',
  String.raw`${QUOTE}(([^ ";&|]*|(\\"|')[^";&|]*)/)?hookctl(\.[a-z]+|@[^ "]+)?${QUOTE} +(--[a-z]+ +)*`,
].join('');
const CHANGING_COMMANDS =
  '(add|eject|init|mute|promote|remove|undo|vendor|doctor[^";&|]* --fix|workflow[^";&|]* reset)';
/** What may follow such a command, which is anything but --help, -h or --list. */
const REALLY_RUN = String.raw`( *([";&|)]|\\n)| +([^ -]|-[^h-]|--[^hl]|--la))`;

const anyOf = (paths: readonly string[]) => `(${[...new Set(paths)].map(escapeRegex).join('|')})`;

const either = (...patterns: Pattern[]): Pattern => [
  '(',
  ...patterns.flatMap((pattern, index) => (index > 0 ? ['|', ...pattern] : pattern)),
  ')',
];

const writesTo = (...path: Pattern) =>
  either([...either([REDIRECTS], [CHANGES_ALL]), ...path, AFTER_PATH], [CHANGES_LAST, ...path, LAST_ARGUMENT]);

function spell({ kind, root }: Scope, path: string): string {
  const top = kind === 'project' ? root : homeFolder();
  return isInside(top, path) ? relative(top, path) : path;
}

function writesProtected(scope: Scope, paths: readonly string[]): Pattern {
  const { folder } = scope;
  const spelt = paths.map((path) => spell(scope, path));
  const inFolder = paths.filter((path) => isInside(folder, path)).map((path) => relative(folder, path));
  const wholeFolders = `${anyOf(spelt.filter((path) => /\/(hooks|vendor)$/.test(path)))}(/[^ ;&|"]*)?`;
  return either(
    writesTo(BEFORE_PATH, anyOf(spelt)),
    [ENTERS, anyOf([spell(scope, folder)]), ENTERED, ...writesTo(BEFORE_PATH, anyOf(inFolder))],
    [ENTERS, wholeFolders, ENTERED, ...writesTo(RELATIVE_PATH)],
  );
}

/** A program in the command line may only read the file, which is too unsure for a question but will do for a notice. */
const mayWrite = (path: string) =>
  either(writesTo(BEFORE_PATH, path), [INTERPRETER, TEXT, ...either([SAVES, TEXT, path], [path, TEXT, SAVES])]);

const reply = (fields: JsonObject) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

const QUESTION = {
  permissionDecision: 'ask',
  permissionDecisionReason: 'hookctl: this command changes the rules that the agent works under.',
};
const AFTER_BASELINE = 'hookctl: after a change to the baseline, run hookctl apply. See the hookctl skill.';
const AFTER_SETTINGS =
  'hookctl: the next session resets the values in this file that the baseline names. Check with hookctl diff, and change those in the baseline. See the hookctl skill.';

/** `governed` are the files in which the baseline sets values. This entry is running anyway, so it speaks of those too. */
export function shellGuard(scope: Scope, { files, absent }: ProtectedPaths, governed: readonly string[]): JsonObject {
  const paths = [...files, ...absent].sort();
  const names = [...paths.filter((path) => !isInside(scope.folder, path)), ...governed].map((path) => basename(path));
  const command = searchCommand(
    [COMMAND, TEXT, anyOf(['hookctl', ...names])],
    [
      {
        pattern: [COMMAND, ...writesProtected(scope, paths)],
        reply: reply({ ...QUESTION, additionalContext: AFTER_BASELINE }),
      },
      { pattern: [COMMAND, STARTS_HOOKCTL, CHANGING_COMMANDS, REALLY_RUN], reply: reply(QUESTION) },
      {
        pattern: [COMMAND, ...mayWrite(anyOf(governed.map((path) => spell(scope, path))))],
        reply: reply({ additionalContext: AFTER_SETTINGS }),
      },
    ],
  );
  return { matcher: 'Bash|PowerShell', hooks: [{ type: 'command', command }] };
}
