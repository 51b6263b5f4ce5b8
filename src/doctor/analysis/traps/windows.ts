// Code that is meant to work on Windows too, and does not.

import { basename } from '../../../support/path.js';
import type { CodeFlaw } from '../../code-findings.js';
import type { HookCode } from '../hook-code.js';
import type { Code } from '../scripts/code.js';

const ARGUMENT_AS_URL = /(?:`file:\/\/\$\{process\.argv\[1\]\}`|["']file:\/\/["'] *\+ *process\.argv\[1\](?![.\w]))/
  .source;
const IS_MAIN = new RegExp(
  `import\\.meta\\.url *===? *${ARGUMENT_AS_URL}|${ARGUMENT_AS_URL} *===? *import\\.meta\\.url`,
);

function mainTest({ bare, file }: Code, { scripts }: HookCode): CodeFlaw | undefined {
  const start = bare.search(IS_MAIN);
  const hasOtherWay =
    /import\.meta\.main|ToFileURL|argv\[1\]\??\.(endsWith|includes)|(===? *process\.argv\[1\]|argv\[1\]\)* *===?)/.test(
      bare,
    );
  if (start < 0 || hasOtherWay || !scripts.some((script) => script.file === file)) return undefined;
  return {
    start,
    problem:
      'compares import.meta.url with "file://" and its own path, so on Windows, or in a folder with a space or behind a link, it does nothing',
    fix: 'Compare it with pathToFileURL(realpathSync(process.argv[1])).href.',
  };
}

function batchWithoutShell({ bare }: Code): CodeFlaw | undefined {
  if (!bare.includes('.cmd') || /\bshell *[:,]|cross-spawn|cmd\.exe|ComSpec/i.test(bare)) return undefined;
  const isBatch = (text: string) => /\.cmd["'`]/.test(text);
  for (const { 1: program = '', index } of bare.matchAll(/\b(?:spawn|execFile)(?:Sync)?\(\s*([^,\n]+)/g)) {
    const value = /^\w+$/.test(program) ? new RegExp(`\\b${program} *=(?!=).*`).exec(bare)?.[0] : program;
    if (!isBatch(value ?? '')) continue;
    const problem = 'starts a .cmd file without a shell, which Node refuses on Windows with EINVAL';
    return { start: index, problem, fix: "Start the tool's own JavaScript file with process.execPath." };
  }
  return undefined;
}

function lacksBom({ file, text, bare }: Code, { command }: HookCode): CodeFlaw | undefined {
  const isOld = command.traces[0].calls.some(({ values }) => /^powershell(\.exe)?$/i.test(basename(values[0] ?? '')));
  if (!isOld || !/\.ps1$/i.test(file ?? '') || text.startsWith('\uFEFF') || /\bpwsh\b/.test(command.code))
    return undefined;
  const start = bare.search(/[^\0-\x7f]/);
  if (start < 0) return undefined;
  return {
    start,
    problem:
      "has text beyond ASCII and no byte order mark, so Windows PowerShell reads it in the system's code page and garbles it",
    fix: 'Save the file as UTF-8 with BOM, or run it with pwsh.',
  };
}

export const trapsOnWindows = (code: Code, hookCode: HookCode) =>
  code.language === 'javascript' ? [mainTest(code, hookCode), batchWithoutShell(code)] : [lacksBom(code, hookCode)];
