import { otherFolder } from '../clients/profiles.js';
import type { Finding } from '../doctor/finding.js';
import { folded } from '../doctor/fold.js';
import { diagnoseAtStart } from '../doctor/session-start.js';
import { failureDigest, REPEAT_AFTER_MS } from '../evidence/failure-digest.js';
import type { ClientId } from '../model/clients.js';
import type { Plan } from '../plan/compile.js';
import { readCheckMark, saveCheckMark } from '../store/marks.js';
import { commandFor } from '../store/scope.js';
import { readSummary } from '../store/summary.js';
import { stampsOf } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import { count, oneLine } from '../support/text.js';

const FINDINGS_SHOWN = 5;
const LINE_LIMIT = 300;

function inWholeWords(message: string): string {
  const line = oneLine(message, LINE_LIMIT);
  return message.length > LINE_LIMIT ? line.replace(/ \S*…$/, ' …') : line;
}

/** A warning whose counts have grown is still the same warning, and so is one that quotes another run of its hook. */
const identity = ({ id, file, hook, message, severity, lastSeen, isNews }: Finding) =>
  shortHash([id, file, hook, isNews ? lastSeen : lastSeen && hook ? severity : message.replace(/\d+/g, '')].join('\n'));

function isFresh({ lastSeen = Date.now() }: Finding, shownAt = 0): boolean {
  return Date.now() - shownAt >= REPEAT_AFTER_MS && lastSeen > shownAt;
}

/** Runs the cheap checks. Returns lines for the findings that the user has not been shown in the last day. */
export async function newFindings(plan: Plan, client: ClientId): Promise<string[]> {
  const { scope } = plan;
  const folder = otherFolder(scope, client);
  const { findings, watched } = await diagnoseAtStart(plan);
  const standing = findings.filter(({ severity, isNews }) => isNews || severity !== 'info');
  const mark = readCheckMark(scope, folder);
  const earlier = { ...mark?.shown, ...mark?.shownOfRuns };
  const fresh = standing.filter((finding) => isFresh(finding, earlier[identity(finding)]));
  const timesShown = (some: readonly Finding[]) =>
    Object.fromEntries(
      some.map((each) => [identity(each), fresh.includes(each) ? Date.now() : (earlier[identity(each)] ?? 0)]),
    );
  saveCheckMark(scope, folder, {
    stamps: { ...stampsOf(watched), ...plan.baseline.stamps },
    failureDigest: failureDigest(plan, readSummary(scope).summary),
    checkedAt: Date.now(),
    shown: timesShown(standing.filter(({ lastSeen }) => !lastSeen)),
    shownOfRuns: timesShown(standing.filter(({ lastSeen }) => lastSeen)),
  });
  if (fresh.length === 0) return [];
  const lines = [...new Set(folded(fresh).map(({ summary, message }) => summary ?? message))];
  const more = lines.length > FINDINGS_SHOWN ? `${count(lines.length - FINDINGS_SHOWN, 'more finding')} and ` : '';
  return [
    ...lines.slice(0, FINDINGS_SHOWN).map((line) => `hookctl: ${inWholeWords(line)}`),
    `Run \`${commandFor(scope, 'doctor')}\` for ${more}the fixes.`,
  ];
}
