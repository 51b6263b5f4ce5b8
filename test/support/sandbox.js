// A throwaway project with a home of its own. Nothing here inherits the caller's environment.
import { spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { inProcess } from './in-process.js';
import { SH, STATE_HOME, slashed, variablesOf } from './platform.js';
import { RESIDENT_MODE, StandInClient } from './resident.js';

export const REPOSITORY = join(import.meta.dirname, '..', '..');
export const HOOKCTL = join(REPOSITORY, 'bin', 'hookctl.js');
export const BASELINE = '.hookctl/baseline.yaml';
export const SETTINGS = '.claude/settings.json';

/** Set for the tests that are not about the entries or the `run` script, which call the dispatcher directly. */
const SKIPS_ENTRIES = Boolean(process.env.TEST_SKIPS_ENTRIES);
const ENTRY_FILES = {
  claude: SETTINGS,
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/hookctl.json',
};

/** A payload that the real client sent, such as `recorded('claude', 'PreToolUse.Bash')`. */
export function recorded(client, name) {
  return JSON.parse(readFileSync(join(REPOSITORY, 'test/fixtures/payloads', client, `${name}.json`), 'utf8'));
}

/** Settings with one group of command hooks for each event: `hooksOf({ Stop: ['a.sh', { command, async }] })`. */
export function hooksOf(events, matcher) {
  const handler = (hook) => ({ type: 'command', ...(typeof hook === 'string' ? { command: hook } : hook) });
  return {
    hooks: Object.fromEntries(
      Object.entries(events).map(([event, list]) => [event, [{ matcher, hooks: list.map(handler) }]]),
    ),
  };
}

export const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });

/** A dispatcher's stderr without the lines that hand its hooks' output to the client's record. */
export const withoutRelayed = (stderr) => stderr.replace(/^hookctl output: .*\n/gm, '');

/** Collects a child's output until it ends. */
export function finished(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return new Promise((done) => child.on('close', (code, signal) => done({ code, signal, ...output })));
}

