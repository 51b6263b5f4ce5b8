import { CLIENTS } from '../../clients/index.js';
import { formatDotted } from '../../support/dotted.js';
import { displayPath } from '../../support/paths.js';
import { setupFindings } from '../analysis/client-checks.js';
import { fileFaults } from '../analysis/file-faults.js';
import type { LoadedClientFile } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const lost = ({ path, component }: LoadedClientFile) =>
  component
    ? `all the hooks of ${displayPath(path)}`
    : `the whole of ${displayPath(path)}, with all its hooks and settings`;

export const fileDiscarded = defineRule({
  id: 'file-discarded',
  // One [malformed value](clients.md#malformed-values) makes the client discard the whole file. Where [Copilot
  // CLI](clients.md#copilot-cli) is in use, Claude Code's files are judged by its rules too. It counts as in use if the
  // baseline names it, the project has files for it, or it has run on this machine.
  description: 'A malformed value makes the client discard the whole file',
  check: (context) =>
    fileFaults(context)
      .filter(({ fault }) => fault.loses === 'file')
      .map<RuleFinding>(({ source, fault, repair }) => ({
        severity: 'error',
        message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[source.client].title} discards ${lost(source)}.`,
        fix: fault.fix,
        cause: { key: source.client, label: `${formatDotted(fault.path)}, where ${fault.message}` },
        file: source.path,
        line: source.line(fault.path),
        repair,
      }))
      .concat(setupFindings('file-discarded', context)),
});
