// The commands in findings' fixes. Each must work when it is pasted into the shell in which doctor was run.
// A fix has a command of hookctl or of a client in backticks. Any other is the whole fix, after "Run: ".

import { CLIENTS } from '../clients/index.js';
import type { Scope } from '../model/plan.js';
import { commandFor } from '../store/scope.js';
import { displayPath } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { oneLine, shellQuote } from '../support/text.js';

/** An operand: plain text, or the absolute path of a file. */
type Operand = string | { path: string };

const octal = (character: string) =>
  [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** What a report cannot show as it is, such as a tab or a run of spaces, is left to printf. */
function quoted(word: string): string {
  if (oneLine(word, Number.POSITIVE_INFINITY) === word) return shellQuote(word);
  return `"$(printf '${word.replace(/[^\w./]/gu, octal)}')"`;
}

function spelt(operand: Operand, from?: string): string {
  if (typeof operand === 'string') return quoted(operand);
  const shown = displayPath(operand.path, from);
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
export const inFolder = (text: string, path: string) => withPrefix(text, () => `cd ${spelt({ path }, '/')} && `);

/** For a text that was written for another profile than the one that the user's shell names. */
export function withVariables(text: string, variables: NodeJS.ProcessEnv): string {
  const settings = Object.entries(variables).map(([name, value]) =>
    value === undefined ? `env -u ${name} ` : `${name}=${quoted(value)} `,
  );
  return withPrefix(text, (command) => (text === `Run: ${command}` ? '' : settings.join('')));
}
