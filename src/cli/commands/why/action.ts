import { HOOK_RECORDS } from '../../../clients/hook-records.js';
import { readContext } from '../../../doctor/context.js';
import type { FoundHook } from '../../../doctor/hooks.js';
import { type BlockedRun, explainBlocks, isBlock } from '../../../history/blocks.js';
import { type Ledger, RunHistory } from '../../../history/recorded.js';
import { timelineOf } from '../../../history/timeline.js';
import { notesOnUnrecorded } from '../../../history/unrecorded.js';
import type { Scope } from '../../../model/plan.js';
import type { TalliedSession } from '../../../records/tallies.js';
import { commandFor, userScope } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { count, oneLine, shellQuote } from '../../../support/text.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { READING_RECORDS, withProgress } from '../../progress.js';
import { scopeFor } from '../../scope.js';
import { oneSession } from '../../session-id.js';
import type { WhyOptions } from './command.js';
import { blockData, describeBlock, describeEvent, eventData } from './report.js';

const SESSIONS_READ = 10;
const SHOWN = { text: 10, json: 100 };

const hasRecords = (ledgers: readonly Ledger[]) => ledgers.some(({ records }) => records.length > 0);

function newestFirst(ledgers: readonly Ledger[]): Pick<BlockedRun, 'scope' | 'run'>[] {
  return ledgers
    .flatMap(({ scope, records }) => records.filter(isBlock).map((run) => ({ scope, run })))
    .reverse()
    .sort((a, b) => b.run.time.localeCompare(a.run.time));
}

const sameFailure = ({ scope, run }: Pick<BlockedRun, 'scope' | 'run'>) =>
  run.error && JSON.stringify([scope.kind, run.event, run.hook, run.error, run.stderr]);

function ofOneSession(scope: Scope, named: string, ledgers: readonly Ledger[]): Ledger[] {
  const id = oneSession(
    scope,
    named,
    ledgers.flatMap(({ records }) => records.map(({ session, client }) => ({ id: session, client }))),
  );
  if (id === undefined) throw new UserError(`No session "${named}" is on record. See hookctl log.`);
  return ledgers.map((each) => ({ ...each, records: each.records.filter(({ session }) => session === id) }));
}

/** The latest session with a block, and the latest with a failure, since a hook may fail in every one. */
function withBlocks(sessions: TalliedSession[]): TalliedSession[] {
  const latest = (key: 'ruling' | 'error') =>
    sessions.filter(({ runs }) => Object.values(runs).some((series) => series[key])).slice(0, SESSIONS_READ);
  const chosen = new Set([...latest('ruling'), ...latest('error')]);
  return sessions.filter((session) => chosen.has(session));
}

async function readLedgers(scope: Scope, hooks: readonly FoundHook[], session: string | undefined): Promise<Ledger[]> {
  const selection = session === undefined ? { isWanted: isBlock, choose: withBlocks } : { session };
  const ledgers = await withProgress(READING_RECORDS, async (onProgress) =>
    new RunHistory(scope, { ...selection, onProgress }).next(hooks),
  );
  if (session === undefined) return ledgers;
  // A session of another project is in the user's records.
  if (hasRecords(ledgers) || scope.kind === 'user') return ofOneSession(scope, session, ledgers);
  return readLedgers(userScope(), (await readContext(userScope())).hooks, session);
}

function showSession(ledgers: readonly Ledger[], json: boolean | undefined): void {
  const events = timelineOf(ledgers);
  const blocks = explainBlocks(newestFirst(ledgers));
  const byRun = new Map(blocks.map((block) => [block.run, block]));
  if (json) printJson({ blocks: blocks.map(blockData), events: events.map((event) => eventData(event, byRun)) });
  else print(events.flatMap((event) => describeEvent(event, byRun)).join('\n'));
}

function showLatest(scope: Scope, ledgers: readonly Ledger[], json: boolean | undefined): void {
  const all = newestFirst(ledgers);
  if (json) {
    printJson({ blocks: explainBlocks(all.slice(0, SHOWN.json)).map(blockData) });
    return;
  }
  // A hook that fails on every call must not push the blocks out of sight.
  const groups = [...groupBy(all, (each) => sameFailure(each) ?? each).values()];
  const blocks = explainBlocks(groups.slice(0, SHOWN.text).flatMap((group) => group.slice(0, 1)));
  const [newest] = blocks;
  if (!newest) {
    const ifBroken = `If a call was denied because hookctl or the baseline is broken, \`${commandFor(scope, 'doctor')}\` says why.`;
    say(`No recorded hook has blocked anything or failed here.\n${ifBroken}`);
    return;
  }
  print(blocks.map((block, at) => describeBlock(block, (groups[at]?.length ?? 1) - 1).join('\n')).join('\n\n'));
  const older = groups.length > blocks.length ? `${count(groups.length - blocks.length, 'older one')} not shown. ` : '';
  const whole = commandFor(scope, `why --session ${shellQuote(oneLine(newest.run.session))}`);
  say(`\n${older}\`${whole}\` shows the whole session, and \`--save NAME\` keeps the newest block as a case.`);
}

export async function runWhy({ session, save, json, ...options }: WhyOptions): Promise<number> {
  const scope = await scopeFor(options);
  const { hooks } = await readContext(scope, undefined, { published: true });
  const ledgers = await readLedgers(scope, hooks, session);
  // A client that keeps records has each block and failure in them.
  const unrecorded = notesOnUnrecorded(
    hooks.filter(({ client }) => session !== undefined || !HOOK_RECORDS[client]),
  ).join(' ');
  if (save !== undefined) {
    const [block] = explainBlocks(
      newestFirst(ledgers)
        .filter(({ run }) => !run.error)
        .slice(0, 1),
    );
    if (!block)
      throw new UserError(
        `No block is on record here, so there is nothing to save. A failure makes no case. ${unrecorded}`.trim(),
      );
    const saved = await (await import('./save.js')).saveBlock(block, save);
    if (json) printJson({ blocks: [blockData(block)], saved });
  } else if (session === undefined) showLatest(scope, ledgers, json);
  else showSession(ledgers, json);
  if (unrecorded && save === undefined && (!json || !hasRecords(ledgers))) say(unrecorded);
  return EXIT.fine;
}
