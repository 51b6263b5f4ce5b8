import { describe, expect, test } from 'vitest';
import { hookCodes } from '../../src/doctor/analysis/hook-code.ts';
import { plainOutputs } from '../../src/doctor/analysis/plain-output.ts';
import { readContext } from '../../src/doctor/context.ts';
import { projectScope, userScope } from '../../src/store/scope.ts';
import { withEnvironment } from '../../src/support/environment.ts';
import { displayPath } from '../../src/support/paths.ts';
import { installPlugin, pluginFiles } from '../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, js, oneHook, py, sh } from './support.js';

const inBox = (box, work) => withEnvironment({ env: box.env, cwd: box.root }, work);

function outputsIn(box, { user = false } = {}) {
  return inBox(box, async () => {
    const context = await readContext(user ? userScope() : projectScope(box.root), undefined, { published: true });
    expect(hookCodes(context)).not.toEqual([]);
    return hookCodes(context).flatMap((hookCode) => plainOutputs(hookCode, context));
  });
}

/** Each output as `path` or `path#table`. */
async function namesIn(box, options) {
  const name = ({ path, table }) => inBox(box, () => displayPath(path, box.root)) + (table ? `#${table}` : '');
  return (await outputsIn(box, options)).map(name);
}

/** Two tests for each `[name, code, output, from, to]`. The twin has `to` in place of `from`, and no plain output. */
function twins(hookOf, rows) {
  describe.each(rows)('%s', (_name, code, output, from, to) => {
    test('has the output', async () => expect(await namesIn(oneHook(hookOf(code)))).toEqual([output]));
    test('its twin has none', async () =>
      expect(await namesIn(oneHook(hookOf(code.replace(from, () => to))))).toEqual([]));
  });
}

const INSERT = 'INSERT INTO runs (at) VALUES (1)';

describe('a command', () =>
  twins(
    (command) => ({ command }),
    [
      ['a swallowed error', 'jq -c . >> logs/a.log 2>/dev/null || true', 'logs/a.log', '-c .', '"select(.a)"'],
      ['the home folder', 'cat >> ~/a.log', '~/a.log', '~', '/tmp'],
      ['a system folder', 'date > /var/log/a.log', '/var/log/a.log', '/var/log/a.log', '/dev/null'],
      ['tee', 'jq . | tee -a "$HOME/a.log" >/dev/null', '~/a.log', 'jq .', 'grep x'],
      ['a cd in the background', 'cd .claude & date >> a.log', 'a.log', '.claude &', '"$X";'],
      ['a local variable', 'F=a.log; f() { local F; }; f; date >> $F', 'a.log', 'local F', 'read F'],
      ['stdout, not stderr', 'date >> a.log', 'a.log', '>>', '2>>'],
      ['a program that may be silent', 'echo ran > a.log 2>&1', 'a.log', 'echo ran', 'eslint .'],
      ['after mkdir', 'mkdir -p logs && date >> logs/a.log', 'logs/a.log', 'mkdir -p', 'test -d'],
      ['a second choice', 'true; date >> a.log', 'a.log', 'true;', 'make ||'],
      ['a marker', 'date > run.txt', 'run.txt', 'txt', 'pid'],
      ['a hidden marker', 'date > .runs.log', '.runs.log', '.log', ''],
      ['bash -c', `bash -c 'date >> "$CLAUDE_PROJECT_DIR/a.log"'`, 'a.log', 'CLAUDE_PROJECT_DIR', 'LOGS'],
      ['python -c', `python3 -c "open('a.log', 'a').write('x')"`, 'a.log', 'a.log', '$NAME.log'],
      ['sqlite3', `sqlite3 a.db "${INSERT}" || true`, 'a.db#runs', 'VALUES (1)', 'SELECT 1 FROM other'],
      ['piped SQL', `echo "${INSERT};" | sqlite3 a.db`, 'a.db#runs', 'a.db', ':memory:'],
    ],
  ));

