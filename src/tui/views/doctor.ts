import type { Finding } from '../../doctor/finding.js';
import { formatPlace } from '../../support/errors.js';
import type { Data, Listing, Row } from '../state.js';
import { paragraph, span } from '../text.js';

const STYLES = { error: 'red', warning: 'yellow', info: 'blue' } as const;

function findingRow({ id, severity, message, fix, file, line, hook }: Finding): Row {
  const place = file && formatPlace({ file, line });
  return {
    id: [id, place, message].join(),
    words: () => [severity, id, message, place, hook].join(' '),
    label: () => [
      span(severity.padEnd(8), STYLES[severity], 'bold'),
      span(id),
      span(`  ${hook ?? place ?? ''}`, 'dim'),
    ],
    title: [span(id, 'bold'), span(`  ${severity}`, STYLES[severity])],
    detail: (width) => [
      ...(place ? paragraph(place, width, 'dim') : []),
      ...paragraph(message, width),
      ...(fix ? [[], [span('Fix', 'bold', 'underline')], ...paragraph(fix, width, 'green')] : []),
    ],
  };
}

export function doctorListing({ findings }: Data): Listing {
  if (!findings || 'problem' in findings) return { rows: [], empty: findings?.problem ?? 'Checking…' };
  const badge = findings.value.filter(({ severity }) => severity !== 'info').length;
  return { rows: findings.value.map(findingRow), badge, empty: 'No problems found.' };
}
