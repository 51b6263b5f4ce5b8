import { baselineCandidates, requireBaseline } from '../../../baseline/find.js';
import { displayPath } from '../../../support/paths.js';
import { isGitBusy } from '../../../support/repository.js';
import { followFiles } from '../../../sync/apply/follow.js';
import type { WatchPass } from '../../../sync/apply/watch.js';
import { watchPass } from '../../../sync/apply/watch.js';
import { EXIT, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { WatchOptions } from './command.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function runWatch(options: WatchOptions): Promise<number> {
  const scope = await scopeFor(options);
  const file = requireBaseline(scope);
  let last: WatchPass | undefined;
  let stop: (error?: unknown) => void = () => {};
  const stopped = new Promise<void>((resolve, reject) => {
    stop = (error) => (error instanceof Error ? reject(error) : resolve());
  });

  async function update(): Promise<void> {
    // The file watcher calls this again for as long as the files differ from those of the last pass.
    if (last && isGitBusy(scope.root)) return;
    const next = await watchPass(scope, last ? Object.keys(last.stamps) : baselineCandidates(scope), !last);
    const news = next.lines.filter((line) => next.wrote || !last?.lines.includes(line));
    const hasRecovered = next.lines.length === 0 && last && last.lines.length > 0 && !last.wrote;
    for (const line of hasRecovered ? ['All is well again.'] : news)
      say(`${new Date().toTimeString().slice(0, 8)}  ${line.replace(/^hookctl: /, '')}`);
    last = next;
    follower.since(next.stamps, Boolean(next.retries));
  }

  // One pass at a time, since each starts from what the last one found.
  let passes = Promise.resolve();
  const queueUpdate = () => {
    passes = passes.then(update).catch(stop);
  };
  const follower = followFiles(queueUpdate);
  for (const signal of SIGNALS) process.on(signal, stop);
  queueUpdate();
  await Promise.race([passes, stopped]);
  say(`Watching ${displayPath(file)} and the files that it governs. Press Ctrl-C to stop.`);
  await stopped.finally(() => passes.then(follower.close));
  return EXIT.fine;
}
