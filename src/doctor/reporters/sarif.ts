import { relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../support/package.js';
import { isInside } from '../../support/paths.js';
import type { Diagnosis } from '../diagnose.js';
import type { Finding } from '../finding.js';
import { CATALOG } from '../rules/index.js';

const ROOT_ID = 'PROJECTROOT';

/** Code scanning refuses a result without a location, so a finding about a whole scope gets that scope's main file. */
function withFiles({ findings, mainFile }: Diagnosis) {
  return findings.map((finding) => ({ ...finding, file: finding.file ?? mainFile }));
}

function location({ file, line = 1, excerpt }: Finding & { file: string }, root: string): object[] {
  const artifactLocation = isInside(root, file)
    ? { uri: relative(root, file).split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT_ID }
    : { uri: pathToFileURL(file).href };
  const region = { startLine: line, snippet: excerpt === undefined ? undefined : { text: excerpt } };
  return [{ physicalLocation: { artifactLocation, region } }];
}

/** A SARIF 2.1.0 log, for code scanning and editors. */
export function reportSarif(diagnoses: readonly Diagnosis[], root: string): object {
  const findings = diagnoses.flatMap(withFiles);
  const ids = [...new Set(findings.map(({ id }) => id))];
  const rules = ids.map((id) => ({ id, shortDescription: { text: `${CATALOG[id]}.` } }));
  const results = findings.map((finding) => ({
    ruleId: finding.id,
    ruleIndex: ids.indexOf(finding.id),
    level: finding.severity === 'info' ? 'note' : finding.severity,
    // In a SARIF message, single braces mark placeholders.
    message: { text: [finding.message, finding.fix].filter(Boolean).join(' ').replace(/[{}]/g, '$&$&') },
    locations: location(finding, root),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'hookctl', version, rules } },
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(`${root}/`).href } },
        results,
      },
    ],
  };
}
