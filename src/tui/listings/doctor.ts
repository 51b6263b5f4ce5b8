import type { Finding } from '../../doctor/finding.js';
import type { OwnedRepair } from '../../doctor/fix.js';
import { placesOf } from '../../doctor/fold.js';
import { formatPlace } from '../../support/errors.js';
import type { ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

export interface DoctorRow extends ListRow {
  finding: Finding;
  place?: string;
  repairs: OwnedRepair[];
}

function findingRow(finding: Finding): DoctorRow {
  const { id, severity, message, file, line, hook, profile } = finding;
  const place =
    [file && formatPlace({ file, line }), profile && `(profile ${profile})`].filter(Boolean).join(' ') || undefined;
  const key = [id, place, message].join();
  return {
    id: key,
    markKeys: [key],
    repairs: placesOf(finding).flatMap(({ repair }) => repair ?? []),
    words: () => [severity, id, message, place, hook].join(' '),
    finding,
    place,
  };
}

export function doctorListing({ health }: ViewData): Listing<DoctorRow> {
  if (!health) return { rows: [], empty: 'Checking…', isPending: true };
  const { findings } = health;
  if ('problem' in findings) return { rows: [], empty: findings.problem };
  const badge = findings.value.filter(({ severity }) => severity !== 'info').length;
  return { rows: findings.value.map(findingRow), badge, empty: 'No problems found.' };
}