describe('a shell script', () =>
  twins(sh, [
    [
      'a default',
      'D="${CLAUDE_PROJECT_DIR:-.}/logs"\ndate >> "$D/a.log"\nexit 0',
      'logs/a.log',
      'CLAUDE_PROJECT',
      'MY',
    ],
    ['its own folder', 'date >> "$(dirname "$0")/a.log"', '.claude/hooks/a.log', 'a.log', '$(date +%F).log'],
    [
      'a folder found with cd',
      'R="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\nX=$(cd / && pwd)\ndate >> "$R/a.log"',
      '.claude/a.log',
      'X=',
      '[ -n "$CI" ] && R=',
    ],
    ['cd', 'cd "$HOME" || exit 0\ndate >> a.log', '~/a.log', '$HOME', '$HOME/optional'],
    ['a cd that may not happen', 'cd .claude\ndate >> a.log', '.claude/a.log', 'cd', '[ -n "$A" ] && cd'],
    ['a group', '{\n  date\n  git status\n} >> a.log', 'a.log', 'date', '[ -n "$A" ] && date'],
    ['a here-document', 'cat > a.md <<EOF\n$(date)\nEOF', 'a.md', '\nEOF', '\nEOF\nmv a.md b/'],
    ['exec', 'exec >> a.log\necho ran', 'a.log', 'echo ran', 'make -s'],
    ['an exec for debugging', 'exec >> a.log\ndate', 'a.log', 'exec', '[ -n "$DEBUG" ] && exec'],
    ['a function', 'log() { echo "$1" >> "$F"; }\nF=a.log\nlog ran', 'a.log', 'log ran', 'make || log ran'],
    ['a function with a redirect', 'log() { date; } >> a.log\nlog', 'a.log', '\nlog', ''],
    ['a parameter', 'put() { local f=$1; date >> "$f"; }\nput a.log', 'a.log', 'put a.log', 'put "$1"'],
    ['a return', 'main() {\n  cat\n  date >> a.log\n}\nmain "$@"', 'a.log', 'cat', 'grep -q x || return'],
    ['an exit in a function', 'skip() { exit 0; }\n: skip\ndate >> a.log', 'a.log', ': skip', '[ -z "$A" ] && skip'],
    ['a later exit', 'date >> a.log\n[ -z "$A" ] && exit 0', 'a.log', 'date', 'command -v jq || exit 0\ndate'],
    ['set -e', 'set -e\ngrep -q x || true\ndate >> a.log', 'a.log', ' || true', ''],
    ['a loop', '{ date >> a.log; }', 'a.log', /.*/, 'for f in *; do date >> a.log; done'],
    ['a branch for each event', '( date >> a.log )', 'a.log', /.*/, 'case $1 in Stop) date >> a.log ;; esac'],
    ['an unknown file that is sourced', 'cat x\ndate >> a.log', 'a.log', 'cat x', '. "$CONFIG"'],
    ['a trap', `trap 'rm -f b.log' EXIT\ndate >> a.log`, 'a.log', 'b.log', 'a.log'],
    ['a temporary file beside it', 'T=$(mktemp)\ndate >> a.log\nrm "$T"', 'a.log', 'mktemp', 'ls | head -1'],
    [
      'SQL in a here-document',
      `sqlite3 ~/a.db <<EOF\nBEGIN;\n${INSERT};\nEOF`,
      '~/a.db#runs',
      'BEGIN',
      'DELETE FROM runs',
    ],
  ]));

const python = (code) => py(`import sqlite3\nfrom pathlib import Path\n${code}`);
const PAYLOAD = 'try:\n  data = json.load(sys.stdin)\nexcept ValueError:\n  sys.exit(0)\n';

