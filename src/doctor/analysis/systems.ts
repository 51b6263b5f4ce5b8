// The systems on which a hook cannot work. Only what is certain counts: a program that may be installed does not.

import { hasPowerShellPart } from '../../clients/common/powershell-part.js';
import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { guestsOf } from '../../clients/runtimes.js';
import type { Explanation } from '../../clients/types/protocol.js';
import type { ClientId } from '../../model/clients.js';
import { isPosixUtility, needsShebang } from '../../shell/posix-programs.js';
import { basename } from '../../support/path.js';
import { type DoctorContext, memoised } from '../context.js';
import { type FoundHook, isDispatched, sourceFileOf, stepOf } from '../hooks.js';
import { prefersGitBash } from '../this-windows.js';
import { codeOfHook, hookCodes } from './hook-code.js';
import { isWrittenForPowerShell, unreadablePart } from './powershell-text.js';

export type System = 'Linux' | 'macOS' | 'Windows';

export interface Obstacle extends Explanation {
  /** The hook still runs, and only its block is lost. */
  isPartial?: true;
}

/** A host's file cannot hold a guest's own fields. */
const FOR_GUEST = 'Write the hook in a baseline, as in "run: node hooks/a.mjs", so that its entry serves every shell.';

const NATIVE_PROGRAMS: [System, RegExp][] = [
  ['Linux', /^(notify-send|xdg-open|paplay|aplay|systemctl)$/],
  ['macOS', /^(osascript|afplay|pbcopy|terminal-notifier)$/],
  ['Windows', /^(cmd|powershell)(\.exe)?$|\.(cmd|bat)$/i],
];

/** The program of a command that does nothing else, if only one system has it. */
function nativeProgram({ command }: FoundHook) {
  const [only, ...others] = command?.traces[0].calls ?? [];
  const program = basename(only?.values[0] ?? '');
  const [system] = (others.length === 0 && NATIVE_PROGRAMS.find(([, names]) => names.test(program))) || [];
  return system && { system, why: `only ${system} has ${program}`, fix: 'Run a script that serves each system.' };
}

