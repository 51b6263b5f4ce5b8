// The simulation of Python and JavaScript, compared with what python3 and node really print.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { generalCode } from '../../../src/doctor/analysis/scripts/general.ts';
import { Disk } from '../../../src/doctor/disk.ts';
import { Sources } from '../../../src/doctor/simulation/interpreters.ts';
import { outcomesOf, runIn } from '../../../src/doctor/simulation/outcomes.ts';

const project = realpathSync(mkdtempSync(join(tmpdir(), 'simulation-')));
afterAll(() => rmSync(project, { recursive: true }));
writeFileSync(
  join(project, 'helper.py'),
  'LIMIT = 3\ndef twice(x): return x * 2\nif __name__ == "__main__": print("no")\n',
);
writeFileSync(
  join(project, 'helper.cjs'),
  'exports.twice = (x) => x + x; if (require.main === module) console.log("no");',
);
writeFileSync(
  join(project, 'helper.mjs'),
  'export const twice = (x) => x + x; export default function (x) { return [x]; }',
);

const COMMANDS = [
  'git push -f origin main',
  'git commit -m "a b" && rm -r /x/.env;ls',
  "cd a\n  psql -c 'DROP\\n' | tee",
  '',
];
const payloadOf = (command) =>
  JSON.stringify({ tool_name: 'Bash', tool_input: { command, edits: [{ a: 1 }, { a: null }] } });
const cases = (text) =>
  text
    .trim()
    .replaceAll('@{', '${')
    .replaceAll('´', '`')
    .split('\n')
    .map((each) => each.replaceAll(' ¶', '\n'));

function simulated(command, payload) {
  const inline = { ...generalCode('', command), file: undefined, language: 'shell' };
  const hookCode = { inline, hook: { client: 'codex' }, command: { variables: new Map() } };
  const setting = { hookCode, project, sources: new Sources(new Disk(), []) };
  return [...outcomesOf((fixed) => runIn(setting, payload, fixed), new Map())].map(
    (each) => each && [each.output.code, each.output.stdout],
  );
}

function commandFor(name, text) {
  writeFileSync(join(project, name), `${text}\n`);
  return `${name.endsWith('.py') ? 'python3 -B' : 'node'} ${name} one`;
}

