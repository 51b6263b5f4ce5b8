// What the keys of the Hooks view do. A key that cannot act throws a UserError, which says what to do instead.

import { declarationOf } from '../../baseline/declaration.js';
import { type Draft, draftOf } from '../../baseline/edit.js';
import type { Baseline } from '../../baseline/load.js';
import { scriptsOf } from '../../doctor/hooks.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { isEjected } from '../../store/ejection.js';
import { commandFor } from '../../store/scope.js';
import { type Place, UserError } from '../../support/errors.js';
import { isFile, readInto } from '../../support/files.js';
import { displayPath } from '../../support/paths.js';
import { setEnabled } from '../../sync/edit/enable.js';
import { describeMoves, formOf, moveHook, orderOf, peersOf } from '../../sync/edit/reorder.js';
import { type DisabledRow, type HookRow, markKey } from '../listings/hooks.js';
import { currentRow, type Mark, type MoveMark, tell, type UiState } from '../state.js';
import type { ViewData } from '../view-data.js';

function chosenRow(state: UiState): HookRow | DisabledRow {
  const row = currentRow(state, 'Hooks');
  if (row?.kind === 'hook' || row?.kind === 'disabled') return row;
  throw new UserError('Move to a hook first.');
}

function enabledRow(state: UiState): HookRow {
  const row = chosenRow(state);
  if (row.kind === 'disabled') throw new UserError(`"${row.hook.id}" is disabled. d marks it to be enabled.`);
  return row;
}

/** Why the baseline that the UI has open cannot change this hook. */
function whyNotOwn({ hook, found }: HookRow, { scope, comparison }: ViewData): string {
  const { id, source, event, layer } = hook;
  const name = source.slice(source.indexOf(':') + 1);
  if (source.startsWith('plugin:'))
    return `"${id}" belongs to the plugin ${name}, so the client starts it, in no order. To turn it off, give a baseline "plugins: { ${name}: { off: [${event}] } }".`;
  if (source.includes(':'))
    return `"${id}" belongs to the ${source.replace(':', ' ')}, and runs only with that. e opens its entry.`;
  if (!found)
    return `"${id}" belongs to the project around this one. Run hookctl there, or press e to open ${displayPath(layer)}.`;
  if ('plan' in found.origin)
    return `"${id}" is in your own baseline, which holds in every project. Change it in \`hookctl --user\`, or press e to open it.`;
  if (comparison && isEjected(scope))
    return `The baseline is ejected, so "${id}" is a plain entry. Press e to edit it, or run \`${commandFor(scope, 'apply')}\` to bring the baseline back.`;
  const isGoverned = comparison?.plan.files.some(({ path }) => path === layer);
  const adopt = isGoverned
    ? 'Promote it in Drift first'
    : source === scope.kind && !comparison
      ? `\`${commandFor(scope, 'init')}\` puts it in one`
      : source === 'user' && scope.kind === 'project'
        ? '`hookctl --user` shows how to put it in yours'
        : `\`${commandFor(scope, 'add')}\` puts a hook in one`;
  return `hookctl orders and disables only a baseline's hooks, and "${id}" is in ${displayPath(layer)}. ${adopt}, or press e to edit its entry.`;
}

function planToEdit({ data }: UiState, row: HookRow | DisabledRow): Plan {
  if (data.broken) throw new UserError(data.broken);
  if (row.kind === 'hook' && !row.isOwn) throw new UserError(whyNotOwn(row, data));
  if (!data.comparison) throw new UserError('The baseline has gone.');
  return data.comparison.plan;
}

const movesIn = (marks: Iterable<Mark>) => [...marks].filter((mark): mark is MoveMark => mark.action === 'move');

const afterMoves = (plan: Plan, marks: Iterable<Mark>) => movesIn(marks).reduce(moveHook, plan);

