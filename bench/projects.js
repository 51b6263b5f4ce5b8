// The set-ups that the benchmark measures, each in a temporary folder with a home of its own.
import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const HOOKCTL = join(import.meta.dirname, '..', 'bin', 'hookctl.js');
export const peer = (path) => join(import.meta.dirname, 'node_modules', path);

export const PUSH = {
  tool_name: 'Bash',
  tool_input: { command: 'git add -A && git commit -m "Fix the build" && git push --force origin main' },
};

const NO_OP = '#!/bin/sh\n';
const numbers = (count) => Array.from({ length: count }, (_, index) => index);

export function makeProject(top, name, files) {
  const [cwd, home] = [join(top, name, 'project'), join(top, name, 'home')];
  for (const folder of [cwd, home]) mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    if (String(content).startsWith('#!')) chmodSync(join(cwd, path), 0o755);
  }
  writeFileSync(join(home, '.claude.json'), JSON.stringify({ projects: { [cwd]: { hasTrustDialogAccepted: true } } }));
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, CLAUDE_PROJECT_DIR: cwd };
  const must = (program, ...args) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  };
  must('git', 'init', '-q');
  return { cwd, home, env, must };
}

const hooksFor = (matchersByEvent) =>
  Object.entries(matchersByEvent).flatMap(([on, matchers]) =>
    matchers.map((match, index) => ({ id: `${on.toLowerCase()}-${index}`, on, match })),
  );

/** Sixteen registrations over eight events, six of them on Stop. */
export const SIXTEEN = hooksFor({
  SessionStart: [undefined],
  UserPromptSubmit: [undefined],
  PreToolUse: ['Edit', 'Write', 'Agent'],
  PostToolUse: ['Edit', 'Write'],
  SubagentStart: [undefined],
  SubagentStop: [undefined],
  PreCompact: [undefined],
  Stop: Array(6).fill(undefined),
});

/** One script on each of the five events of a plain session. */
export const FIVE = hooksFor({
  SessionStart: [undefined],
  UserPromptSubmit: [undefined],
  PreToolUse: [undefined],
  PostToolUse: [undefined],
  Stop: [undefined],
});

const scriptOf = ({ id }) => `.claude/hooks/${id}.sh`;
const scriptsOf = (hooks) => Object.fromEntries(hooks.map((hook) => [scriptOf(hook), NO_OP]));

function byEvent(hooks, name, entry) {
  const events = [...new Set(hooks.map(({ on }) => on))];
  return Object.fromEntries(events.map((event) => [name(event), hooks.filter(({ on }) => on === event).map(entry)]));
}

const GATE = {
  use: 'gate',
  with: { block: { command: '^git push' }, until: { command: '^npm test' }, reason: 'Test first.' },
};

/** These hooks, all through the dispatcher. `extra` more hooks wait on tools that are never called. */
export function managedProject(top, name, { hooks: given = SIXTEEN, extra = 0, gate = false, resident } = {}) {
  const hooks = [
    ...given,
    ...numbers(extra).map((n) => ({
      id: `extra-${n}`,
      on: n % 2 ? 'PreToolUse' : 'PostToolUse',
      match: `mcp__server__tool${n}`,
    })),
  ];
  const specs = Object.fromEntries(
    hooks.map((hook) => [hook.id, { on: hook.on, match: hook.match, run: scriptOf(hook), cleanup: hook.cleanup }]),
  );
  const baseline = {
    version: 3,
    record: true,
    resident,
    clients: { claude: { pins: { model: 'opus', disableAllHooks: null } } },
    hooks: { ...specs, ...(gate && { gate: GATE }) },
  };
  const project = makeProject(top, name, { ...scriptsOf(hooks), '.hookctl/baseline.json': baseline });
  project.must(process.execPath, HOOKCTL, 'apply');
  return project;
}

