// Times both presets on commands that name more and more files. Nothing runs these commands.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { median, row, run } from './measure.js';
import { entryOf, HOOKCTL, makeProject } from './projects.js';

const SIZES = [50, 500, 5000, 15_000];
const ROUNDS = 7;
const files = (count) => Array.from({ length: count }, (_, index) => `src/part-${index % 700}/file-${index}.ts`);

const COMMANDS = {
  '`rm -f` of files': (paths) => `rm -f ${paths.join(' ')}`,
  '`rm -rf` of paths that do not exist': (paths) => `rm -rf ${paths.map((path) => `gone/${path}/out`).join(' ')}`,
  '`git add`': (paths) => `git add -f -v ${paths.join(' ')}`,
  '`mv` into a folder': (paths) => `mv ${paths.join(' ')} attic/`,
  'A `for` loop': (paths) => `for file in ${paths.join(' ')}; do sed -i s/a/b/ "$file"; done`,
};

export function timeLongCommands(top) {
  const baseline = { version: 3, extends: ['hookctl:guard', 'hookctl:protect'] };
  const project = makeProject(top, 'long', { '.hookctl/baseline.json': baseline });
  project.must(process.execPath, HOOKCTL, 'apply');
  for (const file of files(SIZES.at(-1)).map((path) => join(project.cwd, path))) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, '');
  }
  const time = (name, command, prints) => {
    const entry = entryOf(project, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } });
    return median(Array.from({ length: ROUNDS }, () => run({ name, project, ...entry, prints }).ms)).toFixed(0);
  };
  row('Command', ...SIZES.map((size) => `${size} paths, ms`));
  row('---', ...SIZES.map(() => '--:'));
  for (const [name, commandOf] of Object.entries(COMMANDS))
    row(name, ...SIZES.map((size) => time(name, commandOf(files(size)), /^$/)));
  for (const count of [25_000, 250_000])
    console.log(`Refusing ${count} paths: ${time('Refusal', `rm -f ${files(count).join(' ')}`, /over \d/)} ms`);
}
