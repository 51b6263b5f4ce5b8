// Gives a sandbox a resident dispatcher. The `resident` project of vitest.config.js runs the tests of dispatch, gates and
// the differential a second time this way.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';

export const RESIDENT_MODE = Boolean(process.env.TEST_WITH_RESIDENT);

const RESIDENT = join(import.meta.dirname, '..', '..', 'dist', 'resident.cjs');

/** Stands in for a client's process, for which a resident lives. */
export class StandInClient {
  constructor(box) {
    this.box = box;
    this.process = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
    this.env = { CLAUDE_PID: String(this.process.pid) };
    this.folder = box.path(`~/.local/state/hookctl/resident/${this.process.pid}-project-${basename(box.root)}`);
  }

  /** The process id of the resident that takes its calls. */
  get resident() {
    const file = join(this.folder, 'pid');
    return existsSync(file) ? Number(readFileSync(file, 'utf8')) : undefined;
  }

  /** Starts a resident without a call, which would show in the ledger. */
  warm() {
    const { box } = this;
    if (this.resident || !box.lines('.hookctl/run.conf').includes('resident claude')) return;
    box.exec('mkdir', ['-p', this.folder]);
    spawn(process.execPath, [RESIDENT, this.folder, box.path('.hookctl')], { env: box.env, stdio: 'ignore' });
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (let waited = 0; !this.resident && existsSync(this.folder) && waited < 60_000; waited += 10)
      Atomics.wait(pause, 0, 0, 10);
  }

  /** After an `apply` the resident would send the next call cold. */
  dismiss = () => rmSync(join(this.folder, 'pid'), { force: true });

  end = () => this.process.kill('SIGKILL');
}
