// Times whole `claude -p` runs against the stand-in model, so that hooks are all that differs.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runClaude } from '../test/clients/claude-rig.mjs';
import { programOf } from '../test/clients/clients.js';
import { median, row } from './measure.js';
import { adoptedProject, FIVE, managedProject, plainProject, SIXTEEN } from './projects.js';
import { checkResidentUse } from './resident.js';

async function timeSession({ home, cwd }, calls, round) {
  const files = Array.from({ length: calls }, (_, call) => join(cwd, `note-${calls}-${round}-${call}.txt`));
  const script = files.map((file) => ({ tool: 'Write', input: { file_path: file, content: 'hi' } }));
  const started = performance.now();
  await runClaude({ bin: programOf('claude'), home, cwd, prompt: 'Go.', script, args: ['--allowedTools=Write'] });
  const ms = performance.now() - started;
  if (!files.every(existsSync)) throw new Error('The session did not write its files.');
  return ms;
}

async function compare(title, calls, projects, rounds) {
  const times = Object.keys(projects).map(() => []);
  for (let round = -1; round < rounds; round++) {
    for (const [index, project] of Object.values(projects).entries()) {
      const ms = await timeSession(project, calls, round);
      if (round >= 0) times[index].push(ms);
    }
  }
  row(title, 'Median ms', 'Times the first');
  row('---', '--:', '--:');
  for (const [index, name] of Object.keys(projects).entries())
    row(name, median(times[index]).toFixed(0), (median(times[index]) / median(times[0])).toFixed(2));
}

export async function timeSessions(top, rounds) {
  const withCleanup = SIXTEEN.with(-1, { ...SIXTEEN.at(-1), cleanup: true });
  const withModule = managedProject(top, 'turn-module', { hooks: withCleanup });
  const module = readFileSync(join(withModule.cwd, '.claude/skills/hookctl-project/hooks/register.js'), 'utf8');
  if (!module.includes('Stop')) throw new Error('The hooks module does not wrap Stop.');
  const oneTurn = {
    'Registered directly': plainProject(top, 'turn-plain'),
    'After a plain init': adoptedProject(top, 'turn-adopted', SIXTEEN),
    'hookctl, recorded': managedProject(top, 'turn'),
    'hookctl, with one Stop hook as cleanup, through the module': withModule,
    'hookctl, resident': managedProject(top, 'turn-resident', { resident: true }),
  };
  await compare('One tool call, 16 hooks', 1, oneTurn, rounds);
  console.log();
  const resident = managedProject(top, 'long-resident', { hooks: FIVE, resident: true });
  const long = {
    'Registered directly': plainProject(top, 'long-plain', FIVE),
    'After a plain init': adoptedProject(top, 'long-adopted', FIVE),
    'hookctl, recorded': managedProject(top, 'long', { hooks: FIVE }),
    'hookctl, resident': resident,
  };
  await compare('20 tool calls, one script on each of five events', 20, long, rounds);
  checkResidentUse(resident);
}
