import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CATALOG } from '../../src/doctor/catalog.ts';
import { hooksOf, REPOSITORY, SETTINGS, sandbox } from '../support/sandbox.js';
import { anchored, oneHook, problemIds, problems } from './support.js';

test('exits 1 for an error, and for a warning only with --strict', () => {
  expect(oneHook({}).must('doctor').stdout).toBe('No problems found.\n');
  const warned = oneHook({ timeout: 30000 });
  expect(warned.must('doctor').stdout).toMatch(
    /^warning timeout-unit .claude\/settings.json:9\n.*\n {2}Fix: .*write 30.\n\n0 errors, 1 warning.\n$/,
  );
  expect(warned.hookctl('doctor', '--strict').code).toBe(1);
  expect(oneHook({ matcher: 'bash' }).hookctl('doctor').code).toBe(1);
});

test('--sarif gives each finding a rule, a level and a location', () => {
  const box = oneHook({
    matcher: 'bash',
    scripts: { 'my guard.sh': '#!/bin/sh\necho Blocked >&2; exit 1\n' },
    command: anchored('"my guard.sh"'),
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
    [SETTINGS]: hooksOf({ Stop: [anchored('a.py'), anchored('c.cjs'), 'echo "$(touch ~/ran)"'] }),
  });
  box.git('init', '-q');
  box.git('add', '.');
  box.git('config', 'core.fsmonitor', box.path('monitor.sh'));
  const before = box.snapshot('..');

  expect(box.findings({ env: { PATH: `${box.path('bin')}:${box.env.PATH}`, PYTHONPATH: box.root } })).toEqual([]);
  expect(box.snapshot('..')).toEqual(before);
});

test('says what it could not look at', () => {
  const box = oneHook({ scripts: { 'a.py': '' }, command: `python3 ${anchored('a.py')}` });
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
            { command: anchored(name(index)) },
            { command: anchored('deep.sh') },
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

describe('--fix', () => {
  const BROKEN = `{
    "model": "opus",
    "hooks": {
        "PreToolUse": [
            { "matcher": "bash", "command": ".claude/hooks/a.sh", "timeout": "10" }
        ],
        "Stop": [{ "hooks": [{ "type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/b.sh --all" }] }],
    }
}
`;

  test('makes the safe repairs, shows them, keeps the layout, and can be undone', () => {
    const box = oneHook({
      scripts: { 'a.sh': '#!/bin/sh\r\ntrue\r\n', 'b.sh': '#!/bin/sh\n' },
      modes: { 'b.sh': 0o640 },
      files: { [SETTINGS]: BROKEN },
    });
    const { stderr } = box.must('doctor', '--fix');

    expect(stderr).toMatch(/trailing comma.*wrapped a hook.*"bash" as "Bash"/s);
    expect(stderr).toContain('b.sh: made it executable (its mode was 640)');
    expect(problems(box)).toEqual([]);
    expect(box.json(SETTINGS).hooks).toEqual({
      ...hooksOf({ PreToolUse: [{ command: anchored('a.sh'), timeout: 10 }] }, 'Bash').hooks,
      ...hooksOf({ Stop: [`${anchored('b.sh')} --all`] }).hooks,
    });
    expect(box.read(SETTINGS)).toMatch(/^\{\n {4}"model": "opus",\n/);
    expect(box.read('.claude/hooks/a.sh')).toBe('#!/bin/sh\ntrue\n');
    expect(statSync(box.path('.claude/hooks/b.sh')).mode & 0o777).toBe(0o750);

    for (const [, id] of [...stderr.matchAll(/undo (\d+)/g)].reverse()) box.must('undo', id);
    expect(box.read(SETTINGS)).toBe(BROKEN);
    expect(box.read('.claude/hooks/a.sh')).toContain('\r\n');
  });

  test('leaves alone what is outside the project, a guess, and a file with a duplicate key', () => {
    const box = sandbox({
      '~/outside.sh': 'true\n',
      '~/.claude/settings.json': hooksOf({ PreToolUse: ['true'] }, 'bash'),
      '.claude/settings.local.json': '{"model":"a","model":"b","hooks":{"Stop":[{"command":"true"}]}}',
      [SETTINGS]: hooksOf({ PreToolUse: ['"$CLAUDE_PROJECT_DIR/link.sh"'] }, 'Bsah'),
    });
    symlinkSync(box.path('~/outside.sh'), box.path('link.sh'));
    const before = box.snapshot('..');

    expect(box.hookctl('doctor', '--fix')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nothing that --fix can'),
    });
    expect(box.snapshot('..')).toEqual(before);
    expect(problemIds(box)).toContain('script-not-executable');
  });
});

test('the manual lists every finding, and no other', () => {
  const manual = readFileSync(join(REPOSITORY, 'docs/doctor.md'), 'utf8');
  const listed = [...manual.matchAll(/^\| `([a-z]+(?:-[a-z]+)+)` +\|/gm)].map(([, id]) => id);
  expect(listed.sort()).toEqual(Object.keys(CATALOG).sort());
});
