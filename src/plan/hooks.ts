import type { Baseline } from '../baseline/load.js';
import { installerAt, packageFolderOf } from '../baseline/packages.js';
import { show, validate } from '../baseline/validate.js';
import { BUILTINS } from '../builtins/definitions.js';
import { isBuiltinName } from '../builtins/names.js';
import { matcherProblem } from '../builtins/option-types.js';
import type { CompileContext, Listener } from '../builtins/types.js';
import { KNOWN_EVENTS } from '../clients/index.js';
import { guestsOf, RUNTIMES } from '../clients/runtimes.js';
import { compileExpectations } from '../evidence/expectations.js';
import { jsonFormat, jsonLines } from '../formats/json.js';
import { readText } from '../formats/read.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import { asEvent, rulesOf } from '../model/events.js';
import { type Form, formsOf, placeIn, type WrittenHook } from '../model/hook-forms.js';
import type { HookSpec } from '../model/hook-spec.js';
import type { Action, Expectation } from '../model/plan.js';
import { scriptsInArguments, scriptsInCommand } from '../shell/scripts.js';
import type { Fail } from '../support/errors.js';
import { UserError } from '../support/errors.js';
import { stampOf } from '../support/files.js';
import { isObject, toList, valueAt } from '../support/json.js';
import { displayPath, expandPath, isInside } from '../support/paths.js';
import { isLinkedWorktree, repositoryOf } from '../support/repository.js';
import { nearest, suggestion } from '../support/suggest.js';

/** A baseline hook as it is on some clients and events, checked and resolved, before it is placed in any chains. */
export interface HookForm extends Form {
  id: string;
  action: Action;
  listeners: Listener[];
  expect: Expectation[];
}

/** Most hooks have one form. Of one that has more, `spec` and `action` are the first's, with all their events. */
export interface Hook extends Pick<HookForm, 'id' | 'spec' | 'action' | 'listeners'> {
  forms: HookForm[];
}

type Work = Pick<HookForm, 'action' | 'listeners'>;

export const formOn = (hook: Hook | undefined, client: ClientId, event: EventName) =>
  hook?.forms.find(
    ({ spec, listeners }) =>
      toList(spec.clients ?? client).includes(client) && listeners.some((each) => each.event === event),
  );

const HOOK_ID = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:-]{0,99}$/u;
/** Client fields that have a hook key of their own. */
const OWN_KEYS: Record<string, string> = { matcher: 'match', timeout: 'timeout', statusMessage: 'statusMessage' };

/** A baseline, with the unsaved drafts of the files that it reads. */
type Source = Baseline & { drafts: ReadonlyMap<string, string> };

function builtinContext(id: string, { match }: HookSpec, baseline: Source, fail: Fail): CompileContext {
  const base = baseline.baseOf(['hooks', id, 'with'], ['hooks', id, 'use']);
  const read = (path: string) => {
    const file = expandPath(path, { base, project: baseline.scope.root, session: '' });
    baseline.stamps[file] = stampOf(file);
    const missing = `hook "${id}" needs ${displayPath(file)}, which does not exist. Create it, or correct the path.`;
    return { file, text: baseline.drafts.get(file) ?? readText(file) ?? fail([], missing) };
  };
  return {
    match,
    base,
    fail,
    read,
    readJson(path, schema) {
      const { file, text } = read(path);
      const failInFile: Fail = (at, message) => {
        throw new UserError(message, { file, line: jsonLines(text)(at) });
      };
      return { value: validate(schema, jsonFormat.parse(text, file), failInFile), fail: failInFile };
    },
  };
}

