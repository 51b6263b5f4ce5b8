import { findBaseline } from '../../baseline/find.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { isToolEvent } from '../../model/events.js';
import type { Plan } from '../../plan/compile.js';
import { isKnown, UNIQUE } from '../../shell/values.js';
import { userScope } from '../../store/scope.js';
import { sameValue } from '../../support/json.js';
import { basename, resolve } from '../../support/path.js';
import { rewritesOf } from '../analysis/formatters.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { groupedBy, overlap, runAsOne, shareChain } from '../analysis/overlap.js';
import { type Code, type FileUse, TERMINAL } from '../analysis/scripts/code.js';
import { unsetVariable } from '../analysis/unset-variables.js';
import { placeIn } from '../code-findings.js';
import { hookctl } from '../commands.js';
import type { DoctorContext } from '../context.js';
import { type FoundHook, stepOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

interface HookFileUse {
  hook: FoundHook;
  code: Code;
  use: FileUse;
}

/** The most harmful first. */
const WRITES = ['deletes', 'overwrites', 'appends to'] as const;

function startTogether(a: FoundHook, b: FoundHook): boolean {
  const isInOrder =
    [a, b].some(({ groupFields }) => groupFields?.sequential === true) ||
    [a, b].every(({ usesDialect, client }) => usesDialect && RUNTIMES[client].dialect?.runsInTurn);
  if (a === b || isInOrder || !overlap(a, b) || runAsOne(a, b)) return false;
  return !shareChain(a, b) || stepOf(a)?.batch === stepOf(b)?.batch;
}

const lowered = (name: string) => name.replace(/^./, (first) => first.toLowerCase());

type Pair = readonly [FoundHook, FoundHook];

const areInOneScope = (hooks: Pair) => hooks.every(({ source }) => source === hooks[0].scope);

const scopeOf = ({ scope }: FoundHook, context: DoctorContext) => (scope === 'user' ? userScope() : context.scope);

/**
 * The keys with which `promote` imports those of the hooks that the baseline lacks. Undefined if one cannot be
 * imported.
 */
async function keysToPromote(hooks: readonly FoundHook[], plan: Plan): Promise<string[] | undefined> {
  // Imported on demand, since a project without a baseline does not need it.
  const { inspect } = await import('../../sync/compare/inspect.js');
  const changes = (await inspect(plan)).flatMap((drift) => drift.changes);
  const keys = hooks
    .flatMap(({ origin }) => ('entry' in origin ? origin : []))
    .map(({ entry, source }) =>
      changes.find(
        ({ file, target }) =>
          file === source.path &&
          target.type === 'hook' &&
          target.entry.event === entry.event &&
          sameValue(target.entry.handler, entry.handler),
      ),
    )
    .map((change) => change?.key);
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

/** The step that the user must take first, if any, so that one baseline orders both hooks. */
async function wayIntoBaseline(hooks: Pair, context: DoctorContext): Promise<string | undefined> {
  const byHand = 'Put both in one baseline';
  if (!areInOneScope(hooks)) return byHand;
  if (hooks.every(stepOf)) return undefined;
  const scope = scopeOf(hooks[0], context);
  const plan = context.plans.find((each) => each.scope.kind === scope.kind);
  if (!plan) return findBaseline(scope) ? byHand : `Run ${hookctl(scope, 'init')}`;
  const keys = await keysToPromote(hooks, plan);
  return keys ? `Take both into the baseline with ${hookctl(scope, 'promote', ...keys)}` : byHand;
}

async function adviceOnOrder(hooks: Pair, context: DoctorContext): Promise<string> {
  const first = await wayIntoBaseline(hooks, context);
  const keys = 'with "after" or "cleanup: true"';
  if (!first) return `Order them in the baseline, ${keys}.`;
  const scope = scopeOf(hooks[0], context);
  const isOrderedByInit = areInOneScope(hooks) && !findBaseline(scope) && !isToolEvent(hooks[0].event);
  const way = isOrderedByInit
    ? `Run ${hookctl(scope, 'init --ordered')}, which runs them as they are listed`
    : `${first}, then order them ${keys}`;
  return `Being listed last does not make a hook run last. ${way}.`;
}

function disturbs(writer: HookFileUse, other: HookFileUse, project: string): boolean {
  const [written, used] = [writer.use, other.use];
  const isHarmed = written.action === 'appends to' ? used.action === 'reads' : used.action !== 'deletes';
  if (!isHarmed) return false;
  const isSameFile =
    !isKnown(written.path + used.path) || resolve(project, written.path) === resolve(project, used.path);
  const isSameScript = writer.code.file !== undefined && writer.code.file === other.code.file;
  return isSameFile && !isSameScript && startTogether(writer.hook, other.hook);
}

/** Among the uses of files of one name on one event, the worst race. */
async function worstRace(uses: readonly HookFileUse[], context: DoctorContext): Promise<RuleFinding[]> {
  const writers = WRITES.flatMap((action) => uses.filter(({ use }) => use.action === action));
  for (const writer of writers) {
    const other = uses.find((each) => disturbs(writer, each, context.project ?? '/'));
    if (!other) continue;
    const { hook, code, use } = writer;
    return [
      {
        severity: use.action === 'appends to' ? 'info' : 'warning',
        message: `${hook.name} ${use.action} ${basename(use.path)}, which ${lowered(other.hook.name)} ${other.use.action}. They start together, so the result depends on which is quicker.`,
        fix: await adviceOnOrder([hook, other.hook], context),
        ...placeIn(hook, code, use.start),
      },
    ];
  }
  return [];
}

function fileRaces(codes: readonly HookCode[], context: DoctorContext): Promise<RuleFinding[]>[] {
  // Code that serves several events may use the file on another.
  const uses = codes
    .filter(({ events }) => events.length === 1)
    .flatMap(({ hook, own }) => own.flatMap((code) => code.uses.map((use) => ({ hook, code, use }))))
    .filter(({ use }) => !use.path.includes(UNIQUE))
    .filter(({ hook, use }) => use.path !== TERMINAL && !use.needs?.some((name) => unsetVariable(name, hook)));
  const groups = groupedBy(uses, ({ hook, use }) => `${hook.event} ${basename(use.path)}`);
  return groups.map((group) => worstRace(group, context));
}

function rewriteRaces(codes: readonly HookCode[], context: DoctorContext): Promise<RuleFinding[]>[] {
  const rewriters = codes.flatMap(({ hook, own }) => {
    const rewrites = (hook.event === 'PreToolUse' ? own : []).flatMap((code) =>
      code.replies
        .flatMap(({ fields }) => fields.get('updatedInput') ?? [])
        .map(({ start }) => ({ hook, code, start })),
    );
    return rewrites.slice(0, 1);
  });
  return rewriters.map(async ({ hook, code, start }, index): Promise<RuleFinding[]> => {
    // One script that is registered for several jobs may rewrite in only one of them.
    const isOther = (each: Code) => !code.file || each.file !== code.file;
    const other = rewriters.find((each, at) => at < index && isOther(each.code) && startTogether(hook, each.hook));
    if (!other) return [];
    const first = await wayIntoBaseline([hook, other.hook], context);
    return [
      {
        severity: 'warning',
        message: `${hook.name} and ${lowered(other.hook.name)} both reply with updatedInput. They start together, so one of the two rewrites is lost.`,
        fix: `${first ? `${first}, then remove` : 'Remove'} "parallel" from both, so that each gets the other's result.`,
        ...placeIn(hook, code, start),
      },
    ];
  });
}

function formatterRaces(codes: readonly HookCode[], context: DoctorContext): Promise<RuleFinding[]>[] {
  const rewrites = groupedBy(codes, ({ hook }) => `${hook.client} ${hook.event}`)
    .filter((group) => group.length > 1)
    .flat()
    .filter(({ events }) => events.length === 1)
    .flatMap((each) => rewritesOf(each, context).map((rewrite) => ({ ...rewrite, hook: each.hook })));
  const races = rewrites.flatMap((own, index) => {
    const other = rewrites
      .slice(0, index)
      .find(
        ({ tool, extensions, code, hook }) =>
          tool !== own.tool &&
          (!code.file || code.file !== own.code.file) &&
          extensions.some((name) => own.extensions.includes(name)) &&
          startTogether(own.hook, hook),
      );
    return other ? { own, other } : [];
  });
  return races
    .filter(({ own }, at) => races.findIndex((each) => each.own.hook === own.hook) === at)
    .map(
      async ({ own: { hook, tool, code, start }, other }): Promise<RuleFinding[]> => [
        {
          severity: 'warning',
          message: `${hook.name} rewrites files with ${tool}, and ${lowered(other.hook.name)} with ${other.tool}. They start together, so one can overwrite the other's changes.`,
          fix: `Run both from one command. ${await adviceOnOrder([hook, other.hook], context)}`,
          ...placeIn(hook, code, start),
        },
      ],
    );
}

export const hooksRace = defineRule({
  id: 'hooks-race',
  // Hooks that start together use one file, run two formatters on it, or both rewrite the input. A file in a folder that each makes for itself,
  // as with `mktemp`, does not count.
  description: 'Hooks that start together use one file, or both rewrite the input',
  async check(context) {
    const codes = hookCodes(context);
    const races = [fileRaces, rewriteRaces, formatterRaces].flatMap((find) => find(codes, context));
    return (await Promise.all(races)).flat();
  },
});
