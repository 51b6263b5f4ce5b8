import { CLIENTS } from '../../../clients/index.js';
import { addedMs, type EvidenceState, type HookStatus } from '../../../evidence/hook-status.js';
import { formatDuration } from '../../../support/duration.js';
import { groupBy } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { count, oneLine, printable } from '../../../support/text.js';
import { ago } from '../../../support/time.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { paint, print } from '../../output.js';

const headings = (withSources: boolean) => [
  '',
  'hook',
  ...(withSources ? ['source'] : []),
  'match',
  'turn',
  'runs',
  'last run',
  'median',
  'tokens',
  '',
];

function describeEvidence({ expects, state, misses }: EvidenceState): string {
  const states = {
    seen: paint('green', 'seen'),
    waiting: 'not seen yet',
    missing: paint('red', `missing for ${count(misses, 'run')}`),
    unknown: paint('yellow', 'cannot be counted'),
  };
  return `${oneLine(expects, 60)}: ${states[state]}`;
}

/** A layer's hooks run in other projects, so nothing is missing if they have no count here. */
const isUncounted = ({ runsFrom, source }: HookStatus) => !runsFrom && source !== 'layer';

function row(hook: HookStatus, withSources: boolean): string[] {
  const { position, lastRun, lastOutcome, medianMs, recorded, runsFrom } = hook;
  const remarks = [
    hook.profiles && `only in ${hook.profiles.join(' and ')}`,
    position === null && recorded && 'standalone',
    !recorded && (withSources ? hook.type !== 'command' && oneLine(hook.type) : 'run by the client'),
    isUncounted(hook) && 'not counted',
    /^(skill|agent):/.test(hook.source) && 'while in use',
    hook.parallel && 'parallel',
    hook.cleanup && (hook.last === undefined ? 'cleanup' : `cleanup, last ${hook.last ? 'of all' : 'in its chain'}`),
    hook.required && 'required',
    hook.failClosed && 'fails closed',
    lastOutcome && lastOutcome !== 'ok' && paint(OUTCOME_COLOURS[lastOutcome], `last: ${lastOutcome}`),
    ...hook.evidence.map(describeEvidence),
    hook.reason && paint('dim', `run by hookctl: ${hook.reason}`),
  ];
  const about = (amount: number) => `${hook.runsInferred && amount > 0 ? '~' : ''}${amount}`;
  const counts = [about(hook.runsThisTurn), about(hook.runs), ago(lastRun)];
  return [
    String(position ?? '-'),
    oneLine(hook.id),
    ...(withSources ? [oneLine(hook.source)] : []),
    oneLine(hook.match ?? '*', 30),
    ...(runsFrom ? counts : ['', '', '']),
    medianMs === null ? '' : formatDuration(medianMs),
    hook.tokens ? `~${hook.tokens}` : '',
    [remarks.filter(Boolean).join(', '), withSources && paint('dim', printable(displayPath(hook.layer)))]
      .filter(Boolean)
      .join('  '),
  ];
}

function printAddedTimes(events: ReadonlyMap<string, readonly HookStatus[]>): void {
  const times = [...events].flatMap(([name, hooks]) => {
    const ms = addedMs(hooks);
    return ms === undefined ? [] : `${name} ${formatDuration(ms)}`;
  });
  if (times.length > 0) print(paint('dim', `Time added to a turn: ${times.join(', ')}`));
}

/** Loading string-width takes as long as starting Node, and ASCII text with ellipses does not need it. */
async function widthFunction(cells: readonly string[]): Promise<(text: string) => number> {
  return cells.some((cell) => /[^ -~…]/.test(cell)) ? (await import('string-width')).default : (text) => text.length;
}

export async function printTable(hooks: readonly HookStatus[], { withSources = false } = {}): Promise<void> {
  const titles = headings(withSources);
  const rows = hooks.map((hook) => row(hook, withSources));
  // The last column, which may have colours, is not padded.
  const stringWidth = await widthFunction(rows.flatMap((cells) => cells.slice(0, -1)));
  const widths = titles.map((_, at) => Math.max(...[titles, ...rows].map((cells) => stringWidth(cells[at] ?? ''))));
  const line = (cells: readonly string[]) =>
    `  ${cells.map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell))).join('  ')}`.trimEnd();
  const severalClients = new Set(hooks.map(({ client }) => client)).size > 1;
  const events = groupBy(hooks, ({ client, event }) =>
    severalClients ? `${event} (${CLIENTS[client].title})` : event,
  );
  print(paint('dim', line(titles)));
  for (const [name, own] of events) {
    print(paint('bold', name));
    for (const hook of own) print(line(row(hook, withSources)));
  }
  printAddedTimes(events);
  const uncounted = new Set(hooks.filter(isUncounted).map(({ client }) => CLIENTS[client].title));
  if (uncounted.size > 0)
    print(
      paint(
        'dim',
        `Not counted: the records of ${[...uncounted].join(' and ')} do not show these runs. To count one, give it "record: true" in a baseline.`,
      ),
    );
}
