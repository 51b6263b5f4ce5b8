import { diagnose } from '../../../doctor/diagnose.js';
import { reportText } from '../../../doctor/reporters/text.js';
import { leaves } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { count } from '../../../support/text.js';
import { initialise } from '../../../sync/adopt/init.js';
import { sayGaps } from '../../changes.js';
import { EXIT, print, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { InitOptions } from './command.js';

const FOR_A_TEAM = `
For a team: commit these files, and add hookctl as a dev dependency
(npm install --save-dev, with its git URL or tarball), so that every clone has it.`;

export async function runInit(options: InitOptions): Promise<number> {
  const scope = scopeFor(options);
  const { plan, imports, created, notes, synced } = await initialise(scope, {
    clients: options.client,
    template: options.template,
  });
  say(`Created ${displayPath(plan.baseline.file)}`);
  for (const { client, hooks, settings } of imports) {
    say(`  ${client.title}: imported ${count(hooks.length, 'hook')} and ${count(leaves(settings).length, 'setting')}`);
  }
  for (const path of new Set([...created, ...synced.applied.map(({ file }) => file)]))
    say(`Wrote ${displayPath(path)}`);
  for (const line of [...notes, ...synced.problems]) say(line);
  sayGaps(plan);
  if (synced.problems.length > 0) return EXIT.couldNotRun;
  say('');
  print(reportText(await diagnose(scope)));
  if (scope.kind === 'project') say(FOR_A_TEAM);
  return EXIT.fine;
}