/** A baseline with those of these top-level keys that it lacks. They go last, so that its own lines keep their numbers. */
function withDefaults(baseline, defaults) {
  if (Buffer.isBuffer(baseline)) return baseline;
  if (typeof baseline !== 'string') return { ...defaults, ...baseline };
  if (/^\s*\{/.test(baseline)) return baseline.replace('{', `{${lacking(baseline, defaults, ', ')}`);
  const added = lacking(baseline, defaults, '\n');
  return added ? `${baseline.trimEnd()}\n${added}` : baseline;
}

const lacking = (text, defaults, end) =>
  Object.entries(defaults)
    .filter(([key]) => !new RegExp(`(^|^\\{ ?|^ {2}(?="))"?${key}"?:`, 'm').test(text))
    .map(([key, value]) => `${key}: ${value}${end}`)
    .join('');

const EMPTIED = Symbol('emptied');
const UNPROTECTED = /^ *"?protect"?: false,?\r?\n|(?<=^\{ ?)protect: false, /m;
const PROTECTING = /\/\.?hookctl\//;

/** For JSON.parse: drops the rules that protect hookctl's files, and the lists and maps that held only those. */
function withoutProtection(key, value) {
  if ((key === 'ask' || key === 'denyWrite') && Array.isArray(value) && value.length > 0) {
    const own = value.filter((rule) => !PROTECTING.test(rule));
    return own.length > 0 ? own : EMPTIED;
  }
  const emptied = Object.keys(value ?? {}).filter((name) => value[name] === EMPTIED);
  for (const name of emptied) delete value[name];
  return key && emptied.length > 0 && Object.keys(value).length === 0 ? EMPTIED : value;
}

export class Sandbox {
  constructor(top, name, defaults) {
    this.defaults = defaults;
    /** Set this to give each command and each call a process of its own. */
    this.spawns = Boolean(process.env.TEST_SPAWNS);
    this.top = slashed(top);
    this.root = slashed(join(top, name));
    this.home = slashed(join(top, 'home'));
    // The last keeps the `run` script from finding this machine's own Node and hookctl, as in /usr/local/bin.
    this.env = { ...variablesOf(this.home), HOOKCTL_SYSTEM_ROOT: join(top, 'system') };
    for (const folder of [this.root, this.home]) mkdirSync(folder, { recursive: true });
  }

  /** Relative to the project, or to the sandbox's home after `~/`. */
  path(name) {
    return slashed(name.startsWith('~/') ? join(this.home, name.slice(2)) : resolve(this.root, name));
  }

  /** Objects become JSON, and text that starts with `#!` becomes executable. A baseline gets the sandbox's `defaults`. */
  write(files) {
    for (const [name, given] of Object.entries(files)) {
      const content = name.endsWith('hookctl/baseline.yaml') ? withDefaults(given, this.defaultsFor(name)) : given;
      const data =
        typeof content === 'string' || Buffer.isBuffer(content) ? content : `${JSON.stringify(content, null, 2)}\n`;
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), data);
      if (String(data).startsWith('#!')) chmodSync(this.path(name), 0o755);
    }
    return this;
  }

  /** A baseline that hookctl has made keeps its protection when a test rewrites it. */
  defaultsFor(name) {
    const { protect, ...others } = this.defaults;
    return this.exists(name) && !UNPROTECTED.test(this.raw(name)) ? others : this.defaults;
  }

  raw = (name) => readFileSync(this.path(name), 'utf8');
  /** Without `protect`, these two leave out what only that subject adds to a baseline or to settings. */
  read = (name) => (this.defaults.protect === false ? this.raw(name).replace(UNPROTECTED, '') : this.raw(name));
  json = (name) => JSON.parse(this.read(name), this.defaults.protect === false ? withoutProtection : undefined);
  exists = (name) => existsSync(this.path(name));
  lines = (name) => (this.exists(name) ? this.read(name).split('\n').filter(Boolean) : []);
  remove = (name) => rmSync(this.path(name), { recursive: true });

  /** Makes `name` a symbolic link. */
  link(name, target) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    rmSync(this.path(name), { recursive: true, force: true });
    symlinkSync(this.path(target), this.path(name));
    return this;
  }

  /** Another project of the same user. */
  sibling = (name) => new Sandbox(this.top, name, this.defaults);

  /** A clone of the project's repository, on a machine that has never seen it. */
  clone() {
    const clone = new Sandbox(mkdtempSync(join(this.top, 'machine-')), 'project', this.defaults);
    clone.git('clone', '-q', this.root, '.');
    return clone;
  }

  /** Renames the project's folder. */
  move(name) {
    renameSync(this.root, join(this.top, name));
    return this.sibling(name);
  }

  /** Changes a JSON file as another program would. */
  edit(name, change) {
    const value = JSON.parse(this.raw(name));
    change(value);
    return this.write({ [name]: value });
  }

  /** Every file under a folder with its content and time, to show that nothing was written. */
  snapshot(folder = '.') {
    const paths = readdirSync(this.path(folder), { recursive: true }).map((name) =>
      this.path(join(this.path(folder), name)),
    );
    return Object.fromEntries(
      paths
        .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
        .map((path) => [path, [statSync(path).mtimeMs, readFileSync(path, 'utf8')]]),
    );
  }

  /** The project's folder under hookctl's state home. */
  get state() {
    const projects = this.path(`${STATE_HOME}/projects`);
    return `${projects}/${readdirSync(projects)[0]}`;
  }

  exec(program, args, { cwd = '.', env, input } = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { code: status, stdout, stderr };
  }

  /** Starts a process that is ended with the test. */
  spawn(program, args, { cwd = '.', env } = {}) {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }

  /** Runs the built CLI. A last argument that is an object holds `cwd`, `env` and `input`. */
  hookctl(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    if (args[0] === 'apply') this.client?.dismiss();
    const { cwd = '.', env, input } = options;
    if (this.spawns || input !== undefined || env?.NODE_OPTIONS || args[0] === 'run')
      return this.exec(process.execPath, [HOOKCTL, ...args], options);
    return inProcess('cli', args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
  }

  /** The same, for a step that must succeed. */
  must(...args) {
    const result = this.hookctl(...args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }

  git(...args) {
    const result = this.exec('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args]);
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  }

  /** Writes a baseline and applies it. */
  apply(baseline) {
    this.write({ [BASELINE]: baseline }).must('apply');
    return this;
  }

  /** The runs in the ledger. */
  runs(...filters) {
    return this.must('log', '--json', ...filters)
      .stdout.split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  findings = (...args) => JSON.parse(this.hookctl('doctor', '--json', ...args).stdout).findings;

  /** The command line of the dispatcher's entry for an event. */
  entry(event, client = 'claude') {
    const handlers = this.json(ENTRY_FILES[client]).hooks[event].flatMap((group) => group.hooks ?? group);
    return handlers.find(({ command }) => /hookctl\/run" \w/.test(command)).command;
  }

  payload(event, fields) {
    const start = event === 'SessionStart' && { source: 'startup' };
    return {
      session_id: 'session-1',
      transcript_path: this.path('~/transcript.jsonl'),
      cwd: this.root,
      hook_event_name: event,
      ...start,
      ...fields,
    };
  }

  /** What the dispatcher makes of a call of the project's entry. Undefined where the `run` script has to answer. */
  dispatch(event, client, { cwd = '.', env, input }) {
    const [, call] = /hookctl\/run" (\w+ \w+)/.exec(this.entry(event, client));
    const argv = [this.path('.hookctl'), ...call.split(' ')];
    const { unanswered, ...result } = inProcess('dispatcher', argv, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      input,
    });
    return unanswered ? undefined : result;
  }

  /** Calls the dispatcher's entry for an event as the client does. `reply` is the JSON that it printed, or {}. */
  fire(event, fields = {}, { client = 'claude', command, input, env, cwd } = {}) {
    this.client?.warm();
    const project = {
      ...(client !== 'codex' && { CLAUDE_PROJECT_DIR: this.root, GEMINI_PROJECT_DIR: this.root }),
      ...(client === 'copilot' && { COPILOT_PROJECT_DIR: this.root }),
    };
    const options = {
      cwd,
      env: { ...project, ...this.client?.env, ...env },
      input: input ?? JSON.stringify(this.payload(event, fields)),
    };
    const isQuick = SKIPS_ENTRIES && !command && !this.client && !this.spawns;
    const result =
      (isQuick && this.dispatch(event, client, options)) ||
      this.exec(SH, ['-c', command ?? this.entry(event, client)], options);
    // Copilot CLI takes messages for the user as lines before the reply.
    const progress = result.stdout.match(/^\{"type":"progress".*\n/gm) ?? [];
    const reply = result.stdout.slice(progress.join('').length);
    return {
      ...result,
      reply: reply.startsWith('{') ? JSON.parse(reply) : {},
      ...(progress.length > 0 && { progress: progress.map((line) => JSON.parse(line).message).join('\n') }),
    };
  }

  /**
   * Calls each of an event's entries that match, as a client would: direct, fallback and the dispatcher's. Returns their
   * results, and whether any of them denies. `file` is where the entries are.
   */
  occur(event, fields = {}, { client = 'claude', file = ENTRY_FILES[client], ...options } = {}) {
    const subject = fields.tool_name ?? this.payload(event, fields).source;
    const takes = ({ matcher }) =>
      !matcher || matcher === '*' || !subject || new RegExp(`^(${matcher})$`).test(subject);
    const handlers = (this.json(file).hooks?.[event] ?? []).filter(takes).flatMap((group) => group.hooks ?? group);
    const commands = new Set(handlers.flatMap(({ command, bash }) => bash ?? command ?? []));
    const results = [...commands].map((command) => this.fire(event, fields, { client, command, ...options }));
    const denies = ({ code, stdout }) => code === 2 || /"(deny|block)"/.test(stdout);
    return {
      results,
      isDenied: results.some(denies),
      said: results.map(({ stdout, stderr }) => stdout + stderr).join(''),
    };
  }

  /** As `fire`, without waiting. Returns the child process; pass it to `finished`. */
  launch(event, fields = {}, command = this.entry(event)) {
    this.client?.warm();
    const child = this.spawn(SH, ['-c', command], {
      env: { CLAUDE_PROJECT_DIR: this.root, ...this.client?.env },
    });
    child.stdin.end(JSON.stringify(this.payload(event, fields)));
    return child;
  }
}

/**
 * Its baselines have the version that `init` writes. With `record`, all their hooks go through the dispatcher.
 * Without `protect` they ask for no rules that protect hookctl's files, so that settings hold only what a test is about.
 * `whenDone` takes the function that removes it. By default that is when the test ends.
 */
export function sandbox(
  files = {},
  { name = 'project', whenDone = onTestFinished, resident = RESIDENT_MODE, record, protect } = {},
) {
  // The temporary folder lies behind a link on macOS, and may have a short name on Windows.
  const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'hookctl-test-')));
  const box = new Sandbox(top, name, {
    version: 3,
    ...(!protect && { protect: false }),
    ...(record && { record }),
    ...(resident && { resident }),
  });
  if (resident) box.client = new StandInClient(box);
  whenDone(() => {
    box.client?.end();
    // A process that is still leaving may write to it once more.
    return vi.waitFor(() => rmSync(top, { recursive: true, force: true }), { timeout: 10_000 });
  });
  return box.write(files);
}

/** A sandbox for tests of the dispatcher and its ledger. */
export const recording = (files, options) => sandbox(files, { ...options, record: true });
