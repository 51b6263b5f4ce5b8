import type { OwnLayer } from '../baseline/own-layer.js';
import { canonicalEvents } from '../clients/canonical/events.js';
import { canonicalProtocol } from '../clients/canonical/protocol.js';
import { withoutFallback } from '../clients/common/entry-text.js';
import { hasPowerShellPart, withoutPowerShellPart } from '../clients/common/powershell-part.js';
import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { currentFolder, isCurrentFile, runsInCurrentProfile } from '../clients/profiles.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { Handler } from '../clients/types/diagnostics.js';
import type { HookProtocol, OtherHost } from '../clients/types/protocol.js';
import type { HookSource } from '../clients/types/sources.js';
import type { ClientId } from '../model/clients.js';
import { resolvedArguments, resolvedCommand } from '../model/command.js';
import { type EventName, rulesOf } from '../model/events.js';
import { placeIn } from '../model/hook-forms.js';
import type { HookSpec } from '../model/hook-spec.js';
import { type Action, allSteps, type Scope, type Step } from '../model/plan.js';
import { pluginSource } from '../model/plugins.js';
import { callsHookctl, type PlacedRegistration, type Registration, readFallback } from '../model/registration.js';
import { textField } from '../model/verdict.js';
import type { Plan } from '../plan/compile.js';
import { formOn } from '../plan/hooks.js';
import { type Trace, traceShell } from '../shell/trace.js';
import { UNKNOWN, type Variables } from '../shell/values.js';
import { type JsonObject, type KeyPath, startsWithPath, valueAt } from '../support/json.js';
import { basename } from '../support/path.js';
import { homeFolder } from '../support/paths.js';
import { matchEntries } from '../sync/compare/match-entries.js';
import { nameHook } from '../sync/naming/ids.js';
import { asCommand, innerCommand, type Launch, launchesOf, withShippedCopy } from './analysis/launches.js';
import { asPosixLine } from './analysis/powershell-text.js';
import { brief } from './brief.js';
import type { LoadedFile } from './disk.js';
import { gitBashFor, prefersGitBash } from './this-windows.js';

export interface ClientSource extends HookSource {
  client: ClientId;
  /** The hook is part of a plugin whose source this project is, and runs in other people's projects. */
  isPublished?: boolean;
  /** The other clients that read the same file. */
  sharedWith?: ClientId[];
}

export type LoadedClientFile = ClientSource & LoadedFile;

export interface HookCommand {
  /** Shell code. An argument list is given as the code that means the same. */
  code: string;
  /** Set when there is no shell. */
  argv?: string[];
  /** On this machine PowerShell runs the command. `code` is then the line for sh that starts the same programs. */
  inPowerShell?: true;
  /** The trace of the command itself, and then of each `sh -c` in it. */
  traces: [Trace, ...Trace[]];
  launches: Launch[];
  variables: Variables;
}

function failsClosed(client: ClientId, fields: JsonObject): boolean {
  const { failClosedField } = DIAGNOSTICS[client];
  return failClosedField !== undefined && fields[failClosedField] === true;
}

/** One hook on one event, whether a baseline declares it or a client's file registers it. */
export interface FoundHook extends Handler {
  id: string;
  /** The hook's name, for the start of a sentence. */
  name: string;
  /** Its name in a list. */
  label: string;
  client: ClientId;
  scope: Scope['kind'];
  /** `project`, `user`, `local`, `plugin:NAME`, `skill:NAME` or `agent:NAME`. */
  source: string;
  /** The hook speaks another protocol than Claude Code's. */
  usesDialect: boolean;
  /** The hook is judged by what either of the programs that run it sends and reads. */
  isForEitherHost?: true;
  failClosed: boolean;
  /** Set only when the hook declares a timeout. */
  timeoutMs?: number;
  command?: HookCommand;
  /** The key under which the client's file has the command. */
  commandKey?: string;
  /** For a script that hookctl starts: the fields of the entry from which the client would start it. */
  plainFields?: JsonObject;
  /** The file from which the client starts the hook. For a hook that hookctl starts, the baseline. */
  entryFile: string;
  origin: { step: Step; plan: Plan } | { entry: PlacedRegistration; source: LoadedClientFile };
  /** Where a field is written, by its name in a client's entry. */
  place(key?: string): { file: string; line?: number };
}

/** Where hooks would run: the project, unless doctor looks at the user's scope alone. */
export interface HookSurroundings {
  scope: Scope;
  project: string | undefined;
  /** The folder that a hook starts in, where its entry names one. */
  folder?: string;
  /** The `env` of the settings files. */
  env: JsonObject;
  /** The hooks are judged as this machine, which is Windows, would start them. */
  onWindows?: boolean;
  /** Set when the hooks are this layer's, and so run in other people's projects. */
  layer?: OwnLayer;
}