function compileBuiltin(id: string, spec: HookSpec, name: string, baseline: Source, fail: Fail): Work {
  const builtin = isBuiltinName(name) ? BUILTINS[name] : undefined;
  if (!builtin) return fail(['use'], `there is no built-in "${name}". ${suggestion(name, Object.keys(BUILTINS))}`);
  const needless = (['on', 'run', 'standalone', 'dialect', 'cleanup'] as const).find((key) => spec[key] !== undefined);
  if (needless) fail([needless], `hook "${id}" uses a built-in, which sets that key itself. Remove "${needless}".`);
  if (spec.match !== undefined && !builtin.takesMatch)
    fail(['match'], `"${name}" chooses its own events and tools, so "match" would do nothing. Remove it.`);
  const context = builtinContext(id, spec, baseline, (path, message) => fail(['with', ...path], message));
  const given = validate(builtin.options, spec.with ?? {}, context.fail, ['hooks', id, 'with']);
  const { options, listeners } = builtin.compile(given, context);
  // The plan is stored as JSON, and a plan that was just compiled must equal one that was read back.
  return { action: { kind: 'builtin', name, options: JSON.parse(JSON.stringify(options)) }, listeners };
}

function checkEvents(id: string, spec: HookSpec, fail: Fail): EventName[] {
  const events = [...new Set(toList(spec.on))].map(asEvent);
  if (events.length === 0) fail(['on'], `hook "${id}" has no event. Add one, such as "on: Stop".`);
  for (const event of events) {
    // An event that is newer than this hookctl can still be registered, standalone.
    const isNewer = spec.standalone && /^[A-Z][A-Za-z]+$/.test(event) && !nearest(event, KNOWN_EVENTS);
    if (!KNOWN_EVENTS.includes(event) && !isNewer)
      fail(['on'], `"${event}" is not an event. ${suggestion(event, KNOWN_EVENTS)}`);
    if (spec.cleanup && rulesOf(event).unmerged) {
      fail(['cleanup'], `each ${event} hook is standalone, so "${id}" cannot be made to run last. Remove "cleanup".`);
    }
  }
  return events;
}

function compileAction(id: string, form: Form, baseline: Baseline, fail: Fail): Action {
  const { run, standalone, dialect } = form.spec;
  const at = ['hooks', id, ...placeIn(form, ['run'])];
  const { isFixed } = baseline.layers.findLast(({ value }) => valueAt(value, at) !== undefined) ?? {};
  const place = { base: baseline.baseOf(at), ...(isFixed && { isFixed }) };
  const fields = isObject(standalone) ? standalone : {};
  const misplaced = Object.keys(OWN_KEYS).find((name) => name in fields);
  if (misplaced)
    fail(
      ['standalone', misplaced],
      `move "${misplaced}" out of "standalone": write "${OWN_KEYS[misplaced]}" on the hook.`,
    );
  if (run === undefined) {
    if (fields.type === undefined) fail([], `hook "${id}" has nothing to do. Give it "run" or "use".`);
    return { kind: 'client' };
  }
  if (fields.command !== undefined || fields.args !== undefined || (fields.type ?? 'command') !== 'command') {
    fail(['standalone'], `hook "${id}" has both "run" and a handler of its own under "standalone". Keep one.`);
  }
  if (Array.isArray(run)) return { kind: 'exec', argv: run, ...place, scripts: scriptsInArguments(run) };
  if (/^[“”‘’]/.test(run)) fail(['run'], `the command of "${id}" starts with a curly quote. Use straight quotes.`);
  // A hook with a folder of its own finds its scripts there.
  return { kind: 'shell', command: run, ...place, scripts: fields.cwd && dialect ? [] : scriptsInCommand(run) };
}

/** A worktree may take a package's rules from its main checkout. But the committed entries look for its scripts here. */
function checkScriptsAreHere(action: Action, { scope }: Baseline, fail: Fail): Action {
  const top =
    'scripts' in action &&
    action.scripts.length > 0 &&
    !action.isFixed &&
    packageFolderOf(`${action.base}/`) &&
    repositoryOf(scope.root);
  if (top && scope.kind === 'project' && isLinkedWorktree(top) && !isInside(top, action.base))
    fail(
      ['run'],
      `this package's scripts are not installed in this worktree. Run \`${installerAt(scope.root)} install\` here, or \`hookctl vendor\`.`,
    );
  return action;
}

