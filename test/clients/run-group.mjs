import { spawn } from 'node:child_process';

/** Runs a client to its end. `exitCode` is null after a timeout. `start` stands in for `spawn`. */
export function runGroup(bin, argv, { cwd, env, timeoutMs, start = spawn }) {
  return new Promise((resolve, reject) => {
    // Its own process group, so that a timeout also ends the native binary behind the launcher.
    const child = start(bin, argv, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    const timer = setTimeout(() => {
      try {
        process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has gone already, or this is Windows, which has no groups.
        child.kill();
      }
      child.stdout.destroy();
      child.stderr.destroy();
    }, timeoutMs);
    child.on('error', reject).on('close', (exitCode) => {
      clearTimeout(timer);
      resolve({ exitCode, ...output });
    });
  });
}
