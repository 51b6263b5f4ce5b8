import { type Change, changeId, publicChange } from '../../model/change.js';
import { commandFor } from '../../store/scope.js';
import { formatPlace } from '../../support/errors.js';
import { isObject, type Json } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import type { Comparison } from '../../sync/compare/comparison.js';
import { fateOf, inOrder, labelOf, SIGNS } from '../../sync/compare/explain.js';
import { looksSecret, strategyFor } from '../../sync/promote/promote.js';
import { backupTime, describeReason, isInBaseline, listResets } from '../../sync/undo/history.js';
import { memberText, sides } from '../sides.js';
import { type Data, type Listing, lazy, type Row } from '../state.js';
import { type Line, paragraph, type Style, span, spread, wrap } from '../text.js';

// The Drift and History views: both are lists of changes.

const COLOURS = { changed: 'yellow', missing: 'red', extra: 'green' } as const;

/** The value in a few words, for the list. */
function glimpse(change: Change): string {
  const { type } = change.target;
  if (type === 'entries' || type === 'text' || type === 'file') return '';
  const { baseline, live } = publicChange(change);
  const short = (value: Json | undefined) => (value === undefined ? [] : memberText(value).slice(0, 200));
  if (type === 'hook' && isObject(live)) return String(short(live.command ?? live.prompt ?? live.url));
  if (sameText(baseline, live)) return [baseline, live].map((value) => JSON.stringify(value)).join(' → ');
  return [baseline, live].flatMap(short).join(' → ');
}

const sameText = (a: Json | undefined, b: Json | undefined) =>
  a !== undefined && b !== undefined && memberText(a) === memberText(b);

function label(change: Change, tag: string, tagStyle: Style, width: number): Line {
  const { kind, key, pinned, target } = change;
  const isPin = pinned && target.type === 'key';
  return spread(
    [span(`${SIGNS[kind]} `, COLOURS[kind], 'bold'), span(key), span(`  ${glimpse(change)}`, 'dim')],
    [span(isPin ? 'pin ' : '', 'magenta', 'bold'), span(tag, tagStyle)],
    width,
  );
}

/** Where the baseline says it, if it does. */
function baselineTitle({ plan }: Comparison, { file, target, pinned, key, baseline }: Change): string {
  const desired = plan.files.find(({ path }) => path === file);
  if (desired?.kind === 'text') return `Baseline  ${displayPath(desired.template)}`;
  if (!desired || desired.kind === 'own' || !desired.section || baseline === undefined) return 'Baseline';
  if (target.type !== 'key' && target.type !== 'member') return 'Baseline';
  const path = [...desired.section, ...(pinned ? ['pins', key] : ['settings', ...target.path])];
  return `Baseline  ${formatPlace(plan.baseline.locate(path))}`;
}

function hint(key: string, text: string, width: number, ...styles: Style[]): Line[] {
  return wrap([span(key, 'bold', 'cyan'), span(`  ${text}`, ...styles)], width, '   ');
}

function promoteHint(comparison: Comparison, change: Change, width: number): Line[] {
  const way = strategyFor(comparison, change);
  if ('reason' in way) return hint('p', `Not possible: ${way.reason}.`, width, 'dim');
  if (looksSecret(change)) return hint('p', 'Puts it in the baseline, but it seems to hold a secret.', width, 'yellow');
  if ('hook' in way) return hint('p', 'Makes it a hook of the baseline, in the place that you choose.', width);
  if ('template' in way) return hint('p', `Writes the live text to ${displayPath(way.template)}.`, width);
  return hint(
    'p',
    change.live === undefined ? 'Drops it from the baseline too.' : 'Keeps this value, in the baseline.',
    width,
  );
}

function changeRow(change: Change): Pick<Row, 'words' | 'title' | 'change'> {
  const pin = change.pinned && change.target.type === 'key' ? [span('  pinned', 'magenta', 'bold')] : [];
  const words = () => {
    const { baseline, live } = publicChange(change);
    return `${change.key} ${labelOf(change)} ${pin.length > 0 ? 'pinned' : ''} ${[baseline, live].map((value) => memberText(value ?? '')).join(' ')}`;
  };
  return { change, words: lazy(words), title: [span(change.key, 'bold'), ...pin] };
}

function problemRow(heading: string, problem: string): Row {
  return {
    id: problem,
    heading,
    words: () => problem,
    label: () => [span('! ', 'red', 'bold'), span('cannot be read', 'red')],
    title: [span(heading, 'bold')],
    detail: (width) => paragraph(problem, width, 'red'),
  };
}

export function driftListing({ comparison, broken }: Data): Listing {
  const { plan, drifts } = comparison;
  if (broken) return { rows: [problemRow(displayPath(plan.baseline.file), broken)], badge: 1, empty: '' };
  const rows = drifts.flatMap((drift): Row[] => {
    const heading = displayPath(drift.desired.path, plan.scope.kind === 'project' ? plan.scope.root : undefined);
    if (drift.problem) return [problemRow(heading, drift.problem)];
    const warning = drift.emptied ? 'Another program seems to have overwritten this file. ' : '';
    const seen = new Set<string>();
    return inOrder(drift.changes).flatMap((change): Row[] => {
      const [id, state] = [changeId(change), labelOf(change)];
      // Two equal entries are settled together.
      if (seen.size === seen.add(id).size) return [];
      const style = change.origin === 'baseline' ? 'blue' : change.kept ? 'dim' : 'yellow';
      const detail = (width: number) => [
        ...wrap([span(`${state[0]?.toUpperCase()}${state.slice(1)}. `, 'bold'), span(warning + fateOf(change))], width),
        [],
        ...sides(change, drift, [baselineTitle(comparison, change), 'Live'], width),
        [],
        ...promoteHint(comparison, change, width),
        ...hint(
          'r',
          change.kind === 'extra' ? 'Takes it out of the live file.' : "Writes the baseline's side to the live file.",
          width,
        ),
      ];
      return [{ ...changeRow(change), id, heading, label: (width) => label(change, state, style, width), detail }];
    });
  });
  return {
    rows,
    badge: rows.length,
    empty: 'The live files agree with the baseline. History has what earlier starts reset.',
  };
}

export function historyListing({ comparison }: Data): Listing {
  const rows = listResets(comparison).flatMap(({ backup, changes }) => {
    const heading = `${backupTime(backup)} · ${describeReason(backup)} · backup ${backup.id}`;
    const undo = `${commandFor(comparison.plan.scope, `undo ${backup.id}`)} puts back all that this write replaced.`;
    return changes.map((change, index): Row => {
      const isTaken = lazy(() => isInBaseline(comparison, change));
      const detail = (width: number) => [
        ...paragraph(`Replaced in ${displayPath(change.file)}. ${undo}`, width),
        [],
        ...sides(change, undefined, ['Baseline, then', 'What was replaced'], width),
        [],
        ...(isTaken() ? paragraph('The baseline has it now.', width, 'green') : promoteHint(comparison, change, width)),
      ];
      return {
        ...changeRow(change),
        id: `${backup.id} ${index}`,
        heading,
        label: (width) =>
          isTaken() ? label(change, 'in the baseline', 'green', width) : label(change, labelOf(change), 'dim', width),
        detail,
      };
    });
  });
  return { rows, empty: 'No edit has been reset here.' };
}
