import { type Backup, listBackups } from '../store/backups.js';
import { sameValue, toList, valueAt } from '../support/json.js';
import type { Change } from './change.js';
import { isTwin } from './compare-hooks.js';
import { wantedValues } from './compare-settings.js';
import type { Survey } from './promote.js';

/** The live edits that one write replaced. */
export interface Reset {
  backup: Backup;
  changes: Change[];
}

const BACKUPS_SEARCHED = 100;

export function editsIn({ files }: Backup): Change[] {
  return files.flatMap(({ changes }) => changes as unknown as Change[]).filter(({ origin }) => origin === 'live');
}

/** Newest first. */
export function listResets({ plan }: Survey, limit = BACKUPS_SEARCHED): Reset[] {
  return listBackups(plan.scope, limit)
    .map((backup) => ({ backup, changes: editsIn(backup) }))
    .filter(({ changes }) => changes.length > 0);
}

/** Whether the baseline has come to say what a replaced edit said. */
export function isInBaseline({ plan }: Survey, { file, target, kind, baseline, live }: Change): boolean {
  const desired = plan.files.find(({ path }) => path === file);
  if (!desired || desired.kind === 'own') return false;
  if (desired.kind === 'text') return desired.text === live;
  if (target.type === 'hook') return desired.kind === 'data' && isTwin(target.entry, desired);
  if (target.type !== 'key' && target.type !== 'member') return false;
  const wanted = valueAt(wantedValues(desired), target.path);
  if (target.type === 'key') return sameValue(wanted, live);
  const has = (member: unknown) => toList(wanted).some((item) => sameValue(item, member));
  return kind === 'missing' ? !has(baseline) : has(live);
}

/** What made a backup, in words. */
export function describeReason({ reason }: Backup): string {
  const known: Record<string, string> = {
    start: 'session start',
    hold: 'held in a session',
    overwritten: 'before another program emptied it',
  };
  return Object.hasOwn(known, reason) ? (known[reason] ?? reason) : reason;
}

/** `2025-01-31 09:05`, by the user's clock. */
export function localTime({ time }: Backup): string {
  const date = new Date(time);
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0'));
  return `${day.join('-')} ${date.toTimeString().slice(0, 5)}`;
}