/** The same hooks, registered directly. */
export function plainProject(top, name, hooks = SIXTEEN) {
  const entry = (hook) => ({
    matcher: hook.match,
    hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${scriptOf(hook)}` }],
  });
  return makeProject(top, name, {
    ...scriptsOf(hooks),
    '.claude/settings.json': { model: 'opus', hooks: byEvent(hooks, String, entry) },
  });
}

/** The same hooks, as a plain `init` leaves them. */
export function adoptedProject(top, name, hooks) {
  const project = plainProject(top, name, hooks);
  project.must(process.execPath, HOOKCTL, 'init');
  return project;
}

/** The same hooks for lefthook and rulesync. */
export function peerProject(top) {
  const jobs = SIXTEEN.filter(({ on }) => on === 'Stop').map((hook) => ({ run: scriptOf(hook) }));
  const names = { UserPromptSubmit: 'beforeSubmitPrompt' };
  const name = (event) => names[event] ?? event[0].toLowerCase() + event.slice(1);
  return makeProject(top, 'peers', {
    ...scriptsOf(SIXTEEN),
    'lefthook.json': { stop: { jobs } },
    '.rulesync/hooks.json': {
      version: 1,
      hooks: byEvent(SIXTEEN, name, (hook) => ({ matcher: hook.match, command: scriptOf(hook) })),
    },
    '.rulesync/permissions.json': { permission: { bash: { 'rm *': 'deny' } } },
  });
}

/** A project whose settings have this many hooks, and eight times as many permission rules. */
export function crowdedProject(top, name, hooks, { isManaged }) {
  const project = makeProject(top, name, {});
  if (isManaged) project.must(process.execPath, HOOKCTL, 'init');
  const file = join(project.cwd, '.claude/settings.json');
  const settings = isManaged ? JSON.parse(readFileSync(file, 'utf8')) : { hooks: {} };
  settings.permissions = { allow: numbers(8 * hooks).map((n) => `Bash(tool${n} run *)`) };
  settings.hooks.PreToolUse = numbers(hooks).map((n) => ({
    matcher: `mcp__server__tool${n}`,
    hooks: [{ type: 'command', command: `echo ${n} >> calls.log` }],
  }));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(settings, null, 2));
  return project;
}

const template = (name) => readFileSync(join(import.meta.dirname, '..', 'templates', 'hooks', name), 'utf8');

/** A project without a baseline, whose hooks are guards and loggers in shell, JavaScript and Python. */
export function scriptedProject(top, name, { hooks: count, rules }) {
  const hooks = numbers(count).map((n) => {
    const [kind, on] = n % 2 ? ['guard', 'PreToolUse'] : ['record', 'PostToolUse'];
    const extension = ['sh', 'mjs', 'py'][n % 3];
    const text = template(`${kind}.${extension}`).replaceAll('{{id}}', `${kind}-${n}`);
    return { on, matcher: `mcp__server__tool${n}`, path: `.claude/hooks/${kind}-${n}.${extension}`, text };
  });
  const entry = ({ matcher, path }) => ({
    matcher,
    hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${path}` }],
  });
  return makeProject(top, name, {
    ...Object.fromEntries(hooks.map(({ path, text }) => [path, text])),
    '.claude/settings.json': {
      model: 'opus',
      permissions: { allow: numbers(rules).map((n) => `Bash(tool${n} run *)`) },
      hooks: byEvent(hooks, String, entry),
    },
  });
}

export const payloadOf = ({ cwd }, event, fields) =>
  JSON.stringify({ session_id: 'bench', transcript_path: '/dev/null', cwd, hook_event_name: event, ...fields });

/** The command by which the client calls the dispatcher for an event, with a payload. */
export function entryOf({ cwd }, event, fields) {
  const groups = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8')).hooks[event];
  const { command } = groups.flatMap(({ hooks }) => hooks).find((hook) => hook.command.includes(` claude ${event} &&`));
  return { argv: ['/bin/sh', '-c', command], input: payloadOf({ cwd }, event, fields) };
}

/** Feeds runs to the ledger a segment at a time. A real dispatch follows each, so that it rolls over and prunes as in use. */
export function recordRuns(project, total) {
  const { argv, input } = entryOf(project, 'UserPromptSubmit', { prompt: 'Go.' });
  const dispatch = () => spawnSync(argv[0], argv.slice(1), { ...project, input });
  dispatch();
  const projects = join(project.home, '.local/state/hookctl/projects');
  const ledger = join(projects, readdirSync(projects)[0], 'ledger');
  const run = (n) => ({
    v: 1,
    kind: 'run',
    time: new Date().toISOString(),
    session: 'old',
    client: 'claude',
    event: n % 2 ? 'PreToolUse' : 'PostToolUse',
    hook: `extra-${n % 484}`,
    outcome: 'ok',
    ms: 3,
  });
  const segment = numbers(10_000)
    .map((n) => `${JSON.stringify(run(n))}\n`)
    .join('');
  for (let written = 0; written < total; written += 10_000) {
    appendFileSync(join(ledger, readdirSync(ledger).sort().at(-1)), segment);
    dispatch();
  }
}