describe('Python', () =>
  twins(python, [
    [
      'a swallowed error',
      'try:\n  with open("logs/a.log", "a") as f:\n    f.write("x")\nexcept Exception:\n  pass',
      'logs/a.log',
      'f.write',
      'if sys.argv[1:]: f.write',
    ],
    [
      'a handler',
      'try:\n  open("a.log", "a").write("x")\nfinally:\n  pass',
      'a.log',
      'try:',
      'try:\n  go()\nexcept OSError:',
    ],
    ['expanduser', 'print(1, file=open(os.path.expanduser("~/a.log"), mode="a"))', '~/a.log', 'mode="a"', 'mode="r"'],
    ['Path.home()', '(Path.home() / "b" / "a.log").write_text("x")', '~/b/a.log', '"b"', 'sys.argv[1]'],
    ['__file__', '(Path(__file__).resolve().parents[1] / "a.log").write_text("x")', '.claude/a.log', 'a.log', 'a.lock'],
    [
      'a parent',
      'Path(__file__).parent.joinpath("a.log").open("a").write("x")',
      '.claude/hooks/a.log',
      '.write("x")',
      '',
    ],
    [
      'environ',
      'root = os.environ.get("CLAUDE_PROJECT_DIR", ".")\njson.dump({}, open(os.path.join(root, "a.json"), "w"))',
      'a.json',
      'CLAUDE_PROJECT',
      'LOG',
    ],
    ['an f-string', 'Path(f"{os.getcwd()}/a.log").write_text("x")', 'a.log', 'a.log', '{os.getpid()}.log'],
    ['a format', 'Path("a" + ".log").write_text("x")', 'a.log', '"a" + ".log"', '"%s.log" % sys.argv[1]'],
    ['an addition', 'p = "b"\np = "/var/a.log"\nopen(p, "a").write("x")', '/var/a.log', 'p = "/', 'p += "/'],
    [
      'main()',
      'def main():\n  go()\n  Path("a.log").write_text("x")\nif __name__ == "__main__":\n  sys.exit(main())',
      'a.log',
      'go()',
      'if not go(): return 0',
    ],
    [
      'a helper',
      'def place(name="b.log"):\n  return Path.cwd() / name\nplace("a.log").write_text("x")',
      'a.log',
      '  return',
      '  if go(): return Path(name + "2")\n  return',
    ],
    [
      'a payload that is read first',
      `${PAYLOAD}Path(data["cwd"], "a.log").write_text("x")`,
      'a.log',
      'stdin)',
      'stdin); go()',
    ],
    ['a loop', 'Path("a.log").write_text("x")', 'a.log', /^/, 'for line in sys.stdin: '],
    ['a move', 'p = Path("a.new")\np.write_text("x")', 'a.new', '("x")', '("x"); p.replace("a.json")'],
    [
      'a constructor',
      'class A:\n  def __init__(self):\n    go()\nA()\nPath("a.log").write_text("x")',
      'a.log',
      'go()',
      'go() or sys.exit()',
    ],
    ['a removal', 'Path("a.log").write_text("x")\nif go(): Path("b.log").unlink()', 'a.log', 'b.log', 'a.log'],
    [
      'sqlite3',
      `try:\n  db = sqlite3.connect(Path.home() / "a.db")\n  db.cursor().execute("${INSERT}")\nexcept Exception:\n  pass`,
      '~/a.db#runs',
      'execute',
      'executemany',
    ],
  ]));

const IMPORTS = ['fs', 'os', 'path'].map((name) => `const ${name} = require('node:${name}');\n`).join('');
const APPEND = "fs.appendFileSync('a.log', 'x')";

describe('JavaScript', () => {
  twins(
    (code) => js(IMPORTS + code, 'a.cjs'),
    [
      [
        'an empty catch',
        `try { ${APPEND} } catch {}`,
        'a.log',
        'try {',
        'try { go() } catch { process.exit(0) } try {',
      ],
      ['__dirname', "fs.writeFileSync(path.join(__dirname, '..', 'a.json'), '1')", '.claude/a.json', "'1'", "''"],
      ['os.homedir()', "fs.promises.appendFile(`${os.homedir()}/a.log`, 'x')", '~/a.log', 'homedir', 'tmpdir'],
      [
        'the environment',
        "const root = process.env.CLAUDE_PROJECT_DIR || process.cwd();\nfs.appendFileSync(path.resolve(root, 'a.log'), 'x')",
        'a.log',
        'CLAUDE_PROJECT',
        'LOG',
      ],
      ['the end of stdin', `process.stdin.on('end', () => ${APPEND})`, 'a.log', 'end', 'error'],
      ['a promise', `go().then(() => ${APPEND})`, 'a.log', 'then', 'catch'],
      ['a callback', `new Promise(() => ${APPEND})`, 'a.log', 'new Promise', 'process.argv.forEach'],
      [
        'main()',
        `async function main() { await go(); ${APPEND} }\nmain().catch(() => {})`,
        'a.log',
        'await go()',
        'if (go()) return',
      ],
      ['a condition', `go(); ${APPEND}`, 'a.log', ';', ' &&'],
      ['a stream', "const out = fs.createWriteStream('a.log');\nout.end('x')", 'a.log', "'x'", ''],
      ['a rotation', `${APPEND};\nif (go()) fs.renameSync('b.log', 'old.log')`, 'a.log', 'b.log', 'a.log'],
      [
        'better-sqlite3',
        `const Database = require('better-sqlite3');\nnew Database('a.db').prepare('${INSERT}').run()`,
        'a.db#runs',
        '.run()',
        '',
      ],
    ],
  );
  twins(js, [
    [
      'node:sqlite',
      `import { DatabaseSync } from 'node:sqlite';\nnew DatabaseSync(import.meta.dirname + '/a.db').exec('${INSERT}')`,
      '.claude/hooks/a.db#runs',
      'import.meta.dirname',
      'process.argv[2]',
    ],
    [
      'bun:sqlite',
      `import { Database } from 'bun:sqlite';\nconst db = new Database('a.db');\ndb.run('${INSERT}');\ndb.run('DELETE FROM old')`,
      'a.db#runs',
      'FROM old',
      'FROM runs',
    ],
  ]);
});

