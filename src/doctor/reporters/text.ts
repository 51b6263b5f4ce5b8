import { formatPlace } from '../../support/errors.js';
import { groupBy } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { count, oneLine, printable, someOf } from '../../support/text.js';
import type { Checked } from '../checked.js';
import type { Diagnosis } from '../diagnose.js';
import type { Finding } from '../finding.js';
import { placesOf } from '../fold.js';

export type Paint = (style: 'red' | 'yellow' | 'cyan' | 'green' | 'dim' | 'bold', text: string) => string;

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
/** Of findings with one id and severity, this many are shown whole. */
const SHOWN_ALIKE = 3;
const WHOLE = 2000;

function describe({ id, severity, message, fix, file, line, profile, excerpt }: Finding, paint: Paint): string {
  const parts = [file && formatPlace({ file, line }), profile && `(profile ${profile})`];
  const place = parts.map((part) => (part ? ` ${paint('dim', part)}` : '')).join('');
  return [
    `${paint(COLOURS[severity], severity)} ${paint('bold', id)}${place}`,
    `  ${oneLine(message, WHOLE)}`,
    ...(excerpt ? [paint('dim', `  > ${oneLine(excerpt, 110)}`)] : []),
    ...(fix ? [`  Fix: ${oneLine(fix, Number.POSITIVE_INFINITY)}`] : []),
  ].join('\n');
}

function describeAlike(findings: readonly Finding[], paint: Paint): string[] {
  const shown = findings.length > SHOWN_ALIKE + 1 ? findings.slice(0, SHOWN_ALIKE) : findings;
  const folded = findings.slice(shown.length).flatMap(placesOf);
  const places = [...groupBy(folded, ({ file }) => file ?? '')].map(([file, inFile]) => {
    const lines = [...new Set(inFile.flatMap(({ line }) => line?.toString() ?? []))];
    return formatPlace({ file }) + (lines.length > 0 ? `:${lines.slice(0, 12).join(',')}` : '');
  });
  const rest = `  ${findings.length - shown.length} more like this, in ${someOf(places, 8)}. --json lists them all.`;
  return [...shown.map((finding) => describe(finding, paint)), ...(folded.length > 0 ? [paint('dim', rest)] : [])];
}

function paragraphs(findings: readonly Finding[], paint: Paint): string[] {
  // A finding from real runs is specific to its hook, so it is never collapsed with others.
  const groups = groupBy(findings, ({ id, severity, file, message, lastSeen }) =>
    file && !lastSeen ? `${id} ${severity}` : `${file} ${message}`,
  );
  return [...groups.values()].flatMap((alike) => describeAlike(alike, paint));
}

export const amountOf = (findings: readonly Finding[], severity: Finding['severity']) =>
  findings.filter((finding) => finding.severity === severity).length;

function extent({ hooks, files, plugins }: Checked): string {
  return `${count(hooks, 'hook')} in ${count(files.length, 'file')}${plugins > 0 ? `, ${count(plugins, 'plugin')}` : ''}`;
}

/** One line: how many findings there are and, where that is given, how much was looked at. */
function summary(findings: readonly Finding[], checked: Checked | undefined, paint: Paint): string {
  const notes = amountOf(findings, 'info');
  const isClean = notes === findings.length;
  const none = findings.some(({ id }) => id === 'not-checked') ? 'No hooks were checked.' : 'No hooks found.';
  const clean = checked?.hooks === 0 ? none : paint('green', 'No problems found.');
  return [
    isClean
      ? clean
      : `${count(amountOf(findings, 'error'), 'error')}, ${count(amountOf(findings, 'warning'), 'warning')}.`,
    ...(notes > 0 ? [`${count(notes, 'note')}.`] : []),
    ...(checked?.hooks ? [`Checked ${extent(checked)}.`] : []),
  ].join(' ');
}

/** Findings as text for a terminal. `paint` must make its text printable. */
export function reportText(
  { findings, checked }: { findings: readonly Finding[]; checked?: Checked },
  paint: Paint = (_style, text) => printable(text),
): string {
  return [...paragraphs(findings, paint), summary(findings, checked, paint)].join('\n\n');
}

/** Each folder's findings under its name, and then a row for each folder. */
export function reportFolders(diagnoses: readonly Diagnosis[], paint: Paint): string {
  const nameOf = ({ scope }: Diagnosis) => (scope.kind === 'user' ? 'Your own hooks' : displayPath(scope.root));
  const width = Math.max(...diagnoses.map((each) => nameOf(each).length));
  const sections = diagnoses
    .filter(({ findings }) => findings.length > 0)
    .flatMap((each) => [paint('bold', `${nameOf(each)}:`), ...paragraphs(each.findings, paint)]);
  const rows = diagnoses.map(
    (each) => `${paint('bold', nameOf(each).padEnd(width))}  ${summary(each.findings, each.checked, paint)}`,
  );
  return [...sections, rows.join('\n')].join('\n\n');
}
