import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

const defineSubcommand = (name: string, summary: string, example = name) =>
  defineCommand(name, summary, [`hookctl workflow ${example}`])
    .option('--session <id>', 'the session, when several are live; the start of its id will do')
    .option('--workflow <id>', 'the workflow, when the baseline has several');

const status = defineSubcommand('status', 'Draw the states, with the current one marked').option(
  '--json',
  'print the states as JSON',
);
const enter = defineSubcommand('enter', 'Enter a state that has no "when", if it is next', 'enter 3').argument(
  '<state>',
);
const reset = defineSubcommand('reset', 'End the run, and tell the user so');

export const workflowCommand = defineCommand('workflow', "Show or move a workflow's run in a session", [
  'hookctl workflow status',
  'hookctl workflow enter 3',
])
  .addCommand(status)
  .addCommand(enter)
  .addCommand(reset);

export type WorkflowOptions = OptionsOf<typeof reset>;
export type StatusOptions = OptionsOf<typeof status>;

loadOnUse(status, async () => (await import('./action.js')).runStatus);
loadOnUse(enter, async () => (await import('./action.js')).runEnter);
loadOnUse(reset, async () => (await import('./action.js')).runReset);
