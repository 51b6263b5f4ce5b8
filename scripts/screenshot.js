// Pictures the built UI as docs/diff.svg: sets up a small project, runs `hookctl diff` in tmux, and draws the screen.
// For another size or view: node scripts/screenshot.js OUTPUT COLUMNSxROWS [KEY…]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import stringWidth from 'string-width';
import { Tmux, until } from '../test/support/tmux.js';

const repository = join(import.meta.dirname, '..');
const program = join(repository, 'bin', 'hookctl.js');
const [output = join(repository, 'docs', 'diff.svg'), size = '100x24', ...given] = process.argv.slice(2);
const [width, height] = size.split('x').map(Number);
const keys = process.argv.length > 2 ? given : ['r', 'j', 'r', 'p', 'k'];

const BASELINE = `version: 3
clients:
  claude:
    settings:
      permissions:
        allow: ['Bash(npm test)', 'Bash(git status)']
        deny: ['Read(./.env)', 'Bash(git push --force*)']
      statusLine: { type: command, command: 'git branch --show-current | cut -c1-20' }
    pins:
      model: opus
files:
  CLAUDE.md: { template: .hookctl/rules.md }
hooks:
  guard: { on: PreToolUse, match: Bash, run: .claude/hooks/guard.sh, onFailure: block }
  usage: { on: Stop, run: .claude/hooks/usage.sh, expect: { file: usage.log } }
  advice: { on: Stop, run: .claude/hooks/advice.sh, expect: { file: advice.log } }
  sweep: { on: Stop, run: .claude/hooks/sweep.sh, cleanup: true }
`;

/** A project in which a few sessions have run, and whose files have drifted since. */
function setUp(cwd, env) {
  const write = (name, text, mode) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode });
  };
  const edit = (name, change) => write(name, change(readFileSync(join(cwd, name), 'utf8')));
  const editSettings = (change) =>
    edit('.claude/settings.json', (text) => {
      const settings = JSON.parse(text);
      change(settings);
      return `${JSON.stringify(settings, null, 2)}\n`;
    });
  const fire = (event, fields) =>
    execFileSync('sh', ['.hookctl/run', 'claude', event], {
      cwd,
      env,
      input: JSON.stringify({ session_id: 'first', hook_event_name: event, cwd, ...fields }),
    });

  write('.hookctl/baseline.yaml', BASELINE);
  write('.hookctl/rules.md', '# Rules\n\n- Run the tests before you finish.\n- Never push to main.\n');
  for (const name of ['guard', 'advice', 'sweep', 'notify']) write(`.claude/hooks/${name}.sh`, '#!/bin/sh\n', 0o755);
  write('.claude/hooks/usage.sh', '#!/bin/sh\ndate >> usage.log\n', 0o755);
  execFileSync(process.execPath, [program, 'apply'], { cwd, env, stdio: 'ignore' });
  editSettings((settings) => Object.assign(settings, { model: 'haiku' }));
  fire('SessionStart', { source: 'startup' });
  fire('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } });
  for (let turn = 0; turn < 3; turn++) fire('Stop');

  editSettings((settings) => {
    settings.model = 'sonnet';
    settings.statusLine.command = 'git describe --always | cut -c1-20';
    settings.permissions.allow.push('Bash(npm run lint)');
    settings.permissions.deny.pop();
    settings.hooks.Stop.push({ hooks: [{ type: 'command', command: '.claude/hooks/notify.sh' }] });
  });
  edit('CLAUDE.md', (text) => text.replace('the tests', 'the tests and the linter'));
  edit('.hookctl/baseline.yaml', (text) => text.replace('    pins:', '      cleanupPeriodDays: 60\n    pins:'));
}

