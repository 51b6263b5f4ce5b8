// What `init` says about the things that it did not take.

import type { Change } from '../../../model/change.js';
import type { Scope } from '../../../model/plan.js';
import { fileLabel } from '../../../model/profile.js';
import { entryKey } from '../../../model/registration.js';
import { commandFor } from '../../../store/scope.js';
import { groupBy } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { shellQuote, someOf } from '../../../support/text.js';
import type { Adoption } from '../../../sync/adopt/adoption.js';
import type { Offer, Reservation } from '../../../sync/adopt/offers.js';

const KEYS_NAMED = 6;
const WHY: Record<Reservation, string> = {
  ignored: 'left in place, since git ignores this file and not the baseline',
  installed: 'left to the tools that installed them',
  preference: 'left for you to change in the client',
};

export const describeRace = ({ racing }: Adoption) =>
  `Several hooks start together, in no order, on ${racing.join(', ')}.`;

export const notesOf = (adoption: Adoption) => [
  ...adoption.imports.flatMap((each) => [...each.notes, ...each.left]),
  ...adoption.notes,
  ...(adoption.racing.length > 0
    ? [
        `${describeRace(adoption)} For an order, remove their "parallel: true" from the baseline, as \`init --ordered\` does.`,
      ]
    : []),
];

/** One line for each file and reservation. `changes` compare the files with the new baseline, and give hooks their keys. */
export function reservedNotes(scope: Scope, { imports }: Adoption, changes: readonly Change[]): string[] {
  const hookKeys = new Map(
    changes.flatMap(({ target, key }) => (target.type === 'hook' ? [[entryKey(target.entry), key]] : [])),
  );
  const keyOf = ({ entry, name }: Offer) => (entry ? hookKeys.get(entryKey(entry)) : name);
  const left = imports.flatMap(({ offers }) => offers).filter(({ isTaken }) => !isTaken);
  const lines = [...groupBy(left, ({ file, reservation }) => `${reservation} ${file}`).values()].flatMap((offers) => {
    const [first] = offers;
    if (!first?.reservation) return [];
    const names = new Set(offers.map((offer) => keyOf(offer) ?? `a ${offer.entry?.event} hook`));
    const example = offers.map(keyOf).find(Boolean);
    const way = example ? ` To take one, run: ${commandFor(scope, 'promote')} ${shellQuote(example)}` : '';
    return `${fileLabel(first.file)}: ${WHY[first.reservation]}: ${someOf([...names], KEYS_NAMED)}.${way}`;
  });
  if (left.some(({ reservation }) => reservation === 'ignored'))
    lines.push(
      `To have it all restored and still private, have git ignore ${displayPath(scope.folder)}/ too, and then run: ${commandFor(scope, 'promote')} --all`,
    );
  return lines;
}
