import { CLIENTS } from '../../clients/index.js';
import { formatDotted } from '../../support/dotted.js';
import { sameValue, valueAt } from '../../support/json.js';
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
        const lost = valueAt(source.value, fault.remove);
        const [command] = commandsIn(lost);
        // A comment, or an event without hooks, costs nothing when it is dropped.
        const isEmpty =
          fault.loses === 'event' &&
          (/^(_|\$|\/\/|comment)/.test(String(fault.path.at(-1))) ? !command : sameValue(lost, []));
        const cost = command ? `, so \`${brief(command, 80)}\` never runs` : '';
        return {
          severity: isEmpty ? 'info' : 'error',
          message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[source.client].title} discards ${part}${cost}.`,
          fix: fault.fix,
          file: source.path,
          line: source.line(fault.path),
          repair,
        };
      }),
});
