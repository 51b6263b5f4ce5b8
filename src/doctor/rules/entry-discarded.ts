import { CLIENTS } from '../../clients/index.js';
import { formatDotted } from '../../support/dotted.js';
import { valueAt } from '../../support/json.js';
import { commandsIn, fileFaults } from '../analysis/file-faults.js';
import { brief } from '../brief.js';
import { defineRule } from '../rule.js';

export const entryDiscarded = defineRule({
  id: 'entry-discarded',
  description: 'A malformed value makes the client discard an event or an entry',
  check: (context) =>
    fileFaults(context)
      .filter(({ fault }) => fault.loses !== 'file')
      .map(({ source, fault, repair }) => {
        const part = fault.loses === 'event' ? 'every hook under it' : 'this entry';
        const [command] = commandsIn(valueAt(source.value, fault.remove));
        const cost = command ? `, so \`${brief(command, 80)}\` never runs` : '';
        return {
          severity: 'error',
          message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[source.client].title} discards ${part}${cost}.`,
          fix: fault.fix,
          file: source.path,
          line: source.line(fault.path),
          repair,
        };
      }),
});
