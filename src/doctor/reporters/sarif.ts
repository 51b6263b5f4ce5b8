import { relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../support/package.js';
import { isInside } from '../../support/paths.js';
import type { Finding } from '../finding.js';
import { CATALOG } from '../rules/index.js';

const ROOT_ID = 'PROJECTROOT';

function location({ file, line, excerpt }: Finding, root: string): object[] {
  if (!file) return [];
  const artifactLocation = isInside(root, file)
    ? { uri: relative(root, file).split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT_ID }
    : { uri: pathToFileURL(file).href };
  const region = line && { startLine: line, snippet: excerpt === undefined ? undefined : { text: excerpt } };
  return [{ physicalLocation: { artifactLocation, region } }];
}

/** A SARIF 2.1.0 log, for code scanning and editors. */
export function reportSarif(findings: readonly Finding[], root: string): object {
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
