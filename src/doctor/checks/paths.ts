import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { isKnown, unquotedParts } from '../../shell/values.js';
import { ancestors, displayPath, homeFolder, isInside } from '../../support/paths.js';
import { nearest } from '../../support/suggest.js';
import { shellQuote } from '../../support/text.js';
import { findProgram, isExecutable } from '../../support/tools.js';
import type { Launch } from '../analysis/launches.js';
import type { DoctorContext } from '../context.js';
import { isOffLimits } from '../disk.js';
import type { Finding } from '../finding.js';
import type { Repair } from '../fix.js';
import { jsonRepair } from '../fix.js';
import { about, type FoundHook, type HookCommand } from '../hooks.js';

// Whether the file that a command names will be found and can be started.

interface Site {
  hook: FoundHook;
  command: HookCommand;
  launch: Launch;
  /** The word as it is written, and what it comes to. */
  written: string;
  value: string;
  context: DoctorContext;
}

type Flaw = Pick<Finding, 'id' | 'severity' | 'fix' | 'repair'> & { problem: string };

/** Replaces the script's word in a settings file's shell command. */
function respell({ hook: { origin, client }, command, launch, written }: Site, text: string): Repair | undefined {
  const word = launch.call.words[launch.index];
  if (!('entry' in origin) || command.argv || !word || !command.traces[0].calls.includes(launch.call)) return undefined;
  if (command.code.slice(word.pos, word.end) !== written) return undefined;
  const code = command.code.slice(0, word.pos) + text + command.code.slice(word.end);
  return jsonRepair(
    origin.source,
    CLIENTS[client].hookFile.fieldPath(origin.entry, 'command'),
    code,
    `wrote ${written} as ${text}`,
  );
}

function unexpanded({ command, value }: Site): Flaw | undefined {
  // A folder's real name may have a $ in it.
  const existing = isAbsolute(value) && !isOffLimits(value) && ancestors(resolve(value)).find(existsSync);
  const token = /^~(?=\/)|\$\{?\w+\}?|%\w+%/.exec(existing ? relative(existing, value) : value)?.[0];
  if (!token) return undefined;
  return {
    id: 'path-unexpanded',
    severity: 'error',
    problem: `has ${token} ${command.argv ? 'in an argument list, where no shell expands it' : 'where the shell does not expand it'}, so ${basename(value)} is never found`,
    fix: command.argv
      ? `Only \${CLAUDE_PROJECT_DIR}, with its braces, is replaced there.`
      : 'Write $NAME, in double quotes or none, and $HOME for ~.',
  };
}

function brokenWord(site: Site): Flaw | undefined {
  const { launch, value, written, context, command } = site;
  const flaw = (problem: string, fix: string): Flaw => ({ id: 'path-unquoted', severity: 'error', problem, fix });
  if (/\\[\w.]/.test(written) && !context.disk.stat(launch.path ?? ''))
    return flaw(
      `runs ${written}, in which backslashes do not separate folders, so the script is never found`,
      'Write the path with forward slashes.',
    );
  if (!launch.path || context.disk.isFile(launch.path)) return undefined;
  if (command.argv && launch.index === 0 && /\s/.test(value) && findProgram(value.split(/\s/)[0] ?? '').length > 0)
    return flaw(
      `has the whole of "${value}" taken as the name of a program, so it cannot start`,
      'Give each argument as an item of its own.',
    );
  const rest = launch.call.values.slice(launch.index + 1, launch.index + 5);
  const whole = rest
    .map((_, at) => [launch.path, ...rest.slice(0, at + 1)].join(' '))
    .find((path) => context.disk.isFile(path));
  return whole
    ? flaw(
        `runs ${displayPath(whole)} without quotes, so the shell splits it at the space and finds no script`,
        'Put the path in double quotes.',
      )
    : undefined;
}

