// The tools that a hook starts and the places where it looks, each beside healthy hooks that resemble it.
import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { hookPath, js, oneHook, problems, py, sh } from '../support.js';

const PATH = 'f=$(jq -r .tool_input.file_path)';
const ROOT = 'cd "$CLAUDE_PROJECT_DIR" || exit';
const afterEdit = (code, files) => () => oneHook({ event: 'PostToolUse', matcher: 'Edit|Write', ...code, files });

/** A test for each `[name, project, words]`. Without words, the project has no problem of that id. */
function each(id, cases) {
  test.each(cases.map(([name, project, words]) => ({ name, project, words })))('$name', ({ project, words }) => {
    const found = problems(project(), '--ci').filter((finding) => finding.id === id);
    expect(found).toMatchObject(words ? [{ message: expect.stringContaining(words) }] : []);
  });
}

describe('two formatters', () => {
  const both = (a, b) => () =>
    sandbox({
      [SETTINGS]: hooksOf({ PostToolUse: [a, b].map((command) => `${PATH}; ${command}`) }, 'Edit|Write'),
      'package.json': { scripts: { format: 'prettier --write .' } },
    });
  const inTurn = () =>
    sandbox({
      '.github/hooks/a.json': {
        version: 1,
        hooks: { postToolUse: ['black .', 'isort .'].map((bash) => ({ type: 'command', bash })) },
      },
    });
  each('hooks-race', [
    ['of scripts', both('npx prettier --write "$f"', 'pnpm eslint --fix "$f"'), 'with eslint'],
    ['of Python', both('uv run black "$f"', 'python3 -m isort "$f"'), 'with isort'],
    ['in package.json', both('npm run format', 'npx eslint . --fix'), 'with prettier'],
    ['of two languages', both('black "$f"', 'gofmt -w "$f"')],
    ['of which one only looks', both('black --check "$f"', 'isort "$f"')],
    ['for other files', both('[[ $f == *.md ]] && prettier -w "$f"', 'eslint --fix "$f"')],
    ['that the client runs in turn', inTurn],
  ]);
});

describe("the project's manifests", () => {
  const manifest = { 'package.json': { scripts: { types: 'tsc --noEmit', build: 'tsc -b' } } };
  const refers = { ...manifest, 'tsconfig.json': { files: [], references: [{ path: './app' }] } };
  const plain = { ...manifest, 'tsconfig.json': { include: ['src'] } };
  const node = (command) =>
    js(`import { execSync } from 'node:child_process';\nexecSync('${command}', { stdio: 'pipe' });`);
  const filtered = (path) => sh(`${PATH}\nout=$(npx tsc --noEmit)\necho "$out" | grep "${path}" >&2 && exit 2\nexit 0`);
  each('shell-pitfall', [
    ['tsc on references', afterEdit(sh('npx tsc --noEmit >&2 || exit 2'), refers), 'only references'],
    ['the same by a script', afterEdit(sh('npm run types >&2 || exit 2'), refers), 'only references'],
    ['the same from Node', afterEdit(node('npx tsc --noEmit'), refers), 'only references'],
    ['a build of references', afterEdit(sh('npm run build >&2 || exit 2'), refers)],
    ['tsc on files', afterEdit(sh('npx tsc --noEmit >&2 || exit 2'), plain)],
    ['no test script', afterEdit(sh('npm test >&2 || exit 2'), manifest), 'no such script'],
    [
      'none, from Python',
      afterEdit(py('import subprocess\nsubprocess.run(["npm", "run", "lint"])'), manifest),
      'no such',
    ],
    ['in a folder', afterEdit(py('import subprocess\nsubprocess.run(["npm", "test"], cwd="web")'), manifest)],
    ['errors by absolute path', afterEdit(filtered('$f'), plain), 'prints relative'],
    ['errors by name', afterEdit(filtered('$(basename "$f")'), plain)],
  ]);
});

describe('the changes', () => {
  const push = (range) => () =>
    oneHook({
      matcher: 'Bash',
      ...sh(
        `${ROOT}\njq -r .tool_input.command | grep -q 'git push' || exit 0\ngit diff ${range} | scan >&2 || exit 2`,
      ),
    });
  const save = (test) => () =>
    oneHook({ event: 'Stop', ...sh(`${ROOT}\n${test} && exit 0\ngit add -A\ngit commit -qm x`) });
  each('changes-missed', [
    ['of the last commit', push('HEAD~1'), 'earlier commits'],
    ['of a push', push('@{u}...HEAD')],
    ['of tracked files', save('git diff --quiet && git diff --cached --quiet'), 'only adds new files'],
    ['of all files', save('[ -z "$(git status --porcelain)" ]')],
  ]);
});

describe('a read', () => {
  const getter = (field) => sh(`get() { echo "$1" | jq -r ".$2"; }\nin=$(cat)\nf=$(get "$in" ${field})\nfmt "$f"`);
  const texts = (matcher) => () =>
    oneHook({ matcher, ...sh(`jq -r '.tool_input.new_string // .tool_input.content' | scan >&2 || exit 2`) });
  const wrapped = (text) =>
    afterEdit({
      command: `${hookPath('a.sh')} a.py`,
      scripts: { ...sh(text).scripts, ...py('os.utime(json.load(sys.stdin)["file_path"])').scripts },
    });
  each('input-misread', [
    ['by a getter', afterEdit(getter('file_path')), '"file_path"'],
    ['by a getter, of the right field', afterEdit(getter('tool_input.file_path'))],
    ['inside a text of jq', afterEdit(sh(`jq -r '"edited \\(.file_path)"' >> ~/log`)), '"file_path"'],
    ['that nothing uses', afterEdit(sh(`${PATH}\ntool=$(jq -r .tool_name)\nfmt "$f"`))],
    ['of what Write sends, under Edit', texts('Edit'), 'the text of "Write"'],
    ['under both', texts('Edit|Write')],
    ['behind a wrapper', wrapped('exec python3 "$(dirname "$0")/$1"'), '"file_path"'],
    ['behind an adapter', wrapped('jq .tool_input | python3 "$(dirname "$0")/$1"')],
  ]);
});

test('a command for PowerShell is no syntax error, and its script is registered', () => {
  const box = sandbox({
    '.cursor/hooks.json': { version: 1, hooks: { stop: [{ command: "& 'bash.exe' .cursor/hooks/stop.sh" }] } },
    '.cursor/hooks/stop.sh': '#!/bin/bash\ntrue\n',
  });
  expect(box.findings('--ci').filter(({ id }) => /syntax|unregistered/.test(id))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('written for PowerShell') },
  ]);
});

describe("work at the session's end", () => {
  const atEnd = (command) => () => oneHook({ event: 'SessionEnd', command, async: true });
  each('timeout-ineffective', [
    ['that is async', atEnd('uv run backup'), 'without waiting'],
    ['that is detached', atEnd('nohup uv run backup &')],
  ]);
});

test('a script under a guessed event has its path and its reads checked', () => {
  const box = sandbox({
    [SETTINGS]: { hooks: { 'after-edit': [{ command: 'bash a.sh' }] } },
    'a.sh': 'fmt "$(jq -r .file_path)"\n',
  });
  expect(
    problems(box, '--ci')
      .map(({ id }) => id)
      .sort(),
  ).toEqual(['entry-discarded', 'input-misread', 'path-relative']);
});

describe('a script', () => {
  each('path-relative', [['under py', () => oneHook({ ...py('pass'), command: 'py -3 .claude/hooks/a.py' }), 'a.py']]);
  each('script-missing', [['beside the checkout', () => oneHook({ command: 'sh ../a.sh' }), 'outside the repository']]);
});
