// What lets the `run` script answer a fallback entry without starting Node. templates/run.sh reads both files.

import { existsSync } from 'node:fs';
import { byEvent } from '../model/events.js';
import { allSteps, type Chains, isServed, needsRelays, type Scope } from '../model/plan.js';
import { writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { dirname, join } from '../support/path.js';
import { nodePath } from '../support/system.js';
import { stateHome } from './scope.js';

export const readyFolder = () => join(stateHome(), 'ready');

const servedPath = ({ state }: Scope) => join(state, 'served');

/** Lists the entries that the dispatcher has work for: each hook that it runs, and each event that needs relays. */
export function saveServedEntries(scope: Scope, chains: Chains): void {
  const hooks = allSteps(chains)
    .filter(({ event, step }) => isServed(event, step))
    .map(({ client, event, step }) => `${client}/${event}/${step.id}`);
  const relays = Object.entries(chains).flatMap(([client, events]) =>
    byEvent(events).flatMap(([event]) => (needsRelays(event, events) ? `${client}/${event}/--relay` : [])),
  );
  writePrivate(servedPath(scope), `${[...hooks, ...relays].join(' ')}\n`);
}

/** Records that this Node and this copy of hookctl can run a scope's plan. The script has chosen the file's name. */
export function markReady(scope: Scope, chains: Chains, file: string): void {
  if (dirname(file) !== readyFolder()) return;
  if (!existsSync(servedPath(scope))) saveServedEntries(scope, chains);
  writePrivate(file, [nodePath, packageRoot, scope.state, ''].join('\n'));
}
