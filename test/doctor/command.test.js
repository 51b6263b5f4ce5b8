import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, oneHook } from './support.js';

test('exits 1 for an error, and for a warning only with --strict', () => {
  expect(oneHook({}).must('doctor').stdout).toBe('No problems found. Checked 1 hook in 1 file.\n');
  const warned = oneHook({ timeout: 30000 });
  expect(warned.must('doctor').stdout).toMatch(
    /^warning timeout-unit .claude\/settings.json:9\n.*\n {2}Fix: .*write 30.\n\n0 errors, 1 warning. Checked 1 hook in 1 file.\n$/,
  );
  expect(warned.hookctl('doctor', '--strict').code).toBe(1);
  expect(oneHook({ matcher: 'bash' }).hookctl('doctor').code).toBe(1);
});

test('--sarif gives each finding a rule, a level and a location', () => {
  const box = oneHook({
    matcher: 'bash',
    scripts: { 'my guard.sh': '#!/bin/sh\necho Blocked >&2; exit 1\n' },
    command: hookPath('"my guard.sh"'),
  });
  const { version, runs } = JSON.parse(box.hookctl('doctor', '--sarif').stdout);
  const [{ tool, results, originalUriBaseIds }] = runs;

  expect(version).toBe('2.1.0');
  expect(results.map(({ ruleIndex, level }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
    ['matcher-dead', 'error'],
    ['guard-cannot-block', 'warning'],
  ]);
  const { artifactLocation, region } = results[1].locations[0].physicalLocation;
  const text = readFileSync(new URL(artifactLocation.uri, originalUriBaseIds[artifactLocation.uriBaseId].uri), 'utf8');
  expect(text.split('\n')[region.startLine - 1]).toBe(region.snippet.text);
});

test("writes nothing, and runs none of the project's code", () => {
  const trap = '#!/bin/sh\ntouch "$HOME/ran"\n';
  const python = 'import os\nopen(os.environ["HOME"] + "/ran", "w")\n';
  const box = sandbox({
    'bin/python3': trap,
    'bin/git': trap,
    'monitor.sh': trap,
    'json.py': python,
    'sitecustomize.py': python,
    '.claude/hooks/a.py': `#!/usr/bin/env python3\nimport b\n${python}`,
    '.claude/hooks/b.py': python,
    '.claude/hooks/c.cjs': "#!/usr/bin/env node\nrequire('fs').writeFileSync(process.env.HOME + '/ran', '');\n",
    [SETTINGS]: hooksOf({ Stop: [hookPath('a.py'), hookPath('c.cjs'), 'echo "$(touch ~/ran)"'] }),
  });
  box.git('init', '-q');
  box.git('add', '.');
  box.git('config', 'core.fsmonitor', box.path('monitor.sh'));
  const before = box.snapshot('..');

  expect(box.findings({ env: { PATH: `${box.path('bin')}:${box.env.PATH}`, PYTHONPATH: box.root } })).toEqual([]);
  expect(box.snapshot('..')).toEqual(before);
});

test('says what it could not look at', () => {
  const box = oneHook({ scripts: { 'a.py': '' }, command: `python3 ${hookPath('a.py')}` });
  box.write({ '.claude/settings.local.json/x': '' });
  const unchecked = box.findings({ env: { PATH: box.home } }).filter(({ id }) => id === 'not-checked');
  expect(unchecked.map(({ message }) => message)).toEqual([
    expect.stringContaining('settings.local.json'),
    expect.stringContaining('a.py'),
  ]);
});

test('masks secrets, and keeps control characters from the terminal', () => {
  const box = oneHook({ command: 'no-such-tool\u001b[2J --token ghp_0123456789abcdefghij0123456789' });
  for (const format of [[], ['--json'], ['--sarif']]) {
    const { stdout } = box.hookctl('doctor', ...format);
    expect(stdout).toContain('program-missing');
    expect(stdout).not.toContain('ghp_');
    expect(stdout).not.toContain('\u001b');
  }
});

test('gives findings, and never a crash, for any command, matcher or script', () => {
  const pieces = [
    '$(',
    ')',
    '"',
    "'",
    '`',
    '${',
    '}',
    '{',
    '[[',
    '\\',
    '\n',
    ' ',
    '|',
    '&&',
    ';',
    '<<E',
    'exit 2',
    'cd ',
    '~/',
    './a.sh',
    'bash -c ',
    '*',
    '(',
    '__proto__',
    'print(',
    'import ',
    '\0',
    'é',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  const samples = fc.sample(fc.tuple(text, text), { seed: 3, numRuns: 300 });
  const name = (index) => `s${index}.${['sh', 'py', 'mjs'][index % 3]}`;
  const box = sandbox({
    ...Object.fromEntries(samples.map(([code], index) => [`.claude/hooks/${name(index)}`, code])),
    '.claude/hooks/deep.sh': `#!/bin/bash\n${'$('.repeat(5000)}`,
    [SETTINGS]: {
      hooks: {
        PreToolUse: samples.map(([command, matcher], index) => ({
          matcher,
          hooks: [
            { command },
            { command: 'sh', args: [command] },
            { command: hookPath(name(index)) },
            { command: hookPath('deep.sh') },
          ].map((hook) => ({ type: 'command', ...hook })),
        })),
      },
    },
  });
  const { code, stdout, stderr } = box.hookctl('doctor', '--json');
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(JSON.parse(stdout).findings.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['syntax-error', 'matcher-dead']),
  );
});