export const BASELINE_KEYS: Record<string, string> = {
  command: 'run',
  args: 'run',
  matcher: 'match',
  timeout: 'timeout',
};
const PLUGIN_PLACEHOLDERS = ['CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA'];

function readCommand(
  run: string | string[],
  around: Omit<HookSurroundings, 'scope'> & { base?: string },
  client: ClientId,
  pluginRoot?: string,
): HookCommand {
  const { project = UNKNOWN, env, folder } = around;
  const known = new Map<string, unknown>([
    ...Object.entries(env),
    ['HOME', homeFolder()],
    ['PWD', '.'],
    ['CLAUDE_PROJECT_DIR', project],
    [RUNTIMES[client].projectVariable ?? 'CLAUDE_PROJECT_DIR', project],
    ...(DIAGNOSTICS[client].plugins?.rootVariables ?? []).map((name) => [name, pluginRoot] as const),
  ]);
  const variables: Variables = { repository: project, folder, get: (name) => known.get(name)?.toString() };
  // In an extension's command, ${/} stands for the separator of paths.
  const code =
    typeof run === 'string' ? run.replace(/\$\{(\/|pathSeparator)\}/g, '/') : asCommand(run, PLUGIN_PLACEHOLDERS);
  const filled = DIAGNOSTICS[client].filledPlaceholders?.(pluginRoot !== undefined);
  const outer = traceShell(code, { ...variables, filled });
  const traces: HookCommand['traces'] = [outer, ...outer.calls.flatMap((call) => innerCommand(call, variables) ?? [])];
  const launches = traces
    .flatMap((trace) => launchesOf(trace, around.base ?? around.project))
    .map((launch) => withShippedCopy(launch, around.project));
  return { code, argv: typeof run === 'string' ? undefined : run, traces, launches, variables };
}

/** The command as this machine starts it. Undefined for code of PowerShell's that doctor cannot follow. */
function commandHere(fields: JsonObject, ...[run, around, client, root]: Parameters<typeof readCommand>) {
  if (!around.onWindows || typeof run !== 'string') return readCommand(run, around, client, root);
  const isGenerated = hasPowerShellPart(fields);
  const own = isGenerated ? undefined : DIAGNOSTICS[client].windows.ownCommand?.(fields);
  if (!own && prefersGitBash(client) && gitBashFor(client, around.env)) return readCommand(run, around, client, root);
  const line = isGenerated ? run : asPosixLine(String(own ?? run));
  return line === undefined ? undefined : { ...readCommand(line, around, client, root), inPowerShell: true as const };
}

type Starter = Pick<FoundHook, 'client' | 'scope'>;

/** The folder that an entry starts in, where that is not the project: by a field of its own, or by its file. */
export function folderOf(fields: JsonObject, { client, scope }: Starter): string | undefined {
  if (scope === 'user' && RUNTIMES[client].startsInUserFolder) return currentFolder(client);
  return CLIENTS[client].standaloneFields.includes('cwd') ? textField(fields, 'cwd') : undefined;
}

const startingFor = (fields: JsonObject, starter: Starter, around: HookSurroundings): HookSurroundings => ({
  ...around,
  folder: folderOf(fields, starter),
});

function resolvedRun(action: Action, context: { project: string; session: string }): string | string[] | undefined {
  if (action.kind === 'shell') return resolvedCommand(action, context);
  return action.kind === 'exec' ? resolvedArguments(action, context) : undefined;
}

/** The entry from which the client starts a direct hook. */
interface DirectEntry {
  /** The entry in the live file, or else the one that a session start would write. */
  entry: Registration;
  file: string;
  /** The hook as it would be judged without a baseline. */
  live?: FoundHook;
  /** An imported command stays as it was written, without the prefix that leads to its script. */
  isAsWritten: boolean;
}

function directEntries({ files }: Plan, loaded: readonly LoadedClientFile[], around: HookSurroundings) {
  const entries = new Map<string, DirectEntry>();
  const plainFields = new Map<string, JsonObject>();
  for (const desired of files) {
    if (desired.kind !== 'data' || !isCurrentFile(desired)) continue;
    const source = loaded.find(({ path, client }) => path === desired.path && client === desired.client);
    for (const { wanted, found, isSameHook } of matchEntries(desired, source?.value ?? {}).matches) {
      if (!wanted?.id) continue;
      const key = `${desired.client} ${wanted.event} ${wanted.id}`;
      if (readFallback(wanted)) plainFields.set(key, withoutFallback((isSameHook && found[0]) || wanted).handler);
      if (callsHookctl(wanted)) continue;
      const own = isSameHook ? found.find((each) => !callsHookctl(each)) : undefined;
      entries.set(key, {
        entry: own ?? wanted,
        file: desired.path,
        live: own && source && entryHook(own, source, startingFor(own.handler, source, around)),
        isAsWritten: own !== undefined && own.handler.command !== wanted.handler.command,
      });
    }
  }
  return { entries, plainFields };
}

