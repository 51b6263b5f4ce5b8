import { baselineCandidates, requireBaseline } from '../../baseline/find.js';
import type { Scope } from '../../model/plan.js';
import { loadPlan } from '../../plan/compile.js';
import { appliedFiles, readChains } from '../../store/applied.js';
import { commandFor } from '../../store/scope.js';
import { describeError, isExpected } from '../../support/errors.js';
import { type Stamps, stampsOf } from '../../support/files.js';
import { displayPath } from '../../support/paths.js';
import { isGitBusy } from '../../support/repository.js';
import { followFiles } from '../../sync/follow.js';
import { syncLocked } from '../../sync/sync.js';
import { withScopeLock } from '../../sync/write.js';
import { describeSync } from '../../upkeep/messages.js';
import { EXIT, say } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Pass {
  stamps: Stamps;
  lines: string[];
  /** Whether the lines tell of something that was done, rather than of a state that may last. */
  wrote?: boolean;
  isBroken?: boolean;
}

/** Every file is stamped before it is read, so that an edit made during a pass brings another. */
function pass(scope: Scope, known: readonly string[], isFirst: boolean): Pass {
  const stamps = stampsOf(known);
  try {
    const plan = loadPlan(scope);
    const followed = { ...stampsOf(plan.files.map(({ path }) => path)), ...plan.baseline.stamps };
    return withScopeLock(scope, () => {
      const isInForce = readChains(scope) !== undefined;
      if (!isInForce && !isFirst) {
        const lines = [`The baseline is no longer in force. Watching goes on after \`${commandFor(scope, 'apply')}\`.`];
        return { stamps: { ...followed, ...stampsOf(appliedFiles(scope)) }, lines };
      }
      const result = syncLocked(plan, { reason: 'watch', reach: isInForce ? 'edits' : 'all', underClient: !isFirst });
      return {
        stamps: followed,
        lines: describeSync(plan, result, { beforeLaunch: true }),
        wrote: Boolean(result.backup),
      };
    });
  } catch (error) {
    if (!isExpected(error)) throw error;
    const lines = [`${describeError(error)} Nothing is written until that is mended.`];
    return { stamps, lines, isBroken: true };
  }
}

export async function watch(options: CommonOptions): Promise<number> {
  const scope = scopeFor(options);
  const file = requireBaseline(scope);
  let last: Pass | undefined;
  let stop: (error?: unknown) => void = () => {};
  const stopped = new Promise<void>((resolve, reject) => {
    stop = (error) => (error instanceof Error ? reject(error) : resolve());
  });

  function update(): void {
    // The follower calls again for as long as the files differ from those of the last pass.
    if (last && isGitBusy(scope.root)) return;
    const next = pass(scope, last ? Object.keys(last.stamps) : baselineCandidates(scope), !last);
    const news = next.lines.filter((line) => next.wrote || !last?.lines.includes(line));
    const isMended = next.lines.length === 0 && last && last.lines.length > 0 && !last.wrote;
    for (const line of isMended ? ['All is well again.'] : news)
      say(`${new Date().toTimeString().slice(0, 8)}  ${line.replace(/^hookctl: /, '')}`);
    last = next;
    follower.since(next.stamps, Boolean(next.isBroken));
  }

  const guarded = () => {
    try {
      update();
    } catch (error) {
      stop(error);
    }
  };
  const follower = followFiles(guarded);
  for (const signal of SIGNALS) process.on(signal, stop);
  guarded();
  say(`Watching ${displayPath(file)} and the files that it governs. Press Ctrl-C to stop.`);
  await stopped.finally(follower.close);
  return EXIT.fine;
}
