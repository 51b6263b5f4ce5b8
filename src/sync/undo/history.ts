import { meaningOf } from '../../clients/common/same-entry.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import { wantedValues } from '../../model/desired.js';
import { type Backup, listBackups } from '../../store/backups.js';
import { sameValue, valueAt } from '../../support/json.js';
import { localTime } from '../../support/time.js';
import { hasMember } from '../compare/compare-settings.js';
import type { Comparison } from '../compare/comparison.js';
import { duplicateOf } from '../compare/match-entries.js';

/** The live edits that one write replaced. */
export interface Reset {
  backup: Backup;
  changes: Change[];
}

const BACKUPS_SEARCHED = 100;

/** A file that lacked even hookctl's entry for a session's start had been overwritten, and what it lacked was no edit. */
export function editsIn({ files }: Backup): Change[] {
  return files.flatMap(({ changes }) => {
    const lacksStart = changes.some(
      ({ key, kind, origin }) => key === 'hooks.SessionStart' && kind === 'missing' && origin === 'live',
    );
    const isEdit = ({ kind, target, isLost }: Change) =>
      target.type === 'entries' || !(isLost || (lacksStart && kind === 'missing'));
    return changes.filter((change) => change.origin === 'live' && isEdit(change));
  });
}

/** Newest first. */
export function listResets({ plan }: Pick<Comparison, 'plan'>, limit = BACKUPS_SEARCHED): Reset[] {
  return listBackups(plan.scope, limit)
    .backups.map((backup) => ({ backup, changes: editsIn(backup) }))
    .filter(({ changes }) => changes.length > 0);
}

/** Whether the baseline has come to say what a replaced edit said. */
export function isInBaseline(
  { plan }: Pick<Comparison, 'plan'>,
  { file, target, kind, baseline, live }: Change,
): boolean {
  const desired = plan.files.find(({ path }) => path === file);
  if (!desired || desired.kind === 'own') return false;
  if (desired.kind === 'text') return desired.text === live;
  if (target.type === 'hook') return desired.kind === 'data' && Boolean(duplicateOf(target.entry, desired));
  if (target.type === 'direct' && desired.kind === 'data' && desired.client) {
    const client = CLIENTS[desired.client];
    const wanted = desired.entries?.find(({ id, event }) => id === target.id && event === target.event);
    return (wanted && meaningOf(client, wanted)) === (target.entry && meaningOf(client, target.entry));
  }
  if (target.type !== 'key' && target.type !== 'member') return false;
  const wanted = valueAt(wantedValues(desired), target.path);
  if (target.type === 'key') return sameValue(wanted, live);
  return kind === 'missing' ? !hasMember(wanted, baseline ?? null) : hasMember(wanted, live ?? null);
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

/** To the minute, by the user's clock. */
export const backupTime = ({ time }: Backup) => localTime(time).slice(0, -':00'.length);
