// A real terminal for the built UI: a tmux server of its own, with a shell in it.
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;

/** Waits until `check` returns something truthy. `describe` says what was there instead. */
export async function until(check, describe = () => String(check)) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const result = check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting: ${describe()}`);
}

export class Tmux {
  constructor({ socket, cwd, env, width = 80, height = 24 }) {
    Object.assign(this, { socket, env: { ...env, PS1: '$ ', SHELL: '/bin/sh' } });
    this.run('new-session', '-d', '-x', width, '-y', height, '-c', cwd, '/bin/sh');
  }

  run(...args) {
    const all = ['-u', '-f', '/dev/null', '-S', this.socket, ...args.map(String)];
    const { status, stdout, stderr, error } = spawnSync('tmux', all, { env: this.env, encoding: 'utf8' });
    if (error) throw new Error(`The terminal UI is driven in tmux. Install it. (${error.message})`);
    if (status !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
    return stdout;
  }

  /** Keys by tmux's names: `j`, `Enter`, `C-c`. */
  press(...keys) {
    this.run('send-keys', ...keys);
    return this;
  }

  type(text) {
    return this.press('-l', '--', text);
  }

  screen = () => this.run('capture-pane', '-p');

  /** The screen, unless the UI is in the middle of a frame: it parks the cursor in the corner after each. */
  wholeScreen(...options) {
    const format = '#{alternate_on} #{cursor_x} #{cursor_y} #{pane_width} #{pane_height}';
    const [, state, screen] = /(.*)\n([\s\S]*)/.exec(
      this.run('display-message', '-p', format, ';', 'capture-pane', '-p', ...options),
    );
    const [isUi, x, y, width, height] = state.split(' ').map(Number);
    return !isUi || (x >= width - 1 && y === height - 1) ? screen : '';
  }

  /** The screen with the escape sequences of its colours. */
  styled = () => until(() => this.wholeScreen('-e', '-N'));
  flag = (name) => this.run('display-message', '-p', `#{${name}}`).trim();
  resize = (width, height) => this.run('resize-window', '-x', width, '-y', height);
  close = () => void this.run('kill-server');

  /** Waits for a text or regex, and returns the screen. */
  shows(wanted) {
    const check = () => {
      const screen = this.wholeScreen();
      return (typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen)) && screen;
    };
    return until(check, () => `${wanted} is not on the screen:\n${this.screen()}`);
  }
}
