import type { Change } from '../../model/change.js';

// The words for a change, shared by the terminal UI and the plain diff.

export const SIGNS = { changed: '~', missing: '-', extra: '+' } as const;

const RANKS = { file: 0, fault: 1, key: 3, member: 3, text: 3, entries: 4, direct: 4, hook: 4 };
const rankOf = ({ target, pinned }: Change) => RANKS[target.type] - Number(pinned && target.type === 'key');

/** One file's changes as they are listed: damage, pins, keys and then hooks, whatever their order in the file. */
export function inOrder(changes: readonly Change[]): Change[] {
  return changes.toSorted((a, b) => rankOf(a) - rankOf(b) || Number(a.key > b.key) - Number(a.key < b.key));
}

/** Which side moved, in two or three words. */
export function labelOf({ origin, bothMoved, kind, target, pinned, withheld, isLost }: Change): string {
  if (withheld) return 'not restored';
  if (isLost) return 'overwritten';
  if (target.type === 'member' && target.isLocal) return 'local rule';
  if (target.type === 'fault') return 'not valid';
  if (target.type === 'hook') return pinned ? 'runs twice' : 'foreign hook';
  if (origin === 'baseline') return 'baseline changed';
  if (bothMoved) return 'both changed';
  return { changed: 'edited live', missing: 'removed live', extra: 'added live' }[kind];
}

/** What becomes of it if the user does nothing. */
export function fateOf({ origin, kept, pinned, target, withheld, isLost }: Change): string {
  if (withheld) return `It stays, because ${withheld}.`;
  if (target.type === 'member' && target.isLocal)
    return 'The client saved it for you alone, and it stays in that file.';
  if (kept) return 'The baseline does not name it, so it stays.';
  if (target.type === 'fault') return `${target.message}. It is removed at once in a session, or at the next start.`;
  if (origin === 'baseline') return 'The next session start or apply writes it.';
  return pinned || isLost
    ? 'It is reset at once in a session, or at the next start.'
    : 'It lasts until the next session start.';
}
