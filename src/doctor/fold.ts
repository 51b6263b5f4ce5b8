// One cause gives one finding. Rules report each place, so that each can be ignored and repaired by itself.

import { groupBy } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { someOf } from '../support/text.js';
import type { Finding } from './finding.js';

const PLACES_NAMED = 20;

/** The findings that a folded one stands for, or else the finding itself. */
export const placesOf = (finding: Finding): Finding[] => finding.places ?? [finding];

/** A finding from real runs has its own counts, so it stays by itself. */
function keyOf(finding: Finding): string | Finding {
  const { id, severity, profile, file, cause, lastSeen } = finding;
  return cause && !lastSeen ? [id, severity, profile, cause.spansFiles ? '' : file, cause.key].join('\n') : finding;
}

/** `a.sh (lines 3, 9)`. A file is named only if it is not the first finding's. */
function listed(alike: readonly Finding[], first: Finding, from?: string): string {
  const { file, cause } = alike[0] ?? first;
  const lines = [...new Set(alike.flatMap(({ line }) => line ?? []))].sort((a, b) => a - b);
  const where =
    file && file !== first.file
      ? [displayPath(file, from), lines.join(',')].filter(Boolean).join(':')
      : lines.length > 0 && `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}`;
  return cause?.label && where ? `${cause.label} (${where})` : (cause?.label ?? (where || ''));
}

/** Where the places need different fixes, and the rule has none for all, each sentence of theirs comes once. */
function fixFor(places: readonly Finding[]): string | undefined {
  const fixes = [...new Set(places.flatMap(({ fix }) => fix ?? []))];
  if (fixes.length < 2) return fixes[0];
  return places[0]?.cause?.fix ?? [...new Set(fixes.flatMap((fix) => fix.split(/(?<=\.) (?=[A-Z][a-z]+ )/)))].join(' ');
}

function asOne(places: Finding[], from?: string): Finding[] {
  const [first, ...others] = places;
  if (!first || others.length === 0) return places;
  const named = [...groupBy(others, ({ file, cause }) => [file, cause?.label].join()).values()];
  const list = someOf(named.map((alike) => listed(alike, first, from)).filter(Boolean), PLACES_NAMED);
  const message = list ? `${first.message} The same goes for ${maskText(list)}.` : first.message;
  return [{ ...first, message, fix: fixFor(places), places }];
}

/** Keeps the order, with each cause at the place of its first finding. Paths count `from` the folder of the messages' own. */
export const folded = (findings: readonly Finding[], from?: string): Finding[] =>
  [...groupBy(findings, keyOf).values()].flatMap((places) => asOne(places, from));
