// The commands in findings' fixes. Each must work when it is pasted into the shell in which doctor was run.
// A fix has a command of hookctl or of a client in backticks. Any other is the whole fix, after "Run: ".

import { CLIENTS } from '../clients/index.js';
import type { Scope } from '../model/plan.js';
import { commandFor } from '../store/scope.js';
import { variable } from '../support/environment.js';
import { displayPath } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { isWindows } from '../support/system.js';
import { oneLine, powerShellQuote, shellQuote } from '../support/text.js';

/** An operand: plain text, or the absolute path of a file. */
type Operand = string | { path: string };

const octal = (character: string) =>
  [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** Git Bash sets this variable. */
const isInPowerShell = () => isWindows && !variable('MSYSTEM');

function quotedForPowerShell(word: string): string {
  if (/^[a-z][\w:./-]*$|^\.\.?[\w/][\w./-]*$/i.test(word)) return word;
  if (oneLine(word, Number.POSITIVE_INFINITY) === word) return powerShellQuote(word);
  return `"${word.replace(/[^\w./]/g, (character) => `$([char]${character.charCodeAt(0)})`)}"`;
}

/** What a report cannot show as it is, such as a tab or a run of spaces, is left to printf. */
function quoted(word: string): string {
  if (isInPowerShell()) return quotedForPowerShell(word);
  if (oneLine(word, Number.POSITIVE_INFINITY) === word) return shellQuote(word);
  return `"$(printf '${word.replace(/[^\w./]/gu, octal)}')"`;
}

function spelt(operand: Operand, from?: string): string {
  if (typeof operand === 'string') return quoted(operand);
  const shown = displayPath(operand.path, from);
  // Not every PowerShell expands a ~ for another program.
  if (isInPowerShell() && /^~(\/|$)/.test(shown)) return quoted(operand.path);
  if (shown === '~') return shown;
  if (shown.startsWith('~/')) return `~/${quoted(shown.slice(2))}`;
  return quoted(shown.startsWith('-') ? `./${shown}` : shown);
}

const line = (command: string, operands: readonly Operand[]) =>
  [command, ...operands.map((operand) => spelt(operand))].join(' ');

/** A command of hookctl for this scope, to stand in a sentence. */
export const hookctl = (scope: Scope, command: string, ...operands: Operand[]) =>
  `\`${commandFor(scope, line(command, operands))}\``;

/** A fix that is one command of another program. */
export const toRun = (command: string, ...operands: Operand[]) => `Run: ${line(command, operands)}`;

/** A fix that takes a variable out of the user's shell. */
export const toUnset = (name: string) =>
  isInPowerShell() ? toRun('Remove-Item', `Env:${name}`) : toRun('unset', name);

const PROGRAMS = ['hookctl', ...Object.values(CLIENTS).map(({ program }) => program)].join('|');
const COMMAND = new RegExp(`((?<=\`)(?:${PROGRAMS})(?: (?:'[^']*'|\\\\'|[^\`'\\\\])*)?(?=\`)|(?<=^Run: ).+)`);

/** The parts of a text: prose at the even places, and commands between them. */
const partsOf = (text: string) => text.split(COMMAND);

export const hasCommand = (text: string) => COMMAND.test(text);

/** A command holds only paths and ids, which a finding shows anyway. Masking one would break the command. */
export const maskProse = (fix: string) =>
  partsOf(fix)
    .map((part, index) => (index % 2 ? part : maskText(part)))
    .join('');

const withPrefix = (text: string, prefix: (command: string) => string) =>
  partsOf(text)
    .map((part, index) => (index % 2 ? prefix(part) + part : part))
    .join('');

/** For a text that was written for another folder than the one that the user is in. */
export function inFolder(text: string, path: string): string {
  const folder = spelt({ path }, '/');
  return withPrefix(text, () => (isInPowerShell() ? `cd -LiteralPath ${folder}; ` : `cd ${folder} && `));
}

/** For a text that was written for another profile than the one that the user's shell names. */
export function withVariables(text: string, variables: NodeJS.ProcessEnv): string {
  const settings = Object.entries(variables).map(([name, value]) => {
    if (isInPowerShell()) return `$env:${name}=${value === undefined ? '$null' : powerShellQuote(value)}; `;
    return value === undefined ? `env -u ${name} ` : `${name}=${quoted(value)} `;
  });
  return withPrefix(text, (command) => (text === `Run: ${command}` ? '' : settings.join('')));
}