function expectAgreement(command) {
  for (const input of COMMANDS.map(payloadOf)) {
    const real = spawnSync('sh', ['-c', command], {
      input: `${input}\n`,
      cwd: project,
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    expect(simulated(command, input)).toEqual([[real.status, real.stdout]]);
  }
}

const PYTHON_START =
  'import json, os, re, sys, shlex\nd = json.load(sys.stdin)\nc = d.get("tool_input", {}).get("command", "")\n';
const PYTHON = cases(String.raw`
print(not c and 1 or 2, c and not "git" in c or 0, not c == "" and 3 < len(c) < 30, -len(c) // 4, 7 % -3, c is not None, 1 if not c else 2)
print(c.split(), c.split(None, 2), c.rsplit(" ", 1), c.partition("-"), c.strip("gc n"), c[1:-2], c[::-1], c.splitlines(), c.replace(" ", "", 1))
print(f"{c!r} {len(c)} {{x}}", "%s|%d" % (c, 2), "{} {a}".format(1, a=c), repr("\t\d\x41" r"\n\"" rf"\s{{2}}{c}"), c.startswith(("cd", "x")))
print([re.findall(p, c) for p in (r"\w+$", r"(?im)^\s*(P)(\w+)", r"[]a-]", r"(?P<q>['\"]).*?(?P=q)", r"a.", r"\Ag{,2}")], re.split(r"(&&|;)|\|", c))
m = re.compile(r"git \s+ (?P<v>\w+) # verb", re.X | re.I).match(c); print(m and (m["v"], m.span(1), m.groups()), re.sub(r"(\w)(\w+)", r"\2\1", c, count=2), bool(re.fullmatch("git|git.*n", c)))
x = shlex.shlex(c, posix=True, punctuation_chars=True); x.whitespace_split = True; print(list(x), shlex.split(c), shlex.quote(c))
from fnmatch import fnmatch; from pathlib import Path ¶for w in c.split() + ["a/.env.b"]: p = Path(w); print(fnmatch(w, "*.[!a]*"), p.name, p.suffix, p.parts, p.parent / "x", p.match("*/.e*"), os.path.splitext(w), os.path.dirname(w), os.path.relpath(os.path.join("a", w)))
a, *b = c.split() or [0]; s = {*b} & {"-f", "rm"}; t = {k: i for i, k in enumerate(b) if k != "-m"}; b += [1]; print(a, b, sorted(s), t, (a, 1) in {("git", 1)}, any(w == "rm" for w in b))
def f(a, b=2, *r, k=None, **o): ¶  global n ¶  n += 1 ¶  return a, b, r, k, o ¶n = 0 ¶print(f(1), f(*[1, 2, 3], k=c, z=1), n, (y := 3) + y, sys.argv[1:], os.getenv("NO", "x"))
def g(v): ¶  if isinstance(v, dict): ¶    for x in v.values(): yield from g(x) ¶  elif isinstance(v, (str, list)): yield v ¶print(list(g(d)), next((w for w in c.split() if w[0] == "-"), None))
i = 0 ¶while i < len(c): ¶  i += 1 ¶  if c[i - 1] == " ": continue ¶  if c[i - 1] == "-": break ¶else: print("none") ¶print(i)
try: ¶  print(c.split()[5]); sys.exit(2) ¶except (KeyError, LookupError) as e: print("short") ¶except Exception: print("no") ¶finally: print("last")
try: sys.exit(2 if c else "text") ¶except: pass ¶print(json.dumps(d), json.dumps({"a": (1, None)}, indent=2)); d["tool_input"]["edits"][1]["a"].get("b")
from dataclasses import dataclass, field ¶@dataclass ¶class A: ¶  x: str ¶  y: list = field(default_factory=list) ¶  @property ¶  def n(self): return len(self.x) ¶class E(Exception): ¶  def __init__(self, a): super().__init__(a.x); self.a = a ¶try: raise E(A(c)) ¶except E as e: print(e, e.a.n, e.a.y); raise SystemExit(e.a.n)
import argparse; p = argparse.ArgumentParser(); p.add_argument("mode"); p.add_argument("-d", "--dry-run", action="store_true"); p.add_argument("--x", default="y"); a = p.parse_args(["--x", "z", "m"] if c else None); print(a.mode, a.dry_run, a.x)
import helper, subprocess; from helper import *; print(helper.twice(c), LIMIT, subprocess.run(["grep", "-c", "git"], input=c, text=True, capture_output=True).returncode)
`);

const NODE_START =
  'const c = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input?.command ?? "";\nconst show = (...all) => console.log(JSON.stringify(all));\n';
const JAVASCRIPT = cases(String.raw`
show(c.split(/\s+/), c.split(" ", 2), c.split(""), c.slice(-3), c.replace(/(\w)(\w+)/g, "$2$1"), c.replaceAll(" ", (m, i) => i), c.match(/-(\w)/)?.[1], [...c.matchAll(/g/g)].map((m) => m.index), String.raw´\s@{c.length}x´)
const r = /git/g; show(r.test(c), r.test(c), new RegExp("^GIT (?<v>\\w+)", "i").exec(c)?.groups.v, typeof c, !c || 1, c == null, process.argv.slice(2), process.env.NO)
const [a = "z", , ...b] = c.split(" "); const { x: { y } = { y: 1 }, length } = b; show(a, b, y, length, { ...{ a }, [a]: 2 }, new Set(b).has("origin"), Object.entries({ a }), b.reduce((n, w) => n + w.length, 0))
let n = 0; for (let i = 0; i < c.length; i++) { if (c[i] === " ") continue; if (c[i] === "-") break; let n = 5; } do n += 2; while (n < 3); show(n, f()); function f() { return n++; }
switch (c.split(" ")[1]) { case "push": show(1); case "commit": show(2); break; default: process.exitCode = 3; }
class A { k = [c]; constructor(v) { this.v = v; } m() { return this.k; } } class B extends A { constructor() { super(2); } m() { return [super.m(), this.v]; } } show(new B().m())
try { if (c) process.exit(2); null.a; } catch (e) { show(e instanceof TypeError); } finally { show("last"); } throw new Error("x");
const path = require("node:path"); show(require("./helper.cjs").twice(c), path.basename(c), path.relative(__dirname, path.resolve("a", "../b")), require.main === module)
`);
const READERS = cases(`
async function check() { await 1; console.log("a"); process.exit(2); } async function main() { await check(); process.exit(3); } main().then(() => process.exit(0)).catch(() => process.exit(4));
async function main() { process.exit(2); } main(); process.exit(0);
let s = ""; const t = setTimeout(() => process.exit(9), 9000); process.stdin.setEncoding("utf8").on("data", (d) => (s += d)).on("end", () => { clearTimeout(t); console.log(s); }); console.log("first");
const all = []; for await (const d of process.stdin) all.push(d); process.stdout.write(Buffer.concat(all).toString("utf8"));
const read = () => new Promise((done) => { let s = ""; process.stdin.on("data", (d) => { s += d; }); process.stdin.on("end", () => done(s)); }); async function main() { if (/push/.test(await read())) throw new Error("no"); return 4; } main().then((n) => process.exit(n)).catch((e) => console.log(e.message));
import one, { twice } from "./helper.mjs"; import { createInterface } from "node:readline"; createInterface({ input: process.stdin }).on("line", (l) => console.log(twice(one(l)[0]))).on("close", async () => { throw 1; });
import { fileURLToPath } from "node:url"; console.log(fileURLToPath(import.meta.url).endsWith("hook.mjs"), import.meta.url === ´file://@{process.argv[1]}´);
`);

describe.runIf(process.platform === 'linux' && !spawnSync('python3', ['-V']).error)(
  'the real interpreters agree',
  () => {
    test.each(PYTHON)('%s', (script) => expectAgreement(commandFor('hook.py', PYTHON_START + script)));
    test.each(JAVASCRIPT)('%s', (script) => expectAgreement(commandFor('hook.cjs', NODE_START + script)));
    test.each(READERS)('%s', (script) => expectAgreement(commandFor('hook.mjs', script)));
    test.each([
      `python3 -c 'import sys, json; print(json.load(sys.stdin)["tool_input"]["command"], sys.argv)' a`,
      'export IN="$(cat)"; python3 - <<E\nimport os, sys\nprint(os.environ["IN"], repr(sys.stdin.read()))\nE',
      `node -e 'console.log(process.argv.slice(1).join(), require("fs").readFileSync(0, "utf8"))' a`,
    ])('%s', expectAgreement);
  },
);

test('a test on what cannot be known is guessed both ways', () => {
  const command = commandFor('hook.py', 'import sys, time\nif time.time() > 5: sys.exit(2)');
  expect(simulated(command, payloadOf('ls'))).toEqual([
    [2, ''],
    [0, ''],
  ]);
});

test('guesses that decide nothing do not use up the worlds', () => {
  const logs = [1, 2, 3, 4, 5, 6].map((n) => `if os.path.exists("log${n}"): n = ${n}`).join('\n');
  const command = commandFor('hook.py', `import os, sys\n${logs}\nsys.exit(0 if os.path.exists("allowed") else 2)`);
  expect(new Set(simulated(command, payloadOf('ls')).map((each) => each?.[0]))).toEqual(new Set([0, 2]));
});

test.each([
  [
    'npx tsx',
    'hook.ts',
    'interface In { tool_name: string } const d = JSON.parse(require("fs").readFileSync(0, "utf8")) as In; const f = <T,>(x: T, y?: number): T => x; process.exit(f(d)!.tool_name === "Bash" ? 2 : 0);',
  ],
  [
    'bun run',
    'hook.ts',
    'import type { A } from "a"; import * as fs from "node:fs"; const s: string = fs.readFileSync(0, "utf8"); if (s.includes("ls")) process.exit(2);',
  ],
  [
    'uv run --script',
    'hook.py',
    '# /// script\n# dependencies = []\n# ///\nimport sys\nsys.exit(2 if "ls" in sys.stdin.read() else 0)',
  ],
])('%s %s is followed', (launcher, name, text) => {
  commandFor(name, text);
  expect(simulated(`${launcher} ${name}`, payloadOf('ls'))).toEqual([[2, '']]);
});

test.each([
  ['hook.py', 'while True: pass'],
  ['hook.py', 'def f(): f()\nf()'],
  ['hook.py', 's = "a"\nwhile True: s += s'],
  ['hook.py', 'def g():\n  yield 1\n  print("late")\nnext(g())'],
  ['hook.cjs', 'function* g() { yield 1; process.exit(2); } g();'],
  ['hook.cjs', 'async function main() { await 1; process.exit(2); } main(); process.exit(0);'],
  ['hook.cjs', '(async () => { for await (const d of process.stdin) console.log("late"); })(); process.exit(0);'],
  ['hook.cjs', 'let n = 0; (async () => { await 1; n = 2; })(); console.log(n);'],
  ['hook.py', 'import some_framework\nsome_framework.deny()'],
  ['hook.py', '().__class__'],
  ['hook.py', 'eval("1")'],
  ['hook.cjs', '(() => 1).constructor("return 1")()'],
  ['hook.cjs', '({}).__proto__.a = 1'],
  ['hook.cjs', 'const a = []; a.push(a); JSON.stringify(a)'],
])('nothing is concluded from %s with %s', (name, text) => {
  expect(simulated(commandFor(name, text), payloadOf('ls'))).toEqual([undefined]);
});
