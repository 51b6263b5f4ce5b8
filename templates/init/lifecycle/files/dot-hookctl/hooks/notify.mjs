// Tells the desktop that the agent has stopped. Windows has no program for that, so there it only writes the log.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { allLogs, project } from './lib.mjs';

const title = basename(resolve(project));
const message = 'The agent has stopped.';

if (process.platform === 'darwin') {
  const script = ['on run argv', 'display notification (item 1 of argv) with title (item 2 of argv)', 'end run'];
  spawnSync('osascript', [...script.flatMap((line) => ['-e', line]), message, title]);
} else if (process.env.DISPLAY || process.env.WAYLAND_DISPLAY) {
  spawnSync('notify-send', ['--', title, message]);
}

mkdirSync(allLogs, { recursive: true });
appendFileSync(join(allLogs, 'notifications.log'), `${new Date().toISOString()} ${message}\n`);
