import type { Command } from 'commander';
import { defineCommand, lazily } from './define.js';

function addWorkflowCommands(program: Command): void {
  const load = () => import('../commands/workflow.js');
  const group = defineCommand(program, 'workflow', "Show or move a workflow's run in a session", [
    'hookctl workflow status',
    'hookctl workflow enter 3',
  ]);
  const define = (usage: string, summary: string, example: string) =>
    defineCommand(group, usage, summary, [`hookctl workflow ${example}`])
      .option('--session <id>', 'the session, when several are live; the start of its id will do')
      .option('--workflow <id>', 'the workflow, when the baseline has several');

  define('status', 'Draw the states, with the current one marked', 'status')
    .option('--json', 'print the states as JSON')
    .action(lazily(async () => (await load()).status));
  define('enter <state>', 'Enter a state that has no "when", if it is next', 'enter 3').action(
    lazily(async () => (await load()).enter),
  );
  define('reset', 'End the run, and tell the user so', 'reset').action(lazily(async () => (await load()).reset));
}

export function addSessionCommands(program: Command): void {
  defineCommand(program, 'run <client...>', "Apply the user's and the project's baseline, then start a client", [
    'hookctl run -- claude',
    'hookctl run -- codex exec "fix the tests"',
    'hookctl run --from 854c1bbd -- claude',
  ])
    .option('--from <session>', "start fresh, with that session's handoff; the start of its id will do")
    .passThroughOptions()
    .action(lazily(async () => (await import('../commands/run.js')).run));

  defineCommand(program, 'handoff [session]', 'Sum up a session for someone who cannot see its transcript', [
    'hookctl handoff',
    'hookctl handoff 854c1bbd --json',
  ])
    .option('--session <id>', 'the same as the argument')
    .option('--json', 'print it as JSON instead of Markdown')
    .action(lazily(async () => (await import('../commands/handoff.js')).handoff));

  addWorkflowCommands(program);
}
