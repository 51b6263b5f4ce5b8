// The ordinary ways in which a call could get past a gate. Nothing runs these commands.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { Agent, agentWith, bash, touching } from './agent.js';

const gate = (options, files) => agentWith({ rule: { use: 'gate', with: options } }, files);
const presets = () => new Agent(sandbox().apply({ extends: ['hookctl:guard', 'hookctl:protect'] }));
const names = (count, name) => Array.from({ length: count }, (_, index) => name(index));
const shell = (tool_name, command) => ({ tool_name, tool_input: { command } });

describe.each(['PowerShell', 'Monitor'])('through %s', (tool) => {
  test("the client calls hookctl, and commands and paths are judged as Bash's are", () => {
    const { box } = presets();
    const lines = ['git reset --hard', 'echo x > .claude/settings.json', 'git status'];
    expect(lines.map((line) => box.occur('PreToolUse', shell(tool, line)).isDenied)).toEqual([true, true, false]);
  });

  test('an edit closes a gate, and only a command whose end is known opens it', () => {
    const agent = gate({ block: { command: '^ship' }, until: { command: '^check' }, resetBy: { path: 'src/**' } });
    agent.ran(shell(tool, 'check'));
    expect(Boolean(agent.denial(bash('ship')))).toBe(tool === 'Monitor');
    agent.ran(bash('check'));
    agent.ran(shell(tool, 'rm src/a.js'));
    expect(agent.denial(bash('ship'))).toContain('closed it again');
  });
});

test('a monitor of a socket has no command to judge', () => {
  expect(presets().denial({ tool_name: 'Monitor', tool_input: { ws: { url: 'ws://localhost' } } })).toBeUndefined();
});

test('deleting or moving a folder changes the files in it', () => {
  const agent = gate(
    { block: { path: '**/.env' } },
    { 'cfg/deep/.env': '', 'other/a': '', 'node_modules/a/.env': '', 'other/node_modules/.env': '' },
  );
  agent.box.exec('ln', ['-s', 'cfg', 'link']);
  const lines = {
    'rm -rf cfg': true,
    'mv cfg /tmp/x': true,
    'rm -r c*': true,
    'git rm -r cfg/deep/': true,
    'find . -name deep -exec rm -r {} +': true,
    "find cfg -name '.e*' -delete": true,
    'sudo --unheard-of value rm cfg/deep/.env': true,
    'echo cfg/deep/.env | xargs rm': true,
    'rm -r $(ls -d c*)': true,
    'rm -r $(ls -d cfg)': true,
    'ls -d */ | xargs rm -r': true,
    'echo cfg | xargs rm -r': true,
    'echo cfg | xargs -I % rm -r %': true,
    'xargs rm -r <<< cfg': true,
    'rm -r link/': true,
    'rm -r cf{a..z}': true,
    'rsync -a --remove-source-files cfg/ /tmp/x': true,
    'rsync -a --delete-after other/ cfg/': true,
    'tar czf x.tgz --remove-files cfg': true,
    'zip -rm x.zip cfg': true,
    'rm node_modules/a/.env': true,
    'rm -rf node_modules': false,
    'rm -rf node_modules/a': false,
    'find . -name node_modules -prune -exec rm -rf {} +': false,
    'tar czf x.tgz cfg': false,
    'rm -rf other': false,
    'rm link': false,
    "find . -name '*.pyc' -delete": false,
  };
  const judged = Object.keys(lines).map((line) => [line, Boolean(agent.denial(bash(line)))]);
  expect(Object.fromEntries(judged)).toEqual(lines);
});

test('a value is followed into a shell, through an array, and along each branch', () => {
  const agent = gate({ block: [{ path: 'db/**' }, { command: '^git push' }] }, { 'db/1.sql': '', 'tmp/a': '' });
  const lines = (folder, verb) => [
    `if test -f x; then CMD="git ${verb}"; else CMD="git status"; fi; $CMD`,
    `A=${verb}; [ -n "$DRY" ] && A=status; git $A`,
    `G=git; A=${verb}; [ -n "$DRY" ] && G=echo A=status; $G "$A" origin`,
    `CMD=(git ${verb}); "\${CMD[@]}"`,
    `C="rm -r ${folder}"; [ -n "$DRY" ] && C=true; $C`,
    `find ${folder} -type f -exec sh -c 'rm "$1"' _ {} \\;`,
    `find other ${folder} -type f -exec sh -c 'rm "$0"' {} \\;`,
    `echo other ${folder}/a | xargs -n1 sh -c 'rm "$1"' _`,
    `bash -c 'rm "$2"' _ db/1.sql ${folder}/a`,
    `bash -c 'for f; do rm "$f"; done' _ other ${folder}/a`,
    `echo 'rm "$1"' | bash -s ${folder}/a`,
    `F=${folder}/a sh -c 'rm $F'`,
    `F=(); rm "${folder}/a\${F[@]}"`,
    `F=(); rm -r "${folder}/$F"`,
    `F=(); git "\${F[@]}" ${verb}`,
    `A=${verb}; [ -n "$DRY" ] && A=status; git $A ${names(600, String).join(' ')}`,
    `env F=${folder}/a sh -c 'rm $F'`,
    `F=(other ${folder}/a); rm "\${F[@]}"`,
    `F=(); F+=(${folder}/a); F+=(other); for f in "\${F[@]}"; do rm "$f"; done`,
  ];
  expect(lines('db', 'push').filter((line) => !agent.denial(bash(line)))).toEqual([]);
  expect(lines('tmp', 'fetch').filter((line) => agent.denial(bash(line)))).toEqual([]);
});

