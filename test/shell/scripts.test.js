import { expect, test } from 'vitest';
import { scriptsInCommand } from '../../src/shell/scripts.ts';

test.each([
  ['timeout -s KILL 5 ./g.sh', ['./g.sh']],
  ['env -u HOME A=1 nice -n 5 python3 hooks/g.py', ['hooks/g.py']],
  ['stdbuf -o L hooks/g.sh', ['hooks/g.sh']],
  ['uv run --env-file .env --with rich hooks/g.py', ['hooks/g.py']],
  ['npx -y tsx hooks/g.ts', ['hooks/g.ts']],
  ['deno run --allow-read hooks/g.ts', ['hooks/g.ts']],
  ['env -C app ./g.sh', []],
  ['command -v ./g.sh', []],
])('the scripts of `%s` are %j', (command, paths) => {
  expect(scriptsInCommand(command).map(({ path }) => path)).toEqual(paths);
});
