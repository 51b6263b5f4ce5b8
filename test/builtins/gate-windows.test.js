// Gates and workflows in cases for Windows, which run on any system. Nothing runs these commands.
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const ps = (command, expected = 'allow') => ({ tool: 'PowerShell', command, expect: expected });
const gate = (options) => ({ rule: { use: 'gate', with: options } });

/** Each list of steps is a session of its own. */
function expectPassing(hooks, sessions, { args = [], ...fields } = { system: 'windows' }) {
  const cases = sessions.map((steps) => ({ name: JSON.stringify(steps), steps, ...fields }));
  const box = sandbox({ 'cases.yaml': JSON.stringify({ cases }), 'app/a': '' });
  box.apply({ clients: { claude: {}, codex: {} }, hooks });
  expect(box.hookctl('test', '--cases', 'cases.yaml', ...args).stdout).toContain('all passed');
}

const judged = (denied, allowed) => [...denied.map((line) => [ps(line, 'deny')]), ...allowed.map((line) => [ps(line)])];

const TESTED = gate({ block: { command: '^git push' }, until: { command: '^npm test' }, resetBy: { path: 'src/**' } });

test('a command opens a gate only if the exit code of the line shows that it succeeded', () => {
  const proven = [
    'NPM.cmd test',
    "& 'C:\\Program Files\\nodejs\\npm.cmd' test 2>&1",
    "$env:CI = 1; Set-Location '{project}\\app'; npm test",
    'npm test; exit $LASTEXITCODE',
    "cd '{project}\\..\\PROJECT'; npm test",
    'npm test; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; git status',
    "npm test\r\nif (-not $?) { throw 'failed' }\r\n'done'",
    'cmd /c "cd /d app && npm test"',
  ];
  const unproven = [
    "npm test; 'done'",
    "npm test; if ($LASTEXITCODE -ne 0) { Write-Host 'failed' }",
    'npm test; if ($LASTEXITCODE -ne 0) { exit 0 }',
    'npm test; git status; exit $LASTEXITCODE',
    'npm test | Out-Null',
    'npm test &',
    '{ npm test }',
    'function Check { npm test }',
    "'npm test'",
    "iex 'npm test'",
    "Start-Process cmd '/c npm test'",
    'cmd /c "npm test & echo done"',
    'cmd /c "if exist a npm test"',
    'cd D:\\other; npm test',
  ];
  expectPassing(TESTED, [
    ...proven.map((line) => [ps(line), ps('git push')]),
    ...unproven.map((line) => [ps(line), ps('git push', 'deny')]),
  ]);
});

test('an edit closes a gate', () => {
  const edits = [
    'sc SRC\\a.js x',
    'Expand-Archive a.zip src',
    'xcopy lib src /e',
    'ls app | Copy-Item -Dest src',
    "[IO.File]::AppendAllText('src\\a.js', 'x')",
  ];
  expectPassing(TESTED, [
    ...edits.map((line) => [ps('npm test'), ps(line), ps('git push', 'deny')]),
    [ps('npm test'), ps('type src\\a.js > $null; Copy-Item src\\a.js b.js -ea Stop'), ps('git push')],
  ]);
});

test("a regex takes a cmdlet's aliases, and a program in any case, but minds the case of a program's options", () => {
  const command = [
    '^Remove-Item .*-Recurse',
    '^Stop-Service',
    '^MSBuild /t:Publish',
    '^git branch -D',
    '^\\./gradlew ship',
  ];
  expectPassing(
    gate({ block: { command } }),
    judged(
      ['ri a -r', 'DEL -rec a', 'stop-service db', 'msbuild.EXE /t:Publish', 'Git branch -D a', '.\\gradlew.bat ship'],
      ['ri a', 'ri a -Recurse:$false', 'git branch -d a', 'GIT branch -d a'],
    ),
  );
});

test('a glob may name a drive or a share, and one that begins with a slash holds on every drive', () => {
  expectPassing(
    gate({ block: { path: ['D:/data/**', '//files/team/hr/**', '/vault/**'] } }),
    judged(
      [
        'ri d:\\DATA\\a',
        'D:; ri \\data\\a',
        'ri -r D:\\',
        'ri \\\\Files\\team\\hr\\a',
        'ri E:\\vault\\a',
        'ri /c/vault/a',
      ],
      ['ri E:\\data\\a', 'ri \\\\files\\team\\it\\a', 'ri vault\\a'],
    ),
  );
});

test('a line with an open quote or bracket is doubtful', () => {
  const lines = ["echo 'a", 'if ($a) { ls', 'ls)', '@{ a = 1', '@"\na'];
  const sessions = lines.map((line) => [{ ...ps(line, 'deny'), says: 'could not parse' }]);
  expectPassing(TESTED, sessions);
});

test("a workflow moves on with PowerShell's commands", () => {
  const states = [
    { id: 1, description: 'Test', when: { command: '^npm test' }, next: [2] },
    { id: 2, description: 'Ship', when: { command: '^npm publish' } },
  ];
  expectPassing({ flow: { use: 'workflow', with: { states } } }, [
    [ps('NPM.cmd publish', 'deny'), ps('& npm.cmd test'), ps('NPM.cmd publish')],
    [ps('sl app; HookCtl.cmd workflow enter 2', 'deny')],
  ]);
});

test("a case's command is a POSIX shell's for every client", () => {
  const steps = [{ command: 'g\\it push', expect: 'deny' }, ps('g`it push', 'deny')];
  expectPassing(TESTED, [steps], { system: 'windows', args: ['--client', 'codex'] });
});

test.skipIf(process.platform === 'win32')("elsewhere, Windows' spellings are other files and other programs", () => {
  const lines = ["rm 'src\\a'", 'rm src./a', 'GIT push'];
  expectPassing(
    gate({ block: [{ path: 'src/**' }, { command: '^git push' }] }),
    [lines.map((command) => ({ command }))],
    {},
  );
});

test('apply warns of a glob that is written with backslashes', () => {
  const hooks = gate({ block: { path: ['secrets\\**', 'a\\*b'] } });
  const { stderr } = sandbox({ '.hookctl/baseline.yaml': { hooks } }).must('apply');
  expect(stderr.match(/Write \/ between folders/g)).toHaveLength(1);
});
