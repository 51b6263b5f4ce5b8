import { execa } from 'execa';
import { variable } from '../../support/environment.js';
import { type Place, UserError } from '../../support/errors.js';
import { isWindows, SYSTEM } from '../../support/system.js';

/** How editors are told a line. Any other gets only the file, since it might take more for a second file. */
const LINE_FORMS: [RegExp, (file: string, line: number) => string[]][] = [
  [/^([gmn]?vim?|nano|pico|emacs(client)?|micro|kak|joe|mcedit|gedit)$/, (file, line) => [`+${line}`, file]],
  [/^(code(-insiders)?|codium|cursor|windsurf)$/, (file, line) => ['--goto', `${file}:${line}`]],
  [/^(subl|zed|hx|helix)$/, (file, line) => [`${file}:${line}`]],
];

/** The words of a command, of which those with spaces are in quotes. */
const wordsOf = (command: string) =>
  (command.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

/** Runs the user's editor on the terminal, until it ends. */
export async function edit({ file, line }: Place): Promise<void> {
  const editor = variable('VISUAL')?.trim() || variable('EDITOR')?.trim() || SYSTEM.editor;
  const [program = '', ...options] = wordsOf(editor);
  const name = program.replace(/^.*[\\/]|\.(exe|cmd)$/gi, '');
  const [, form] = LINE_FORMS.find(([names]) => names.test(name)) ?? [];
  const args = form && line ? form(file, line) : [file];
  const terminal = { stdio: 'inherit', reject: false } as const;
  // As for git, the variable is shell code. The file's name is an argument, and never becomes code.
  const { failed, exitCode } = await (isWindows
    ? execa(program, [...options, ...args], terminal)
    : execa('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...args], terminal));
  if (!failed) return;
  const ending =
    exitCode === 127 ? 'was not found' : exitCode ? `ended with code ${exitCode}` : 'did not run to its end';
  throw new UserError(`The editor "${editor}" ${ending}. Set VISUAL or EDITOR to the one that you use.`);
}
