import { formatPlace } from '../../support/errors.js';
import { count, oneLine, printable, someOf } from '../../support/text.js';
import type { Finding } from '../finding.js';

export type Paint = (style: 'red' | 'yellow' | 'cyan' | 'green' | 'dim' | 'bold', text: string) => string;

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
/** Of findings with one id in one file, this many are shown whole. */
const SHOWN_ALIKE = 3;
const WHOLE = 2000;

function describe({ id, severity, message, fix, file, line, profile, excerpt }: Finding, paint: Paint): string {
  const parts = [file && formatPlace({ file, line }), profile && `(profile ${profile})`];
  const place = parts.map((part) => (part ? ` ${paint('dim', part)}` : '')).join('');
  return [
    `${paint(COLOURS[severity], severity)} ${paint('bold', id)}${place}`,
    `  ${oneLine(message, WHOLE)}`,
    ...(excerpt ? [paint('dim', `  > ${oneLine(excerpt, 110)}`)] : []),
    ...(fix ? [`  Fix: ${oneLine(fix, WHOLE)}`] : []),
  ].join('\n');
}

function describeAlike(findings: readonly Finding[], paint: Paint): string[] {
  const shown = findings.length > SHOWN_ALIKE + 1 ? findings.slice(0, SHOWN_ALIKE) : findings;
  const lines = findings.slice(shown.length).map(({ line }) => String(line));
  const rest = `  ${lines.length} more like this, on lines ${someOf(lines, 12)}. --json lists them all.`;
  return [...shown.map((finding) => describe(finding, paint)), ...(lines.length > 0 ? [paint('dim', rest)] : [])];
}

function totals(findings: readonly Finding[], paint: Paint): string {
  const amount = (severity: Finding['severity']) => findings.filter((finding) => finding.severity === severity).length;
  const notes = amount('info') > 0 ? ` ${count(amount('info'), 'note')}.` : '';
  if (amount('info') === findings.length) return paint('green', 'No problems found.') + notes;
  return `${count(amount('error'), 'error')}, ${count(amount('warning'), 'warning')}.${notes}`;
}

/** Findings as text for a terminal. `paint` must make its text printable. */
export function reportText(findings: readonly Finding[], paint: Paint = (_style, text) => printable(text)): string {
  const groups = new Map<unknown, Finding[]>();
  for (const finding of findings) {
    const key = finding.line ? [finding.id, finding.severity, finding.file].join() : finding;
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  const paragraphs = [...groups.values()].flatMap((alike) => describeAlike(alike, paint));
  return [...paragraphs, totals(findings, paint)].join('\n\n');
}
