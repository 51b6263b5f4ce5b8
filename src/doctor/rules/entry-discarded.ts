import { CLIENTS } from '../../clients/index.js';
import type { Fault } from '../../clients/types/config.js';
import { formatDotted } from '../../support/dotted.js';
import { sameValue, valueAt } from '../../support/json.js';
import { commandsIn, type FileFault, fileFaults } from '../analysis/file-faults.js';
import { brief } from '../brief.js';
import { defineRule, type RuleContext } from '../rule.js';

function lostPart({ loses, remove: [, event, group] }: Fault): string {
  if (loses === 'entry') return 'this entry';
  return group === undefined
    ? 'every hook under it'
    : `every ${event} hook because of it, including those of other files`;
}

/** Whether hookctl's own entry is lost with the event that the client discards. */
function stopsBaseline({ source, fault: { loses, remove } }: FileFault, { plan }: RuleContext): boolean {
  const entries = plan?.files.flatMap(
    (file) => (file.kind === 'data' && file.client === source.client && file.entries) || [],
  );
  return loses === 'event' && remove.length > 2 && Boolean(entries?.some(({ event }) => event === remove[1]));
}

const TEMPLATE_FILE = /(^|[/._-])(template|example|sample)(\.\w+)*\.json$/i;
const PLACEHOLDER = /^(<.+>|\{\{.+\}\})$/;

export const entryDiscarded = defineRule({
  id: 'entry-discarded',
  // A malformed entry, an unknown event, or an event with a [malformed value](clients.md#malformed-values) is dropped,
  // and the rest of the file loads. In a template, it is a note.
  description: 'A malformed value makes the client discard an event or an entry',
  check: (context) =>
    fileFaults(context)
      .filter(({ fault }) => fault.loses !== 'file')
      .filter((each) => !context.atSessionStart || stopsBaseline(each, context))
      .map(({ source, fault, repair }) => {
        const lost = valueAt(source.value, fault.remove);
        const [command] = commandsIn(lost);
        // Nothing is lost when the client drops a comment, or an event without hooks.
        const isEmpty =
          fault.loses === 'event' &&
          (/^(_|\$|\/\/|comment)/.test(String(fault.path.at(-1))) ? !command : sameValue(lost, []));
        const isTemplate = TEMPLATE_FILE.test(source.path) || PLACEHOLDER.test(String(fault.path[1]));
        const cost = command ? `, so \`${brief(command, 80)}\` never runs` : '';
        return {
          severity: isEmpty || isTemplate ? 'info' : 'error',
          message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[source.client].title} discards ${lostPart(fault)}${cost}.`,
          fix: fault.fix,
          cause: {
            key: fault.fix,
            label: command ? `\`${brief(command, 40)}\` under ${fault.path[1]}` : formatDotted(fault.path),
          },
          file: source.path,
          line: source.line(fault.path),
          repair,
        };
      }),
});
