// Preloaded into hookctl by the fault tests. It makes something happen at an exact point of the run,
// which a test that went by the clock could only hope to hit. FAULT holds the instructions, as JSON.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const fault = JSON.parse(process.env.FAULT);
const real = { ...fs };
const WRITING = ['writeFileSync', 'renameSync', 'rmSync', 'mkdirSync', 'symlinkSync', 'chmodSync'];
let calls = 0;

function intercept(names, before) {
  for (const name of names) {
    fs[name] = (...args) => {
      before(name, ...args);
      return real[name](...args);
    };
  }
}

function writeHalf(name, path, data) {
  if (name === 'writeFileSync') real.writeFileSync(path, Buffer.from(data).subarray(0, data.length / 2));
}

const FAULTS = {
  /** Reports how many steps of writing the run has. */
  count() {
    intercept(WRITING, () => calls++);
    process.on('exit', () => real.writeSync(2, `steps: ${calls}\n`));
  },
  kill({ step }) {
    intercept(WRITING, (...call) => {
      if (++calls !== step) return;
      writeHalf(...call);
      process.kill(process.pid, 'SIGKILL');
    });
  },
  /** From this file on, each new file is cut short. */
  full({ file }) {
    intercept(['writeFileSync'], (...call) => {
      if (++calls < file) return;
      writeHalf(...call);
      throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
    });
  },
  /** Stands still just before the first file is replaced, and so with the lock held. */
  stall() {
    intercept(['renameSync'], () => {
      real.writeSync(2, 'stalled\n');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });
  },
  /** As a client's sandbox: nothing in `folder` can be written, and /dev/null is mounted on `placeholder`. */
  confined({ folder, placeholder }) {
    intercept([...WRITING, 'appendFileSync', 'accessSync'], (name, path, second) => {
      const written = name === 'symlinkSync' ? second : path;
      const writes =
        name === 'accessSync' ? second & fs.constants.W_OK : name !== 'mkdirSync' || !real.existsSync(path);
      if (writes && String(written).startsWith(folder))
        throw Object.assign(new Error('EROFS: read-only file system'), { code: 'EROFS', syscall: name, path });
    });
    for (const name of ['statSync', 'lstatSync'])
      fs[name] = (path, ...rest) => real[name](path === placeholder ? '/dev/null' : path, ...rest);
  },
  /** Another program writes each of `texts` in place, just before hookctl's next read of the file. Null is a pause. */
  rival({ path, texts }) {
    intercept(['readFileSync'], (_name, file) => {
      const text = file === path ? texts.shift() : null;
      if (typeof text === 'string') real.writeFileSync(path, text);
    });
  },
};

FAULTS[fault.kind](fault);
syncBuiltinESMExports();
