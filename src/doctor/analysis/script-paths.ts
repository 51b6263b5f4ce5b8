// Whether the file that a command names will be found.

import { existsSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve } from '../../support/path.js';
import { ancestors } from '../../support/paths.js';
import { findProgram } from '../../support/programs.js';
import type { WordEdit } from '../command-edits.js';
import { declaredHooks, memoised } from '../context.js';
import { type Disk, isOffLimits } from '../disk.js';
import { eventNameFor, type FoundHook, type HookCommand, isDispatched, protocolOf } from '../hooks.js';
import type { RuleContext } from '../rule.js';
import type { Launch } from './launches.js';
import { mayBeMade } from './made-files.js';

/** Why the file will not be found. */
export type PathFault =
  /** A variable or ~ that nothing expands. */
  | { kind: 'unexpanded'; token: string }
  | { kind: 'backslashes' }
  /** An argument list has a whole command line as its program. */
  | { kind: 'unsplit' }
  /** The shell splits the path of this file at a space. */
  | { kind: 'split'; path: string }
  | { kind: 'missing'; path: string };

/** A word of a hook's command that names a script. */
export interface ScriptPath {
  hook: FoundHook;
  command: HookCommand;
  launch: Launch;
  /** The word as it is written, and its expanded value. */
  written: string;
  value: string;
  /** Only the first cause. While a path has one, no rule reports anything else about it. */
  fault?: PathFault;
}

/** A name without a folder that the PATH finds is a program, not a script of the project. */
export function isOnSearchPath({ launch, value }: ScriptPath): boolean {
  return !launch.interpreter && !value.includes('/') && findProgram(value).length > 0;
}

function unexpanded({ value }: ScriptPath): PathFault | undefined {
  // A folder's real name may have a $ in it.
  const existing = isAbsolute(value) && !isOffLimits(value) && ancestors(resolve(value)).find(existsSync);
  const token = /^~(?=\/)|\$\{?\w+\}?|%\w+%/.exec(existing ? relative(existing, value) : value)?.[0];
  return token ? { kind: 'unexpanded', token } : undefined;
}

function misquoted({ launch, value, written, command }: ScriptPath, disk: Disk): PathFault | undefined {
  if (/\\[\w.]/.test(written) && !disk.stat(launch.path ?? '')) return { kind: 'backslashes' };
  if (!launch.path || disk.isFile(launch.path)) return undefined;
  if (command.argv && launch.index === 0 && /\s/.test(value) && findProgram(value.split(/\s/)[0] ?? '').length > 0)
    return { kind: 'unsplit' };
  const rest = launch.call.values.slice(launch.index + 1, launch.index + 5);
  const joined = rest.map((_, at) => [launch.path, ...rest.slice(0, at + 1)].join(' '));
  const path = joined.find((each) => disk.isFile(each));
  return path ? { kind: 'split', path } : undefined;
}

function missing(script: ScriptPath, disk: Disk): PathFault | undefined {
  const { launch, hook, command } = script;
  const { interpreter, named: path = launch.path } = launch;
  if (!path || isOffLimits(path) || disk.isFile(path) || (interpreter && disk.stat(path))) return undefined;
  // On Windows, a program's name may lack an ending such as `.exe`.
  if (isOnSearchPath(script) || (!interpreter && findProgram(path).length > 0)) return undefined;
  const trace = command.traces.find(({ calls }) => calls.includes(launch.call));
  if (trace && mayBeMade(launch, trace, disk, command.variables.repository)) return undefined;
  if (basename(interpreter ?? '') === 'node' && disk.isFile(`${path}.js`)) return undefined;
  // The user's settings serve other projects too, which may have the script.
  if (launch.relative && hook.scope === 'user' && 'entry' in hook.origin) return undefined;
  return { kind: 'missing', path };
}

function pathsOf(hook: FoundHook, disk: Disk): ScriptPath[] {
  const { command } = hook;
  if (!command) return [];
  return command.launches.map((launch) => {
    const written = launch.call.words[launch.index]?.text ?? '';
    const value = launch.call.values[launch.index] ?? '';
    const script = { hook, command, launch, written, value };
    return { ...script, fault: unexpanded(script) ?? misquoted(script, disk) ?? missing(script, disk) };
  });
}

/** A session start looks only at the scripts of the scope's own baseline. */
export const scriptPaths = memoised((context: RuleContext): ScriptPath[] => {
  const hooks = context.atSessionStart ? declaredHooks(context) : context.hooks;
  return hooks.flatMap((hook) => pathsOf(hook, context.disk));
});

/** Whether the path works on Windows, where someone may have cloned the repository. */
export function worksOnWindows({ fault, written, hook, command }: ScriptPath): boolean {
  if (fault?.kind === 'missing') return /^["']?[A-Z]:\//.test(written);
  // Claude Code runs commands through Git Bash there, which drops a backslash outside quotes.
  if (fault?.kind === 'backslashes') return hook.usesDialect || Boolean(command.argv) || /["'].*\\|\\\\/.test(written);
  return fault?.kind === 'unexpanded' && fault.token.startsWith('%') && hook.usesDialect;
}

/** Such a path may exist on this machine and on no other. */
export const isInOnesHome = ({ written }: ScriptPath) => /^["']?(\/(Users|home)|[A-Z]:[\\/]+Users)[\\/]/.test(written);

/** The consequence of a script that cannot start, as the end of a sentence. */
export function costOfFailing({ hook, launch }: ScriptPath): string {
  if (!['PreToolUse', 'UserPromptSubmit'].includes(hook.event)) return 'so the hook fails every time';
  // These interpreters exit 2 when they cannot open a script, Node exits 1, and a shell that finds no program 127.
  const interpreter = basename(launch.interpreter ?? '');
  const code = /^(sh|dash|py|python[\d.]*)$/.test(interpreter) ? 2 : /^(bash|zsh)?$/.test(interpreter) ? 127 : 1;
  const { blocksWith, exitBlocksOn } = protocolOf(hook);
  // The dispatcher lets no script that cannot start block a prompt.
  const blocks =
    blocksWith(code) &&
    exitBlocksOn?.includes(hook.event) !== false &&
    (code === 2 || hook.event === 'PreToolUse' || !isDispatched(hook));
  return (blocks && !launch.call.tested) || hook.failClosed
    ? `so every ${eventNameFor(hook, hook.event)} that it matches is blocked`
    : 'so the hook fails and stops nothing';
}

/**
 * The edits that change a script's path, including in the command's tests for it. Empty unless every occurrence can be
 * edited.
 */
export function pathEdits({ command, launch, value }: ScriptPath, text: string): WordEdit[] {
  const word = launch.call.words[launch.index];
  if (!launch.optional) return word ? [{ word, text }] : [];
  const words = command.traces[0].calls.flatMap((call) => call.words.filter((_, at) => call.values[at] === value));
  const mentions = command.code.split(basename(value)).length - 1;
  return words.length === mentions ? words.map((each) => ({ word: each, text })) : [];
}
