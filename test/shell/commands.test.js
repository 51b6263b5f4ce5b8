import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readShellLine } from '../../src/shell/commands.ts';

const finding = (line, regex) =>
  readShellLine(line).commands.filter(({ spellings }) => spellings.some((text) => regex.test(text)));

test.each([
  'npm publish',
  'ls && npm publish || true',
  'ls\nnpm publish',
  'echo y | npm publish',
  'echo "$(npm publish)"',
  'echo `npm publish`',
  'out=$(npm publish)',
  'diff <(npm publish) a',
  'CI=1 npm publish > log 2>&1',
  'sudo -Eu root env -u A B=1 nice -n 5 timeout -s KILL 30 npm publish',
  'bash -o pipefail -lc \'cd app; sh -c "npm publish"\'',
  'eval "npm publish"',
  "bash <<'EOF'\nnpm publish\nEOF",
  'bash <<EOF\necho \\$(npm publish)\nEOF',
  'sh <<< "npm publish"',
  'cat <<EOF\n$(npm publish)\nEOF',
  'ls | xargs -I {} npm publish {}',
  'find . -name package.json -execdir npm publish \\;',
  '"npm" pub\'\'lish',
  '\\npm   publish',
  '"/my tools/npm" publish',
  'npm --silent -w app publish',
  'if true; then for a in b; do (npm publish &); done; fi',
  'ship() { npm publish; }; ship',
])('%j runs npm publish', (line) => {
  expect(finding(line, /^npm publish/)).toHaveLength(1);
});

test.each([
  'git commit -m "npm publish"',
  "git commit --message='do not npm publish'",
  "git commit -m \"$(cat <<'EOF'\nnpm publish; it's (1) done\nEOF\n)\"",
  'cat > notes <<EOF\nnpm publish\nEOF',
  "echo '$(npm publish)'",
  'ls # npm publish',
  'bash script.sh "npm publish"',
  'bash -n -c "npm publish"',
])('%j only mentions it', (line) => {
  expect(readShellLine(line).error).toBeUndefined();
  expect(finding(line, /npm publish/)).toEqual([]);
});

test.each([
  ['echo "a'],
  ['if true; then'],
  ['echo $(ls'],
  ["bash -c 'echo \"a'"],
  [`${'eval '.repeat(50)}ls`],
  [`${'sudo '.repeat(50)}ls`],
  [`echo ${'{a,b}'.repeat(40)}`],
  [`${'$('.repeat(20_000)}ls${')'.repeat(20_000)}`],
])('line %# is reported as unreadable', (line) => {
  expect(readShellLine(line).error).toEqual(expect.any(String));
});

test.each([
  ['echo a > x >> y 2>&1 < z', ['x', 'y']],
  ['cd app && { ls; } > x', ['app/x']],
  ['(cd app); ls | sudo tee -a x', ['x']],
  ['cd && rm "$HOME/a" b', ['~/a', '~/b']],
  ['cp a dir', ['dir', 'dir/a']],
  ['dd if=a of=/b', ['/b']],
  ['sed s/a/b/ x; cat y', []],
])('%j changes %j', (line, files) => {
  expect(readShellLine(line).commands.flatMap(({ writes }) => writes)).toEqual(files);
});

test.each(['git\u00a0push', 'ls\r'])('%j is one word, since the shell does not split there', (line) => {
  expect(readShellLine(line).commands.flatMap(({ readings }) => readings(true))).toHaveLength(1);
});

test('bash agrees on the words that braces and variables become', () => {
  const { word } = fc.letrec((tie) => ({
    word: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', '.c', '${v}', '"$v"', "'d'", '{e}'),
      fc.tuple(tie('word'), tie('word')).map((parts) => parts.join('')),
      fc.array(tie('word'), { minLength: 2, maxLength: 3 }).map((items) => `{${items}}`),
    ),
  }));
  const words = fc.sample(word, { seed: 5, numRuns: 200 });
  const script = `v=x; ${words.map((each) => `echo ${each}`).join('; ')}`;
  const lines = spawnSync('bash', ['-c', script], { env: { PATH: '/usr/bin:/bin' }, encoding: 'utf8' }).stdout.split(
    '\n',
  );
  const read = words.map((each) => [each, new Set(readShellLine(`v=x; touch ${each}`).commands[1].writes)]);
  expect(read).toEqual(words.map((each, at) => [each, new Set(lines[at].split(' '))]));
});

test.each([
  'check',
  'cd app && check 2>&1 && echo ok',
  'ls; time check',
  'cd app || exit 1; check',
  'set -euo pipefail; check | tail',
  'check || exit 1; ls',
  'bash -e -c "check; ls"',
  'sudo bash -c "(check)"',
])('exit code 0 of %j proves the check', (line) => {
  expect(finding(line, /^check/)).toMatchObject([{ unproven: undefined }]);
});

test('bash agrees: a line never exits 0 when a command that it is said to prove has failed', () => {
  const quoted = (code) => `'${code.replaceAll("'", `'\\''`)}'`;
  const { line } = fc.letrec((tie) => ({
    line: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        'false',
        'false',
        'env false',
        'true',
        'true',
        'exit 0',
        'set -o pipefail',
        'set +o pipefail',
        'exec true',
        'set -e',
        'set -e',
        'set +e',
        'false || exit 1',
        'false || exit',
        'exit 1',
      ),
      fc
        .tuple(tie('line'), fc.constantFrom('&&', '&&', '||', '|', ';', ';', ';', '&'), tie('line'))
        .map((parts) => parts.join(' ')),
      fc
        .tuple(fc.constantFrom('(@)', '{ @; }', '{ ! { @; }; }', ': $( @)', 'if @; then :; fi'), tie('line'))
        .map(([form, inner]) => form.replace('@', () => ` ${inner}`)),
      fc
        .tuple(fc.constantFrom('bash -c', 'bash -ec'), tie('line'))
        .map(([shell, inner]) => `${shell} ${quoted(inner)}`),
    ),
  }));
  let proofs = 0;
  fc.assert(
    fc.property(fc.constantFrom('', 'set -e; '), line, (start, rest) => {
      const code = start + rest;
      const { commands, error } = readShellLine(code, { folder: '.', heedsErrexit: true });
      expect(error).toBeUndefined();
      if (!commands.some(({ words, unproven }) => words[0] === 'false' && !unproven)) return;
      proofs += 1;
      expect(spawnSync('bash', ['-c', code], { env: { PATH: '/usr/bin:/bin' }, stdio: 'ignore' }).status).not.toBe(0);
    }),
    { seed: 5, numRuns: 1500 },
  );
  expect(proofs).toBeGreaterThan(100);
});