/** A script that the command starts without naming its interpreter. */
function shebangScript({ command }: FoundHook, { disk }: DoctorContext): string | undefined {
  const paths = (command?.launches ?? []).flatMap(({ interpreter, path, call, index }) =>
    interpreter ? [] : (path ?? call.values[index] ?? []),
  );
  const isScript = (path: string) =>
    needsShebang(path) || (!/\.\w+$|\/node_modules\//.test(path) && disk.text(path)?.startsWith('#!'));
  return paths.filter(isScript).map((path) => basename(path))[0];
}

function lostExitCode(hook: FoundHook, client: ClientId, text: string, context: DoctorContext): Obstacle | undefined {
  if (!DIAGNOSTICS[client].windows.losesExitCode || isDispatched(hook) || /\bexit\b/.test(text)) return undefined;
  const { own = [] } = codeOfHook(hook, context) ?? {};
  if (!own.some(({ exits }) => exits.some(({ code }) => code === 2))) return undefined;
  return {
    why: `PowerShell turns its exit code 2 into 1, which ${CLIENTS[client].title} takes for a crash`,
    fix: 'End the command with "; exit $LASTEXITCODE", which sh reads too.',
    isPartial: true,
  };
}

/** What keeps PowerShell from running a command that is not its own. */
function inPowerShell(hook: FoundHook, client: ClientId, text: string, context: DoctorContext): string | undefined {
  if (isWrittenForPowerShell(text)) return undefined;
  const script = shebangScript(hook, context);
  if (script) return `cannot start ${script} by its shebang`;
  const [utility] = (hook.command?.traces[0].calls ?? [])
    .flatMap(({ values: [program = ''], conditions }) => (conditions ? [] : program))
    .filter(isPosixUtility);
  if (utility) return `has no "${utility}"`;
  return unreadablePart(text, DIAGNOSTICS[client].windows.filled);
}

/** `client` is the one that starts the hook, which may be a guest of the hook's own. */
function underClient(
  hook: FoundHook,
  client: ClientId,
  hasBash: boolean,
  context: DoctorContext,
): Obstacle | undefined {
  const { fields, command } = hook;
  const { title } = CLIENTS[client];
  const { ownCommand, skips, fix } = DIAGNOSTICS[client].windows;
  const byHookctl = isDispatched(hook);
  const skipped = byHookctl ? undefined : skips?.(fields, hook.commandKey);
  if (skipped?.on === 'windows') return skipped;
  const own = ownCommand?.(fields);
  if (typeof own === 'string') return lostExitCode(hook, client, own, context);
  const isPs1 = command?.launches.some(({ interpreter, path }) => !interpreter && /\.ps1$/i.test(path ?? ''));
  if (isPs1 && !byHookctl && hasBash && prefersGitBash(client))
    return { why: 'Git Bash reads a .ps1 file as a shell script', fix: 'Put "pwsh -NoProfile -File" before its path.' };
  if (hasPowerShellPart(fields)) return undefined;
  const native = nativeProgram(hook);
  if (native && native.system !== 'Windows') return native;

  const script = shebangScript(hook, context);
  if (byHookctl && script)
    return hasBash ? undefined : { why: `${script} needs Git Bash`, fix: 'Install Git for Windows.' };
  if (byHookctl ? command?.argv : fields.args) {
    const why = `without a shell, nothing reads the shebang of ${script}`;
    return script ? { why, fix: 'Put its interpreter first in the list.' } : undefined;
  }
  const text = byHookctl ? command?.code : fields.command;
  if (typeof text !== 'string' || (hasBash && prefersGitBash(client))) return undefined;
  const problem = inPowerShell(hook, client, text, context);
  if (!problem) return lostExitCode(hook, client, text, context);
  const lacking = prefersGitBash(client) ? 'without Git Bash, ' : '';
  return { why: `${lacking}${title} uses PowerShell, which ${problem}`, fix: client === hook.client ? fix : FOR_GUEST };
}

/** The clients that start this hook's entry besides its own, if the project is set up for them. */
function guestsFor(hook: FoundHook, { scope, plan, files }: DoctorContext): ClientId[] {
  const source = sourceFileOf(hook);
  if (hook.scope !== 'project' || isDispatched(hook) || source?.plugin || source?.component) return [];
  const hasFiles = (id: ClientId) => files.some((file) => file.client === id && file.scope === 'project' && file.value);
  return guestsOf(hook.client, scope).filter(
    (id) => hook.event in CLIENTS[id].events && (plan?.clients.includes(id) || hasFiles(id)),
  );
}

export function obstacleOnWindows(hook: FoundHook, hasBash: boolean, context: DoctorContext): Obstacle | undefined {
  const step = stepOf(hook);
  // Its entry is the host's, and is judged there.
  if (step?.isHosted && step.direct && hook.fields.command === undefined) return undefined;
  return [hook.client, ...guestsFor(hook, context)]
    .map((client) => underClient(hook, client, hasBash, context))
    .find(Boolean);
}

/** What shows that a project's authors work on a system: words in its hooks, and names in its root. */
const SIGNS_OF_USE = {
  macOS: {
    words: /(?<![\w:])\/Users\/\w+|\/opt\/homebrew|\b(osascript|afplay|Darwin|darwin|brew install)\b/,
    names: /^(\.DS_Store|Brewfile|Podfile|ios(App)?|macos|fastlane|Package\.swift)$|\.xc(odeproj|workspace)$/,
  },
  Linux: {
    words: /(?<![\w.}])\/home\/\w+|\b(notify-send|paplay|apt-get|CLAUDE_CODE_REMOTE)\b/,
    names: /^\.devcontainer/,
  },
};

/** For each of macOS and Linux, a sign that the project is used there, if it has one. */
export const signsOfUse = memoised((context: DoctorContext) => {
  const { scope, disk } = context;
  const codes = hookCodes(context).flatMap(({ hook, all }) => (hook.scope === 'project' ? all : []));
  const signOf = ({ words, names }: (typeof SIGNS_OF_USE)['macOS']) =>
    disk.list(scope.root).find((name) => names.test(name)) ??
    codes.map(({ bare }) => words.exec(bare)?.[0]).find(Boolean);
  return { macOS: signOf(SIGNS_OF_USE.macOS), Linux: signOf(SIGNS_OF_USE.Linux) };
});

/** The one system on which a hook can work, with the reason. */
export function onlySystem(hook: FoundHook): (Explanation & { system: System }) | undefined {
  const { skips, ownCommand } = DIAGNOSTICS[hook.client].windows;
  const skipped = skips?.(hook.fields, hook.commandKey);
  if (skipped?.on === 'others') return { ...skipped, system: 'Windows' };
  return ownCommand?.(hook.fields) ? undefined : nativeProgram(hook);
}
