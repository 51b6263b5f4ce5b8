// Usage: npm run bench [-- ROUNDS [PART...]]
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { timeCalls } from './calls.js';
import { timeEveryday } from './everyday.js';
import { timeGrowth } from './growth.js';
import { timeLongCommands } from './long-commands.js';
import { timeRecords } from './records.js';
import { timeReplay } from './replay.js';
import { timeResident } from './resident.js';
import { timeSessions } from './sessions.js';
import { timeVendor } from './vendor.js';

const PARTS = {
  calls: timeCalls,
  everyday: timeEveryday,
  sessions: timeSessions,
  resident: timeResident,
  commands: timeLongCommands,
  growth: timeGrowth,
  replay: timeReplay,
  records: timeRecords,
  vendor: timeVendor,
};

const [rounds = '30', ...named] = process.argv.slice(2);
const top = realpathSync(mkdtempSync(join(tmpdir(), 'hookctl-bench-')));
try {
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}, ${rounds} rounds`);
  for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
    console.log();
    await PARTS[name](top, Number(rounds));
  }
} finally {
  // A resident that loses its folder saves its code cache there as it exits.
  await rm(top, { recursive: true, force: true, maxRetries: 5 });
}