export function baselineHooks(plan: Plan, around: HookSurroundings, files: readonly LoadedClientFile[]): FoundHook[] {
  const { entries, plainFields } = directEntries(plan, files, around);
  const { scope, baseline } = plan;
  const context = { project: around.project ?? scope.root, session: '' };
  const steps = allSteps(plan.chains).filter(({ step, client }) => runsInCurrentProfile(step, client));
  const byId = new Map(plan.hooks.map((hook) => [hook.id, hook]));
  return steps.map(({ client, event, step }): FoundHook => {
    const { id, action, standalone = {} } = step;
    const form = formOn(byId.get(id), client, event) ?? { spec: {}, places: {} };
    const spec: HookSpec = form.spec;
    const key = `${client} ${CLIENTS[client].events[event] ?? event} ${id}`;
    const { entry, file, live, isAsWritten } = entries.get(key) ?? {};
    const run = resolvedRun(action, context);
    // Nothing is known of the projects that extend a layer, but its own scripts must be beside it.
    const elsewhere = around.layer && 'base' in action && { project: undefined, base: action.base };
    const where = {
      ...startingFor(standalone, { client, scope: step.usesDialect ? scope.kind : 'project' }, around),
      ...elsewhere,
    };
    const declared = run && !isAsWritten ? commandHere(standalone, run, where, client) : undefined;
    const keyPath = (key: string): KeyPath => (BASELINE_KEYS[key] ? [BASELINE_KEYS[key]] : ['standalone', key]);
    // What the client ignores is not imported, and so is written only in the entry.
    const isOnlyLive = (key: string) =>
      valueAt(spec as JsonObject, keyPath(key)) === undefined &&
      (key === 'matcher' ? live?.matcher : live?.fields[key]) !== undefined;
    return {
      id,
      name: `Hook "${id}"`,
      label: `"${id}"`,
      client,
      event,
      matcher:
        action.kind === 'builtin'
          ? step.match
          : (spec.match ?? (step.direct && !rulesOf(event).matchField ? live?.matcher : undefined)),
      fields: entry?.handler ?? standalone,
      plainFields: plainFields.get(key),
      groupFields: entry?.groupFields,
      inPlugin: false,
      scope: scope.kind,
      source: scope.kind,
      usesDialect: Boolean(step.usesDialect),
      failClosed: step.failClosed || failsClosed(client, entry?.handler ?? standalone),
      timeoutMs: live?.timeoutMs ?? (spec.timeout === undefined ? undefined : step.timeoutMs),
      command: isAsWritten ? live?.command : declared,
      commandKey: live?.commandKey,
      entryFile: file ?? baseline.file,
      origin: { step, plan },
      place: (key) =>
        key && live && isOnlyLive(key)
          ? live.place(key)
          : baseline.locate(['hooks', id, ...placeIn(form, key ? keyPath(key) : [])]),
    };
  });
}

function sourceOf({ component, plugin, scope, client, path }: LoadedClientFile, around: HookSurroundings): string {
  if (component) return `${component.kind}:${component.name}`;
  if (plugin) return pluginSource(plugin.name);
  return around.project && path === CLIENTS[client].files(around.scope).overrides?.path ? 'local' : scope;
}

function ownerOf({ component, plugin }: LoadedClientFile): string {
  if (component) return ` of the ${component.kind} ${component.name}`;
  return plugin ? ` of the plugin ${plugin.name}` : '';
}

