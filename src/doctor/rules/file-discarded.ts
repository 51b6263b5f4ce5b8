import { CLIENTS } from '../../clients/index.js';
import { formatDotted } from '../../support/dotted.js';
import { displayPath } from '../../support/paths.js';
import { clientSetups } from '../analysis/client-setups.js';
import { fileFaults } from '../analysis/file-faults.js';
import { defineRule, type RuleFinding } from '../rule.js';

export const fileDiscarded = defineRule({
  id: 'file-discarded',
  description: 'A malformed value makes the client discard the whole file',
  check: (context) =>
    fileFaults(context)
      .filter(({ fault }) => fault.loses === 'file')
      .map<RuleFinding>(({ source, fault, repair }) => ({
        severity: 'error',
        message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[source.client].title} discards the whole of ${displayPath(source.path)}, with all its hooks and settings.`,
        fix: fault.fix,
        file: source.path,
        line: source.line(fault.path),
        repair,
      }))
      .concat(clientSetups(context).flatMap(({ diagnostics, setup }) => diagnostics.discardedFiles?.(setup) ?? [])),
});