const CELL = { width: 8.4, height: 18 };
const MARGIN = 14;
const [PAPER, INK] = ['#171a21', '#d5d9e2'];
const COLOURS = { 31: '#f07178', 32: '#9ece6a', 33: '#e5c07b', 34: '#7aa2f7', 35: '#c792ea', 36: '#5fc9d8' };
const ATTRIBUTES = {
  1: { bold: true },
  2: { dim: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  24: { underline: false },
  27: { inverse: false },
  39: { colour: undefined },
};
/** From a cell's centre, in half cells. Fonts leave gaps between their own border characters. */
const STROKES = {
  '─': [-1, 0, 1, 0],
  '│': [0, -1, 0, 1],
  '╭': [1, 0, 0, 1],
  '╮': [-1, 0, 0, 1],
  '╰': [0, -1, 1, 0],
  '╯': [0, -1, -1, 0],
};

const at = (column, row) =>
  [MARGIN + column * CELL.width, MARGIN + row * CELL.height].map((value) => Number(value.toFixed(1)));

function drawRun(text, column, row, { bold, dim, underline, inverse, colour = INK }) {
  const [x, y] = at(column, row);
  const length = Number((stringWidth(text) * CELL.width).toFixed(1));
  const faint = dim ? ' opacity=".55"' : '';
  const stroke = STROKES[text[0]];
  if (stroke) {
    const point = (dx, dy) => at(column + 0.5 + dx / 2 + (dx > 0 ? text.length - 1 : 0), row + 0.5 + dy / 2);
    return `<path d="M${point(stroke[0], stroke[1])}Q${point(0, 0)} ${point(stroke[2], stroke[3])}" fill="none" stroke="${colour}"${faint}/>`;
  }
  const paper = inverse
    ? `<rect x="${x}" y="${y}" width="${length + 0.5}" height="${CELL.height}" fill="${colour}"/>`
    : '';
  if (!text.trim()) return paper;
  const style = `${bold ? ' font-weight="bold"' : ''}${underline ? ' text-decoration="underline"' : ''}${faint}`;
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `${paper}<text x="${x}" y="${y + 13.5}" textLength="${length}" fill="${inverse ? PAPER : colour}"${style}>${escaped}</text>`;
}

function toSvg(screen) {
  let style = {};
  const rows = screen.split('\n').map((line, row) => {
    let column = 0;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: the screen's colours are escape sequences
    const runs = [...line.matchAll(/\x1b\[([\d;]*)m|─+|[│╭╮╰╯]| {2,}|(?:(?! {2})[^\x1b─│╭╮╰╯])+/g)].map(
      ([text, codes]) => {
        for (const code of codes?.split(';') ?? [])
          style =
            Number(code) === 0
              ? {}
              : { ...style, ...ATTRIBUTES[code], ...(COLOURS[code] && { colour: COLOURS[code] }) };
        if (codes !== undefined) return '';
        column += stringWidth(text);
        return drawRun(text, column - stringWidth(text), row, style);
      },
    );
    return runs.join('');
  });
  const [right, bottom] = at(width, height).map((value) => value + MARGIN);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${right} ${bottom}" width="${right}" height="${bottom}" role="img" xml:space="preserve" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14">
<title>hookctl diff: a list of changes by file, above the baseline's and the live value of one of them</title>
<style>text { white-space: pre }</style>
<rect width="100%" height="100%" rx="8" fill="${PAPER}"/>
${rows.filter(Boolean).join('\n')}
</svg>
`;
}

const home = realpathSync(mkdtempSync(join(tmpdir(), 'hookctl-picture-')));
const cwd = join(home, 'shop');
const env = { HOME: home, PATH: `${dirname(process.execPath)}:${process.env.PATH}`, LANG: 'C.UTF-8', HOOKCTL: program };
let terminal;
try {
  setUp(cwd, env);
  terminal = new Tmux({ socket: join(home, 'tmux'), cwd, env, width, height });
  await terminal
    .type('node "$HOOKCTL" diff')
    .press('Enter')
    .shows(/Doctor \d/);
  for (const key of keys) {
    const before = terminal.screen();
    terminal.press(key);
    await until(() => terminal.screen() !== before);
  }
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, toSvg(await terminal.styled()));
  // hookctl saves its code cache as it exits, which must be over before the home folder is removed.
  await terminal.press('C-c').shows(/^\$ *$/m);
} finally {
  terminal?.close();
  rmSync(home, { recursive: true, force: true });
}
