import { type Change, publicChange } from '../../../model/change.js';
import type { Scope } from '../../../model/plan.js';
import { fileLabel } from '../../../model/profile.js';
import { commandFor } from '../../../store/scope.js';
import { groupBy, type Json } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { count, printable } from '../../../support/text.js';
import { compareFiles, type FileComparison } from '../../../sync/compare/comparison.js';
import { fateOf, inOrder, labelOf, SIGNS } from '../../../sync/compare/explain.js';
import { backupTime, describeReason, isInBaseline, listResets, type Reset } from '../../../sync/undo/history.js';
import { diffLines } from '../../../sync/write/preview.js';
import { printDiffLines } from '../../changes.js';
import { paint, print, printJson, say } from '../../output.js';
import { sayProfiles } from '../../profiles.js';
import { userHas } from '../../scope.js';

const RESETS_SHOWN = 3;
const RECENT_MS = 7 * 86_400_000;
const COLOURS = { changed: 'yellow', missing: 'red', extra: 'green' } as const;

/** The latest writes that replaced an edit which has not been promoted since. */
function recentResets(comparison: FileComparison): Reset[] {
  return listResets(comparison, 20)
    .filter(({ backup }) => Date.now() - Date.parse(backup.time) < RECENT_MS)
    .map((reset) => ({ ...reset, changes: reset.changes.filter((change) => !isInBaseline(comparison, change)) }))
    .filter(({ changes }) => changes.length > 0)
    .slice(0, RESETS_SHOWN);
}

function printChange(change: Change, indent: string): void {
  const { key, kind, pinned, kept, target } = change;
  const notes = [labelOf(change), pinned && 'pinned', kept && 'kept', target.type === 'fault' && target.message];
  const name = paint(COLOURS[kind], `${SIGNS[kind]} ${key.replaceAll('\n', '\\n')}`);
  print(`${indent}${name}  ${paint('dim', `(${notes.filter(Boolean).join(', ')})`)}`);
  if (change.withheld) print(`${indent}    ${paint('dim', printable(fateOf(change)))}`);
  const isText = target.type === 'text' || (target.type === 'file' && change.baseline !== undefined);
  if (isText && change.live !== undefined) {
    printDiffLines(diffLines(String(change.baseline ?? ''), String(change.live)), `${indent}    `);
    return;
  }
  const { baseline, live } = publicChange(change);
  const side = (label: string, value: Json | undefined) =>
    value !== undefined && print(`${indent}    ${label}  ${printable(JSON.stringify(value))}`);
  if (!isText) side('baseline', baseline);
  side('live    ', live);
}

function printByFile(changes: readonly Change[], indent: string): void {
  for (const [file, own] of groupBy(changes, (change) => change.file)) {
    print(indent + paint('bold', fileLabel(file, { profile: own[0]?.profile })));
    for (const change of inOrder(own)) printChange(change, `${indent}  `);
  }
}

function sayLocalRules({ plan, localRules, localProblems }: FileComparison): void {
  localProblems.forEach(say);
  const [first] = localRules;
  if (!first) return;
  const amount = `${displayPath(first.file)} has ${count(localRules.length, 'rule')} that the baseline lacks`;
  say(
    `${amount}. \`${commandFor(plan.scope, `promote ${first.key}`)}\` shares them, and a rule's own text shares one.`,
  );
}

const hasDrift = async (scope: Scope) =>
  (await compareFiles(scope)).drifts.some(({ changes }) => changes.some(({ kept }) => !kept));

export async function printPlainDiff(comparison: FileComparison): Promise<void> {
  const { scope } = comparison.plan;
  sayProfiles(comparison.plan);
  const changes = comparison.drifts.flatMap((drift) => drift.changes);
  const resets = recentResets(comparison);
  printByFile(changes, '');
  for (const [index, { backup, changes: replaced }] of resets.entries()) {
    if (changes.length > 0 || index > 0) print();
    print(paint('bold', `Replaced on ${backupTime(backup)} (${describeReason(backup)}), now in backup ${backup.id}:`));
    printByFile(replaced, '  ');
  }
  const [keep, drop] = [commandFor(scope, 'promote KEY'), commandFor(scope, 'apply')];
  const due = changes.filter(({ kept }) => !kept).length;
  const left = changes.length - due;
  if (due > 0) say(`\`${drop}\` would reset ${count(due, 'change')}, and \`${keep}\` keeps one.`);
  else if (!comparison.drifts.some(({ problem }) => problem)) {
    const users = (await userHas(scope, hasDrift)) ? " The user's do not, as `hookctl diff --user` shows." : '';
    say(`The live files agree with ${left > 0 ? 'all that the baseline names' : 'the baseline'}.${users}`);
  }
  if (left > 0)
    say(`\`${drop}\` leaves the ${count(left, 'difference')} marked "kept". \`${keep}\` puts one in the baseline.`);
  sayLocalRules(comparison);
  if (resets.length > 0)
    say(
      `\`${keep}\` also finds a value that was replaced, and \`${commandFor(scope, 'undo ID')}\` puts a backup back.`,
    );
}

export function printJsonDiff(comparison: FileComparison): void {
  const { scope } = comparison.plan;
  const show = (change: Change) => publicChange(change, scope.kind === 'project' ? scope.root : '/');
  printJson({
    changes: comparison.drifts.flatMap(({ changes }) => changes.map(show)),
    resets: recentResets(comparison).map(({ backup: { id, time, reason }, changes }) => ({
      id,
      time,
      reason,
      changes: changes.map(show),
    })),
    problems: comparison.drifts.flatMap(({ problem }) => problem ?? []),
    localRules: comparison.localRules.map(show),
  });
}