function scriptName(command: HookCommand | undefined): string | undefined {
  const launch = command?.launches.at(-1);
  const { text = '', value = '' } = launch?.call.words[launch.index] ?? {};
  // A shell drops the backslashes that were meant to separate folders.
  const path = /\\[\w.]/.test(text) ? text.replace(/["']/g, '') : value;
  return /(?:^|[\\/])([^\\/$]+)$/.exec(path)?.[1] ?? (launch?.path && basename(launch.path));
}

export function entryHook(entry: PlacedRegistration, source: LoadedClientFile, around: HookSurroundings): FoundHook {
  const { client, plugin, component } = source;
  const { handler, matcher, groupFields } = entry;
  const { command: line, args, timeout, type, shell } = withoutPowerShellPart(handler);
  const { events, eventAliases = {}, hookFile } = CLIENTS[client];
  const run = Array.isArray(args) ? [line, ...args].map(String) : line;
  const isCommand = type === 'command' && typeof line === 'string' && shell !== 'powershell';
  const root = plugin?.root ?? component?.root;
  const where = source.isPublished ? { project: undefined, env: {}, onWindows: around.onWindows } : around;
  const command = isCommand ? commandHere(handler, run as string | string[], where, client, root) : undefined;
  const [event] = canonicalEvents(events, canonicalEvents(eventAliases, entry.event)[0]);
  const label = scriptName(command) || (typeof line === 'string' ? `\`${brief(line, 40)}\`` : `of type ${type}`);
  return {
    id: nameHook(entry),
    name: `The ${entry.event} hook ${label}${ownerOf(source)}`,
    label,
    client,
    // An agent's own Stop is a subagent's.
    event: component?.kind === 'agent' && event === 'Stop' ? 'SubagentStop' : event,
    matcher,
    fields: handler,
    groupFields,
    inPlugin: Boolean(plugin),
    component,
    scope: source.scope,
    source: sourceOf(source, around),
    usesDialect: !RUNTIMES[client].speaksCanonical,
    failClosed: handler.onFailure === 'block' || failsClosed(client, handler),
    timeoutMs: typeof timeout === 'number' ? timeout * DIAGNOSTICS[client].timeoutUnitMs : undefined,
    command,
    commandKey: String(hookFile.fieldPath(entry, 'command', source.value).at(-1)),
    entryFile: source.path,
    origin: { entry, source },
    place: (key) => ({ file: source.path, line: source.line(hookFile.fieldPath(entry, key ?? '')) }),
  };
}

/** The hooks of a client's file, without the baseline's entries and those that the client drops. */
export function fileHooks(source: LoadedClientFile, plans: readonly Plan[], around: HookSurroundings): FoundHook[] {
  const { value, client, path } = source;
  if (!value) return [];
  const desired = plans.flatMap(({ files }) => files).filter((file) => file.path === path);
  const own = desired.flatMap((file) => (file.kind === 'data' ? matchEntries(file, value).matches : []));
  // A direct hook whose entry was edited is still one hook. `registration-missing` reports the edit.
  const taken = own.filter(({ wanted, isSameHook }) => isSameHook || (wanted && !callsHookctl(wanted)));
  const written = new Set(taken.flatMap(({ found }) => found.map((entry) => entry.path.join())));
  const dropped = CLIENTS[client].faults(value, path).map(({ remove }) => remove);
  return CLIENTS[client].hookFile
    .read(value)
    .filter((entry) => !callsHookctl(entry) && !written.has(entry.path.join()))
    .filter((entry) => !dropped.some((prefix) => startsWithPath(entry.path, prefix)))
    .map((entry) => entryHook(entry, source, startingFor(entry.handler, source, around)));
}

/** The fields that tie a finding to a hook, and to the line of one of its keys. */
export function about(hook: FoundHook, key?: string): { hook: string; file: string; line?: number } {
  const { file, line } = hook.place(key);
  return { hook: hook.id, file, line };
}

export const stepOf = ({ origin }: FoundHook): Step | undefined => ('step' in origin ? origin.step : undefined);

export const scriptsOf = ({ command }: FoundHook) => (command?.launches ?? []).flatMap(({ path }) => path ?? []);

/** Whether hookctl starts the hook, and so makes up for what its client lacks. */
export const isDispatched = ({ origin }: FoundHook) => 'step' in origin && !origin.step.direct;

export const sourceFileOf = ({ origin }: FoundHook): LoadedClientFile | undefined =>
  'source' in origin ? origin.source : undefined;

/** The other program that runs the hook's entry. */
export function otherHostOf(hook: FoundHook): OtherHost | undefined {
  const host = DIAGNOSTICS[hook.client].protocol.otherHost;
  return hook.usesDialect && host?.runs(hook) ? host : undefined;
}

/** The protocol that the hook is written for. */
export function protocolOf(hook: FoundHook): HookProtocol {
  const own = DIAGNOSTICS[hook.client].protocol;
  // A guest gives its host's hooks its own input, and hookctl takes their replies as the host would.
  if (stepOf(hook)?.isHosted && isDispatched(hook)) return { ...canonicalProtocol, absentField: own.absentField };
  // This guest translates its host's matchers.
  if (stepOf(hook)?.isHosted && RUNTIMES[hook.client].guest?.matches) return { ...own, examineMatcher: undefined };
  if (!hook.usesDialect) return canonicalProtocol;
  return (hook.isForEitherHost && otherHostOf(hook)?.widen(own, hook.event)) || own;
}

/** The name of an event in the protocol that the hook is written for. */
export const eventNameFor = ({ usesDialect, client }: FoundHook, event: EventName): string =>
  (usesDialect && CLIENTS[client].events[event]) || event;
