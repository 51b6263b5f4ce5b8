// The hooks that a client does not load, because their entry is malformed or misplaced. Whoever corrects the entry gets
// the faults of its code next, so doctor names those at once.

import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { CLIENT_IDS } from '../model/clients.js';
import { callsHookctl } from '../model/registration.js';
import { isObject, type Json, type KeyPath, valueAt } from '../support/json.js';
import { nearest } from '../support/suggest.js';
import { fileFaults } from './analysis/file-faults.js';
import type { DoctorContext } from './context.js';
import type { Finding } from './finding.js';
import { withDistinctIds } from './hook-ids.js';
import { entryHook, type FoundHook, type LoadedClientFile, scriptsOf } from './hooks.js';
import type { RuleContext } from './rule.js';
import { type FindingId, RULES } from './rules/index.js';
import { runRules } from './runner.js';

const ABOUT_CODE: FindingId[] = [
  'syntax-error',
  'script-missing',
  'path-relative',
  'variable-unset',
  'input-misread',
  'guard-cannot-block',
  'guard-gap',
  'guard-overreach',
  'changes-missed',
  'shell-pitfall',
  'stop-loop',
  'reply-ignored',
  'event-mistaken',
];
const SET_ASIDE = /^[_$/]|disabled|off|backup|example/i;

/** What people call the events around an edit, when they guess their names. */
const AROUND_EDIT = /^(?:(pre|before)|post|after)[-_]?(file)?[-_]?(edit|write|save)$/i;

function editEventIn(path: KeyPath, { client }: LoadedClientFile): string | undefined {
  const guess = path.map((key) => AROUND_EDIT.exec(String(key))).find(Boolean);
  return guess ? CLIENTS[client].events[guess[1] ? 'PreToolUse' : 'PostToolUse'] : undefined;
}

const plain = (name: string) => name.replace(/[-_]/g, '').toLowerCase();

/** The event that a name misspells, or the only one that it is short for. */
function eventMeant(name: string, events: string[]): string | undefined {
  const longer = /[a-z][-_A-Z]/.test(name) ? events.filter((event) => plain(event).startsWith(plain(name))) : [];
  return nearest(name, events) ?? (longer.length === 1 ? longer[0] : undefined);
}

/** The commands at or under a path, each with the event and the matcher that are written on the way to it. */
function hooksUnder(path: KeyPath, source: LoadedClientFile, context: DoctorContext): FoundHook[] {
  const at = (keys: KeyPath): Json | undefined => valueAt(source.value, keys);
  const value = at(path);
  if (typeof value !== 'object' || value === null || SET_ASIDE.test(String(path.at(-1) ?? ''))) return [];
  const commandKey = ['command', 'script'].find((key) => typeof at([...path, key]) === 'string');
  if (!isObject(value) || !commandKey)
    return Object.keys(value).flatMap((key) =>
      hooksUnder([...path, Array.isArray(value) ? Number(key) : key], source, context),
    );
  const written = (key: string) =>
    path.map((_, depth) => at([...path.slice(0, depth + 1), key])).findLast((each) => typeof each === 'string');
  const events = Object.values(CLIENTS[source.client].events);
  const stated = written('event');
  const named = (stated ? [stated] : path).map((key) => key && eventMeant(String(key), events)).find(Boolean);
  const event = named || editEventIn(path, source);
  if (!event || value.enabled === false) return [];
  const entry = {
    event,
    matcher: written('matcher') ?? (named ? undefined : 'Edit|Write'),
    handler: { ...value, type: 'command', command: String(value[commandKey]) },
    path,
  };
  if (callsHookctl(entry)) return [];
  const place = () => ({ file: source.path, line: source.line([...path, commandKey]) });
  return [{ ...entryHook(entry, source, context), place }];
}

function misplacedFiles({ scope, disk, files }: DoctorContext): LoadedClientFile[] {
  return CLIENT_IDS.flatMap((client) =>
    DIAGNOSTICS[client]
      .misplacedFiles(scope)
      .filter((path) => disk.isFile(path) && !files.some((each) => disk.isSameFile(each.path, path)))
      .map((path) => ({ path, format: 'jsonc' as const, client, scope: scope.kind }))
      .map((source) => ({ ...source, ...disk.load(source) }))
      // Such a file is a plugin's.
      .filter(({ text }) => !text.includes('PLUGIN_ROOT')),
  );
}

function dormantHooks(context: DoctorContext): FoundHook[] {
  const { files, hooks } = context;
  const found = [
    ...fileFaults(context).flatMap(({ source, fault }) => hooksUnder(fault.remove, source, context)),
    ...files.flatMap((source) =>
      Object.keys(source.value ?? {}).flatMap((key) => (key === 'hooks' ? [] : hooksUnder([key], source, context))),
    ),
    ...misplacedFiles(context).flatMap((source) => hooksUnder([], source, context)),
  ];
  // Code that also runs from a sound entry is judged there.
  const live = new Set(hooks.flatMap((hook) => [hook.command?.code, ...scriptsOf(hook)]));
  const dormant = found.filter((hook) => ![hook.command?.code, ...scriptsOf(hook)].some((each) => live.has(each)));
  return withDistinctIds([...hooks, ...dormant]).slice(hooks.length);
}

export async function dormantFindings(
  context: Omit<RuleContext, 'ruleIds' | 'skipped' | 'failures'>,
): Promise<Finding[]> {
  const hooks = dormantHooks(context);
  if (hooks.length === 0) return [];
  const rules = RULES.filter(({ id }) => ABOUT_CODE.includes(id));
  return (await runRules(rules, { ...context, hooks }))
    .filter(
      ({ id, hook, severity }) =>
        ABOUT_CODE.includes(id) && severity !== 'info' && hooks.some((each) => each.id === hook),
    )
    .map((finding) => ({
      ...finding,
      severity: 'warning',
      message: `${finding.message} That will show once the client loads its entry.`,
      isConditional: true,
      repair: undefined,
    }));
}
