import type { Command } from 'commander';
import { defineCommand, lazily } from './define.js';

export function addSessionCommands(program: Command): void {
  defineCommand(program, 'run <client...>', "Apply the user's and the project's baseline, then start a client", [
    'hookctl run -- claude',
    'hookctl run -- codex exec "fix the tests"',
  ])
    .passThroughOptions()
    .action(lazily(async () => (await import('../commands/run.js')).run));
}
