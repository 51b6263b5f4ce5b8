import { type Block, explainBlocks, isBlock } from '../../../history/blocks.js';
import { type Ledger, readLedgers } from '../../../history/recorded.js';
import { timelineOf } from '../../../history/timeline.js';
import { noteOnDirectHooks } from '../../../history/unrecorded.js';
import type { Scope } from '../../../model/plan.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { count, oneLine, shellQuote } from '../../../support/text.js';
import { EXIT, print, printJson, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import { oneSession } from '../../session-id.js';
import { hintAtUser } from '../../user-hint.js';
import type { WhyOptions } from './command.js';
import { blockData, describeBlock, describeEvent, eventData } from './report.js';

const SHOWN = { text: 10, json: 100 };

const hasRecords = (ledgers: readonly Ledger[]) => ledgers.some(({ records }) => records.length > 0);

function newestFirst(ledgers: readonly Ledger[]): Pick<Block, 'scope' | 'run'>[] {
  return ledgers
    .flatMap(({ scope, records }) => records.filter(isBlock).map((run) => ({ scope, run })))
    .reverse()
    .sort((a, b) => b.run.time.localeCompare(a.run.time));
}

const sameFailure = ({ scope, run }: Pick<Block, 'scope' | 'run'>) =>
  run.error && JSON.stringify([scope.kind, run.event, run.hook, run.error, run.stderr]);

async function ledgersOfSession(scope: Scope, named: string): Promise<Ledger[]> {
  const read = (of: Scope) => readLedgers(of, ({ session }) => session.startsWith(named));
  const ledgers = read(scope);
  const id = oneSession(
    named,
    ledgers.flatMap(({ records }) => records.map(({ session }) => session)),
  );
  if (id !== undefined)
    return ledgers.map((each) => ({ ...each, records: each.records.filter(({ session }) => session === id) }));
  const hint = await hintAtUser(
    scope,
    (user) => hasRecords(read(user)),
    "The user's baseline knows of one: add --user.",
  );
  throw new UserError(`No session "${named}" is on record. See hookctl log.${hint}`);
}

function showSession(ledgers: readonly Ledger[], json: boolean | undefined): void {
  const events = timelineOf(ledgers);
  const blocks = explainBlocks(newestFirst(ledgers));
  const byRun = new Map(blocks.map((block) => [block.run, block]));
  if (json) printJson({ blocks: blocks.map(blockData), events: events.map((event) => eventData(event, byRun)) });
  else print(events.flatMap((event) => describeEvent(event, byRun)).join('\n'));
}

async function showLatest(scope: Scope, ledgers: readonly Ledger[], json: boolean | undefined): Promise<void> {
  const all = newestFirst(ledgers);
  if (json) return printJson({ blocks: explainBlocks(all.slice(0, SHOWN.json)).map(blockData) });
  // A hook that fails on every call must not push the blocks out of sight.
  const groups = [...groupBy(all, (each) => sameFailure(each) ?? each).values()];
  const blocks = explainBlocks(groups.slice(0, SHOWN.text).flatMap((group) => group.slice(0, 1)));
  const [newest] = blocks;
  if (!newest) {
    const elsewhere = "The user's hooks have, in other projects: add --user.";
    const hint = await hintAtUser(scope, (user) => hasRecords(readLedgers(user, isBlock)), elsewhere);
    const ifBroken = `If a call was denied because hookctl or the baseline is broken, \`${commandFor(scope, 'doctor')}\` says why.`;
    return say(`No recorded hook has blocked anything or failed here.${hint}\n${ifBroken}`);
  }
  print(blocks.map((block, at) => describeBlock(block, (groups[at]?.length ?? 1) - 1).join('\n')).join('\n\n'));
  const older = groups.length > blocks.length ? `${count(groups.length - blocks.length, 'older one')} not shown. ` : '';
  const whole = commandFor(scope, `why --session ${shellQuote(oneLine(newest.run.session))}`);
  say(`\n${older}\`${whole}\` shows the whole session, and \`--save NAME\` keeps the newest block as a case.`);
}

export async function runWhy({ session, save, json, ...options }: WhyOptions): Promise<number> {
  const scope = await scopeFor(options);
  const ledgers = session === undefined ? readLedgers(scope, isBlock) : await ledgersOfSession(scope, session);
  const unrecorded = noteOnDirectHooks(scope);
  if (save !== undefined) {
    const [block] = explainBlocks(
      newestFirst(ledgers)
        .filter(({ run }) => !run.error)
        .slice(0, 1),
    );
    if (!block)
      throw new UserError(
        `No block is on record here, so there is nothing to save. A failure makes no case. ${unrecorded ?? ''}`.trim(),
      );
    const saved = await (await import('./save.js')).saveBlock(block, save);
    if (json) printJson({ blocks: [blockData(block)], saved });
  } else if (session === undefined) await showLatest(scope, ledgers, json);
  else showSession(ledgers, json);
  if (unrecorded && save === undefined && (!json || !hasRecords(ledgers))) say(unrecorded);
  return EXIT.fine;
}