/** The baseline's text once these marks have moved, disabled and enabled their hooks. */
export function withHookMarks(draft: Draft, baseline: Baseline, marks: readonly Mark[]): Draft {
  const hasMoves = movesIn(marks).length > 0;
  const moved = hasMoves ? draftOf(afterMoves(loadPlan(baseline.scope, { draft }), marks).baseline) : draft;
  const wanted = marks.flatMap((mark) =>
    mark.action === 'enable' || mark.action === 'disable' ? [[mark.id, mark.action === 'enable'] as const] : [],
  );
  return wanted.length > 0 ? setEnabled(moved, baseline, wanted) : moved;
}

export function toggleEnabled(state: UiState): void {
  const row = chosenRow(state);
  const { id } = row.hook;
  const action = row.kind === 'disabled' ? 'enable' : 'disable';
  if (state.marks.delete(markKey(action, id))) return;
  const { scope, baseline, hooks } = planToEdit(state, row);
  const mark: Mark = { action, id };
  try {
    loadPlan(scope, { draft: withHookMarks(draftOf(baseline), baseline, [mark]) });
  } catch (error) {
    throw error instanceof UserError
      ? new UserError(`Not marked: ${error.reason.replace(/Take this out, or c/, 'C')}`)
      : error;
  }
  state.marks.set(markKey(action, id), mark);
  const events = new Set(hooks.find((hook) => hook.id === id)?.listeners.map(({ event }) => event));
  const where = events.size > 1 ? `, on ${[...events].join(', ')}` : '';
  tell(state, `Marked "${id}" to be ${action}d${where}. Enter shows what that writes.`, 'green');
}

/** Opens the dialog in which the hook is placed. It starts from the order that the earlier marks give. */
export function startMove(state: UiState): void {
  const row = enabledRow(state);
  const { id, client, event } = row.hook;
  const key = markKey('move', id, event);
  const others = [...state.marks].flatMap(([name, mark]) => (name === key ? [] : mark));
  const plan = afterMoves(planToEdit(state, row), others);
  const hook = { id, client, event };
  const peers = peersOf(plan, hook).map((step) => step.id);
  const isParallel = formOf(plan, hook)?.spec.parallel;
  state.mode = {
    name: 'place',
    hook: id,
    event,
    note: isParallel
      ? 'It now starts together with its neighbours. Once it is placed, hookctl runs it in its turn.'
      : undefined,
    others: orderOf(plan, hook).filter((step) => step.id !== id),
    peers: peers.filter((peer) => peer !== id),
    slot: peers.indexOf(id),
    choose(before) {
      const mark: MoveMark = { action: 'move', ...hook, before };
      const orders = describeMoves(plan, moveHook(plan, mark));
      // A mark builds on those before it, so it must be the last.
      state.marks.delete(key);
      if (orders.length === 0) return tell(state, `"${id}" stays where it is.`);
      state.marks.set(key, mark);
      tell(state, ['Marked. Enter shows what this order writes:', ...orders].join('\n'), 'green');
    },
  };
}

export function askToTest(state: UiState): void {
  const row = enabledRow(state);
  const { id, type } = row.hook;
  if (type !== 'command' && type !== 'builtin')
    throw new UserError(`"${id}" is a hook of type ${type}, which only the client can run. Try it in a session.`);
  state.mode = { name: 'test', row };
}

const isText = (path: string) => isFile(path) && !readInto(path, 0, Buffer.alloc(4096)).includes(0);

/** Where the hook under the cursor is written. With `wantsScript`, its script if it has one. */
export function placeOfHook(state: UiState, wantsScript: boolean): Place {
  const row = chosenRow(state);
  if (row.kind === 'disabled') {
    const { baseline } = planToEdit(state, row);
    const script = wantsScript && row.scripts.find(isText);
    return script ? { file: script } : (declarationOf(baseline, row.hook.id) ?? baseline);
  }
  const script = wantsScript && row.found && scriptsOf(row.found).find(isText);
  return script ? { file: script } : { file: row.hook.layer, line: row.hook.line ?? undefined };
}
