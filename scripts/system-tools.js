// The tests drive the terminal UI in tmux, try the completions in zsh and fish, and the run script in BusyBox. This
// installs those that are missing where it can (as root, with apt-get), and otherwise says what to install.
import { execFileSync, spawnSync } from 'node:child_process';

const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
// Windows runs none of those tests, and macOS has no BusyBox.
const NEEDED = { win32: [], darwin: ['tmux', 'zsh', 'fish'] }[process.platform] ?? ['tmux', 'zsh', 'fish', 'busybox'];
const missing = NEEDED.filter((program) => !has(program));

if (missing.length > 0 && process.getuid() === 0 && has('apt-get')) {
  const options = { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], options);
} else if (missing.length > 0) {
  console.error(`Some tests will fail until you install: ${missing.join(', ')}`);
}
