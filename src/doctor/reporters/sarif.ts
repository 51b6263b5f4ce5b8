import { pathToFileURL } from 'node:url';
import { realPath } from '../../support/files.js';
import { version } from '../../support/package.js';
import { relative } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import type { Diagnosis } from '../diagnose.js';
import { Disk } from '../disk.js';
import type { Finding } from '../finding.js';
import { placesOf } from '../fold.js';
import { CATALOG, type FindingId } from '../rules/index.js';
import { lineHash } from './line-hash.js';

const ROOT_ID = 'PROJECTROOT';

/**
 * Code scanning marks lines, so each place is a result. It refuses one without a location, so a finding about a whole
 * scope gets that scope's main file.
 */
function withFiles({ findings, mainFile }: Diagnosis) {
  return findings.flatMap(placesOf).map((finding) => ({ ...finding, file: finding.file ?? mainFile }));
}

/** Code scanning shows no result in a file that is a link, and takes no empty URI. */
function artifactOf(file: string, root: string): object {
  const path = [realPath(file), file].find((each) => isInside(root, each));
  if (path === undefined) return { uri: pathToFileURL(file).href };
  return { uri: relative(root, path).split('/').map(encodeURIComponent).join('/') || '.', uriBaseId: ROOT_ID };
}

/** The region is the finding's whole line. A file that is missing has one empty line. */
function placeOf({ file, line = 1, excerpt }: Finding & { file: string }, root: string, disk: Disk): object {
  const lines = (disk.text(file) ?? '').split(/\r\n?|\n/);
  const region = {
    startLine: line,
    startColumn: 1,
    endLine: line,
    endColumn: (lines[line - 1] ?? '').length + 1,
    snippet: excerpt === undefined ? undefined : { text: excerpt },
  };
  return {
    locations: [{ physicalLocation: { artifactLocation: artifactOf(file, root), region } }],
    partialFingerprints: { primaryLocationLineHash: lineHash(lines, line) },
  };
}

function ruleOf(id: FindingId): object {
  const meaning = `${CATALOG[id]}.`;
  const help = [
    meaning,
    'The message gives the cause and the fix. To see the finding on your machine, run "hookctl doctor".',
    `To silence it, add "id: ${id}" to the list doctor.ignore in the baseline.`,
  ];
  return {
    id,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} "${id}" is described in docs/findings.md of hookctl's manual.` },
    help: { text: help.join(' ') },
  };
}

/** A SARIF 2.1.0 log, with every property that GitHub's code scanning requires. Its paths count from `root`. */
export function reportSarif(diagnoses: readonly Diagnosis[], root: string): object {
  const findings = diagnoses.flatMap(withFiles);
  const ids = [...new Set(findings.map(({ id }) => id))];
  const disk = new Disk();
  const results = findings.map((finding) => ({
    ruleId: finding.id,
    ruleIndex: ids.indexOf(finding.id),
    level: finding.severity === 'info' ? 'note' : finding.severity,
    // In a SARIF message, single braces mark placeholders.
    message: { text: [finding.message, finding.fix].filter(Boolean).join(' ').replace(/[{}]/g, '$&$&') },
    ...placeOf(finding, root, disk),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'hookctl', version, rules: ids.map(ruleOf) } },
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(`${root}/`).href } },
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}