function unquoted(site: Site): Flaw | undefined {
  const { launch, value, written, command } = site;
  const word = launch.call.words[launch.index];
  const parts = word ? unquotedParts(word) : [];
  const names = parts.map(({ text }) => /^\$\{?(\w+)/.exec(text)?.[1] ?? '');
  const breaksHere = names.some((name) => /\s/.test(command.variables.get(name) ?? ''));
  const name = names.find((each) => each.endsWith('PROJECT_DIR')) ?? (breaksHere ? names[0] : undefined);
  // A client that puts its variables in itself also quotes them.
  if (site.hook.usesDialect && RUNTIMES[site.hook.client].dialect?.expand) return undefined;
  if (!name || !word || !value.includes('/')) return undefined;
  const quoted = (word.parts ?? []).map((part) => (parts.includes(part) ? `"${part.text}"` : part.text)).join('');
  return {
    id: 'path-unquoted',
    severity: breaksHere ? 'error' : 'warning',
    problem: `has $${name} without quotes, so it ${breaksHere ? 'cannot start, because that path has a space' : 'fails wherever that path has a space'}`,
    fix: `Write ${quoted}`,
    repair: quoted === written ? undefined : respell(site, quoted),
  };
}

function consequence({ hook, launch }: Site): string {
  // These interpreters exit 2 when they cannot open a script, and 2 is the code for a block.
  const exitsTwo = /^(sh|dash|python[\d.]*)$/.test(basename(launch.interpreter ?? ''));
  if (!['PreToolUse', 'UserPromptSubmit'].includes(hook.event)) return 'so the hook fails every time';
  return exitsTwo || hook.failClosed
    ? `so every ${hook.event} that it matches is blocked`
    : 'so the hook fails and stops nothing';
}

function missing(site: Site): Flaw | undefined {
  const { launch, context, hook, command, value } = site;
  const { path, optional, interpreter } = launch;
  const { disk, project } = context;
  if (!path || isOffLimits(path) || disk.isFile(path) || (interpreter && disk.stat(path))) return undefined;
  if (!interpreter && !value.includes('/') && findProgram(value).length > 0) return undefined;
  if (basename(interpreter ?? '') === 'node' && disk.isFile(`${path}.js`)) return undefined;
  if (launch.relative && hook.scope === 'user' && 'entry' in hook.origin) return undefined;
  const shown = displayPath(path);
  const flaw = (severity: Flaw['severity'], problem: string, fix: string): Flaw => ({
    id: 'script-missing',
    severity,
    problem,
    fix,
  });
  const hasFallback =
    launch.call.tested &&
    command.launches.some((other) => other.path && other.call.start > launch.call.start && disk.isFile(other.path));
  if (optional || hasFallback)
    return flaw('info', `skips ${shown}, which does not exist`, 'If it is needed here, restore it.');
  if (
    project &&
    !isInside(project, path) &&
    isInside(homeFolder(), path) &&
    disk.isFile(join(project, relative(homeFolder(), path)))
  )
    return flaw(
      'warning',
      `runs ${shown}, which exists only in this project, not in the home folder`,
      'Install it there, or use "$CLAUDE_PROJECT_DIR".',
    );
  if (path.includes('/node_modules/'))
    return flaw(
      'warning',
      `runs ${shown}, which is not installed, ${consequence(site)}`,
      "Install the project's dependencies.",
    );
  const near = nearest(basename(path), disk.list(dirname(path)));
  const state = disk.stat(path) ? 'is a folder' : 'does not exist';
  const hint =
    near && near !== basename(path)
      ? `Did you mean ${near}?`
      : 'Restore the script, mend the path, or remove the hook.';
  return flaw('error', `runs ${shown}, which ${state}, ${consequence(site)}`, hint);
}

function unanchored(site: Site): Flaw | undefined {
  const { launch, hook, value, context } = site;
  const variable = RUNTIMES[hook.client].projectVariable;
  // Only in Claude Code's protocol does a hook's folder follow the session's.
  if (!launch.relative || launch.optional || hook.usesDialect || hook.event === 'Setup' || !variable) return undefined;
  if (!launch.interpreter && !value.includes('/') && findProgram(value).length > 0) return undefined;
  const inProject = isKnown(value) ? join(launch.call.folder, value) : undefined;
  const anchored = `"$${hook.inPlugin ? 'CLAUDE_PLUGIN_ROOT' : variable}"/${inProject ? shellQuote(inProject) : '…'}`;
  const isThere = inProject && context.project && context.disk.isFile(resolve(context.project, inProject));
  return {
    id: 'path-relative',
    severity: 'warning',
    problem: `runs ${site.written} by a relative path, so it stops working as soon as the agent changes folder`,
    fix: site.command.argv ? `Start the path with \${${variable}}/.` : `Write ${anchored}`,
    repair: isThere && hook.scope === 'project' && launch.call.folder === '.' ? respell(site, anchored) : undefined,
  };
}

function notExecutable(site: Site): Flaw | undefined {
  const { path, interpreter, call } = site.launch;
  if (!path || interpreter || !site.context.disk.isFile(path) || isExecutable(path)) return undefined;
  if (site.command.traces[0].calls.some(({ values, start }) => values[0] === 'chmod' && start < call.start))
    return undefined;
  const mode = (site.context.disk.stat(path)?.mode ?? 0) & 0o777;
  return {
    id: 'script-not-executable',
    severity: 'error',
    problem: `runs ${displayPath(path)}, which is not executable, ${consequence(site)}`,
    fix: `Run: chmod +x ${shellQuote(displayPath(path)).replace(/^'~\//, "~/'")}`,
    repair: { kind: 'executable', file: path, summary: `made it executable (its mode was ${mode.toString(8)})` },
  };
}

function examine(
  context: DoctorContext,
  hooks: readonly FoundHook[],
  check: (site: Site) => (Flaw | undefined)[],
): Finding[] {
  return hooks.flatMap((hook) => {
    const { command } = hook;
    return (command?.launches ?? []).flatMap((launch) => {
      const [written = '', value = ''] = [launch.call.words[launch.index]?.text, launch.call.values[launch.index]];
      return (command ? check({ hook, command, launch, written, value, context }) : [])
        .flatMap((flaw) => flaw ?? [])
        .map(({ problem, ...flaw }) => ({ ...flaw, message: `${hook.name} ${problem}.`, ...about(hook, 'command') }));
    });
  });
}

const unstartable = (site: Site) => unexpanded(site) ?? brokenWord(site) ?? missing(site);

/** The faults that keep a script from starting at all. */
export function unstartableScripts(context: DoctorContext, hooks: readonly FoundHook[]): Finding[] {
  return examine(context, hooks, (site) => [unstartable(site) ?? notExecutable(site)]);
}

export function badPaths(context: DoctorContext): Finding[] {
  return examine(context, context.hooks, (site) => {
    const fatal = unstartable(site);
    return fatal ? [fatal] : [notExecutable(site), unquoted(site), unanchored(site)];
  });
}
