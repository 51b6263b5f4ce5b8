// The real Claude Code's terminal UI in tmux, against the stand-in model.
import { onTestFinished } from 'vitest';
import { Tmux, until } from '../support/tmux.js';
import { clientEnv, startModel } from './claude-rig.mjs';
import { programOf } from './clients.js';

/** Starts it in a trusted folder, past its first-run questions, and waits for the prompt. */
export async function claudeTerminal(box, script = []) {
  const model = await startModel(script);
  const env = clientEnv(box.home, model.url, { TERM: 'xterm-256color' });
  box.write({
    '~/.claude.json': {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
      projects: { [box.root]: { hasTrustDialogAccepted: true } },
    },
  });
  const terminal = new Tmux({ socket: box.path('~/tmux'), cwd: box.root, env, width: 160, height: 50 });
  const pid = Number(terminal.flag('pane_pid'));
  terminal.run('set-option', 'exit-empty', 'off');
  onTestFinished(async () => {
    // On a hang-up it would go on writing to the sandbox while that is being removed. So would its helpers.
    process.kill(-pid, 'SIGKILL');
    await until(() => !terminal.run('list-sessions'));
    terminal.close();
    model.close();
  });
  terminal.type(`exec ${programOf('claude')} --permission-mode default`).press('Enter');
  await untilOnScreen(terminal, 'for shortcuts');
  return terminal;
}

export const untilOnScreen = (terminal, text) =>
  until(
    () => terminal.screen().includes(text),
    () => `"${text}" is not on the screen:\n${terminal.screen()}`,
  );