test('a long list hides no file', () => {
  const others = names(2100, (index) => `data/f${index}`);
  const agent = gate({ block: { path: '**/*.pem' } }, { 'data/zz.pem': '' });
  agent.box.exec('touch', others);
  const list = [...others, 'data/zz.pem'].join(' ');
  const lines = [
    'rm data/*',
    "find . -name 'zz.*' -delete",
    `F="${list}"; rm $F`,
    `for f in ${list}; do rm "$f"; done`,
  ];
  for (const line of lines) expect(agent.denial(bash(line)), line.slice(0, 30)).toContain('This is a');
  expect(agent.denial(bash('rm data/f*'))).toBeUndefined();
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a pattern in %s takes a name in %s', (inPattern, inCall) => {
  const [pattern, name] = [inPattern, inCall].map((form) => 'clés'.normalize(form));
  const agent = gate({ block: [{ path: `${pattern}/**` }, { command: `^show ${pattern}` }] });
  const calls = [touching('Write', `${name}/a`), bash(`rm -r ${name}`), bash(`show ${name}`)];
  expect(calls.map((call) => Boolean(agent.denial(call)))).toEqual([true, true, true]);
});

test('both presets judge 5,000 paths, and refuse a command past the stated size', () => {
  const agent = presets();
  const paths = names(5000, (index) => `build/part-${index}/file.o`).join(' ');
  expect(agent.denial(bash(`rm -rf ${paths}`))).toBeUndefined();
  expect(agent.denial(bash(`rm -rf ${paths} .git`))).toContain('guard-delete');
  expect(agent.denial(bash(`rm -f ${'a '.repeat(20_001)}`))).toMatch(/over 20,000.*Split it into smaller commands\.$/);
  expect(agent.denial(bash('touch f{1..99999999}'))).toContain('over 20,000');
  expect(agent.denial(bash('for i in {1..50000}; do echo $i; done'))).toContain('over 20,000');
  expect(agent.denial(bash(`echo ${'a'.repeat(1_000_001)}`))).toContain('over 1,000,000 characters');
  expect(agent.denial(bash(`a=xx; ${'a=$a$a; '.repeat(40)}`))).toContain('over 1,000,000 characters');
});

test("PowerShell's cmdlets change files, and its own syntax opens no gate", () => {
  const agent = gate({ block: { command: '^ship' }, until: { command: '^check' }, resetBy: { path: 'src/**' } });
  const isOpenAfter = (...lines) => {
    for (const line of lines) agent.ran(shell('PowerShell', line));
    return !agent.denial(bash('ship'));
  };
  expect(
    ['try { check } catch {}', 'if ($false) { check }', '$a = check; exit 0', 'return; check'].filter((line) =>
      isOpenAfter(line),
    ),
  ).toEqual([]);
  expect(isOpenAfter("$env:CI = '1'; check")).toBe(true);
  const edits = [
    'Get-ChildItem src | Remove-Item',
    'Set-Content -Path src\\a.js -Value x',
    "'x' | Out-File -Encoding utf8 src/a.js",
    'Add-Content src/a.js x',
    'Copy-Item b.js -Destination src',
    'Move-Item src/a.js b.js',
    'New-Item -ItemType File src/b.js',
    'Set-Location src; Remove-Item a.js',
  ];
  const others = ['Get-Content src/a.js', 'Set-Content notes.txt src/a.js', 'Copy-Item src/a.js b.js'];
  expect([...edits, ...others].filter((line) => isOpenAfter('check', line))).toEqual(others);
});

test.each([
  ['gate', { block: { tool: 'Edit', command: '^deploy' } }, ['Edit runs no shell line']],
  ['gate', { block: { tool: 'Bash' }, until: { tool: 'Monitor' } }, ['never counts as a success']],
  ['gate', { block: { command: ['^curl .* \\| sh', '^CI=1 ship', '^ship|^a && b'] } }, ['by itself', 'by itself']],
  ['workflow', { states: [{ id: 1, description: 'Test', when: { command: '^cd app && check' } }] }, ['by itself']],
  ['wrap-up', { traces: 'done', when: { command: '^echo .* > notes' } }, ['by itself']],
])('apply says which patterns of the %s %j have no effect', (use, options, expected) => {
  const { stderr } = sandbox({ '.hookctl/baseline.yaml': { hooks: { a: { use, with: options } } } }).must('apply');
  expect(stderr.match(/Edit runs no shell line|never counts as a success|by itself/g)).toEqual(expected);
});