describe('several files', () => {
  test('a sourced file gives its variables and functions, and the place of the write', async () => {
    const lib = 'F="$HOME/a.log"\nlog() { echo "$1" >> "$F"; }\n';
    const box = oneHook({ scripts: { ...sh('. "$(dirname "$0")/lib.sh"\nlog ran').scripts, 'lib.sh': lib } });
    expect(await outputsIn(box)).toMatchObject([
      { path: box.path('~/a.log'), code: { file: box.path('.claude/hooks/lib.sh') }, start: lib.indexOf('>>') },
    ]);
  });

  test('a function of a module is followed', async () => {
    const lib = 'def log(path):\n  open(path, "a").write("x")\n';
    const box = oneHook({ scripts: { ...py('from lib import log\nlog("a.log")').scripts, 'lib.py': lib } });
    expect(await namesIn(box)).toEqual(['a.log']);
  });

  twins(
    (command) => ({ ...sh('date >> "$DIR/$1"'), command }),
    [
      [
        'a script gets its folder and arguments',
        `cd ~; DIR=b ${hookPath('a.sh')} a.log`,
        '~/b/a.log',
        'DIR=b',
        'DIR=b;',
      ],
      ['a script that may not run', `export DIR=b; ${hookPath('a.sh')} a.log`, 'b/a.log', '; ', '; [ -n "$A" ] && '],
    ],
  );

  test('the settings give a variable its value', async () => {
    const box = sandbox({ [SETTINGS]: { env: { LOGS: 'b' }, ...hooksOf({ Stop: ['date >> "${LOGS:-c}/a.log"'] }) } });
    expect(await namesIn(box)).toEqual(['b/a.log']);
  });
});

describe('another hook', () => {
  const beside = (other) =>
    namesIn(sandbox({ [SETTINGS]: hooksOf({ Stop: ['date >> state/day/a.log'], SessionEnd: [other] }) }));

  test.each([
    'rm -f "$CLAUDE_PROJECT_DIR"/state/day/*.log',
    '[ -d state ] && rm -rf state',
    'cd state && mv day yesterday',
    'find state -mtime +7 -delete',
    'for f in state/day/*; do rm "$f"; done',
    'ls state/day/* | xargs rm',
    ': > state/day/a.log',
    `python3 -c "import shutil; shutil.rmtree('state')"`,
    `ruby -e "File.delete('state/day/a.log')"`,
  ])('takes the file away: %s', async (command) => {
    expect(await beside(command)).toEqual([]);
    expect(await beside(command.replaceAll('state', 'cache').replaceAll('day', 'b').replace('a.log', 'b.log'))).toEqual(
      ['state/day/a.log'],
    );
  });
});

describe('whose path it is', () => {
  const forUser = (...commands) => sandbox({ '~/.claude/settings.json': hooksOf({ Stop: commands }) });
  const COMMANDS = ['date >> ~/a.log', 'date >> b.log', 'date >> ~/"$(basename "$CLAUDE_PROJECT_DIR")".log'];

  test('it is per project when any part comes from the project', async () => {
    const box = forUser(...COMMANDS);
    expect(await outputsIn(box)).toMatchObject([
      { path: box.path('~/a.log'), isPerProject: false },
      { path: box.path('b.log'), isPerProject: true },
      { path: box.path('~/project.log'), isPerProject: true },
    ]);
  });

  test('without a project, only the others are left', async () => {
    expect(await namesIn(forUser(...COMMANDS), { user: true })).toEqual(['~/a.log']);
  });

  test('a plugin has its folder and its data', async () => {
    const commands = ['date >> "${CLAUDE_PLUGIN_DATA}/a.log"', '"${CLAUDE_PLUGIN_ROOT}/b.sh"'];
    const files = { 'b.sh': '#!/bin/sh\ndate >> "$CLAUDE_PLUGIN_ROOT/b.log"\n' };
    expect(await namesIn(installPlugin(sandbox(), 'p', '1', { Stop: commands }, files))).toEqual([
      '~/.claude/plugins/data/p-shop/a.log',
      '~/.claude/plugins/cache/shop/p/1/b.log',
    ]);
  });

  test('a published plugin runs elsewhere', async () => {
    expect(await namesIn(sandbox(pluginFiles('p', { Stop: ['date >> ~/a.log'] }, '.')))).toEqual([]);
  });
});