function problemOfMatcher({ match, dialect }: HookSpec): string | undefined {
  if (!match) return undefined;
  if (/^[“”‘’]/.test(match)) return 'Use straight quotes.';
  const own = dialect && RUNTIMES[dialect].dialect;
  return own && !own.matcherProblem(match) ? undefined : matcherProblem(match);
}

function checkId(id: string, fail: Fail): void {
  if (id in Object.prototype)
    fail([], `${show(id)} cannot be a hook id, because JavaScript reserves it. Choose another.`);
  if (!HOOK_ID.test(id))
    fail(
      [],
      `${show(id)} cannot be a hook id. Start it with a letter or a digit, and use only those, "-", "_", "." and ":".`,
    );
}

function compileForm(id: string, form: Form, baseline: Source): Form & Work {
  const { spec } = form;
  const fail: Fail = (path, message) => baseline.fail(['hooks', id, ...placeIn(form, path)], message);
  const problem = problemOfMatcher(spec);
  if (problem) fail(['match'], `the matcher of "${id}" is ${show(spec.match ?? '')}. ${problem}`);
  if (spec.cleanup && spec.standalone)
    fail(['standalone'], `a standalone hook has no place in the order, so "${id}" cannot also be "cleanup".`);
  if (spec.with && !spec.use) fail(['with'], `hook "${id}" has "with" but no "use".`);

  const listen = (event: EventName): Listener => ({ event, match: spec.match, ...(spec.cleanup && { cleanup: true }) });
  const work = spec.use
    ? compileBuiltin(id, spec, spec.use, baseline, fail)
    : {
        listeners: checkEvents(id, spec, fail).map(listen),
        action: checkScriptsAreHere(compileAction(id, form, baseline, fail), baseline, fail),
      };
  if (spec.expect && work.action.kind === 'client')
    fail(['expect'], `the client runs "${id}" itself, so hookctl cannot see its evidence.`);
  if (spec.record && work.action.kind === 'client')
    fail(['record'], `the client runs "${id}" itself, so hookctl cannot record it. Remove "record".`);
  return { ...form, ...work };
}

/** A form in its own client's dialect also runs on that client's guests, unless they have forms of their own. */
function withGuestClients(form: Form, all: readonly Form[], { scope }: Baseline): Form {
  const { dialect, clients } = form.spec;
  if (!dialect || !form.places.dialect || !form.places.clients || dialect !== clients) return form;
  const guests = guestsOf(dialect, scope).filter((guest) => !all.some(({ spec }) => spec.clients === guest));
  return { ...form, spec: { ...form.spec, clients: [dialect, ...guests] } };
}

function compileHook(id: string, written: WrittenHook, baseline: Source): Hook {
  const fail: Fail = (path, message) => baseline.fail(['hooks', id, ...path], message);
  checkId(id, fail);
  const compiled = formsOf(written).map((form, _index, all) =>
    compileForm(id, withGuestClients(form, all, baseline), baseline),
  );
  const listeners = compiled.flatMap((form) => form.listeners);
  const events = [...new Set(listeners.map(({ event }) => event))];
  const expect = compileExpectations(written.expect, events, fail);
  const forms = compiled.map((form) => ({ ...form, id, expect }));
  const { spec, action } = forms[0] as HookForm;
  const clients = spec.clients && [...new Set(forms.flatMap((form) => toList(form.spec.clients)))];
  return { id, action, listeners, forms, spec: forms.length > 1 ? { ...spec, on: events, clients } : spec };
}

export function compileHooks(baseline: Baseline, drafts: Source['drafts']): Hook[] {
  const specs = baseline.value.hooks ?? {};
  return baseline.hookIds.flatMap((id) => {
    const spec = Object.hasOwn(specs, id)
      ? specs[id]
      : baseline.fail(['hooks', id], `${show(id)} cannot be a hook id.`);
    return spec ? [compileHook(id, spec, { ...baseline, drafts })] : [];
  });
}
