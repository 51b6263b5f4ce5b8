import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const runCommand = defineCommand('run', "Apply the user's and the project's baseline, then start a client", [
  'hookctl run -- claude',
  'hookctl run -- codex exec "fix the tests"',
  'hookctl run --profile work -- claude',
  'hookctl run --from 854c1bbd -- claude',
])
  .argument('<client...>')
  .option('--profile <name>', "start in this profile of the user's baseline")
  .option('--from <session>', "start fresh, with that session's handoff; the start of its id will do")
  .passThroughOptions();

export type RunOptions = OptionsOf<typeof runCommand>;

loadOnUse(runCommand, async () => (await import('./action.js')).runRun);
