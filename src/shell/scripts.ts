import { forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import type { ScriptWord } from '../model/plan.js';
import { basename } from '../support/path.js';
import { unwrap } from './wrappers.js';

const INTERPRETER =
  /^(sh|bash|dash|zsh|ksh|fish|source|\.|node|nodejs|bun|deno|tsx|ts-node|py|pythonw?[\d.]*|ruby|perl|php|lua|pwsh|powershell|Rscript|osascript)(\.exe)?$/;
/** Programs whose `run` takes a script. */
const RUNS_SCRIPTS = /^(go|bun|deno)$/;
/** The flags after which an interpreter takes code or a module's name, not a file. */
const inlineCode = (interpreter: string) =>
  /^(ba|da|z|k|fi)?sh$/.test(interpreter) ? /^-[a-z]*c$/ : /^(-[cemp]|--eval|--print|-[Cc]ommand|-EncodedCommand)$/;
const SCRIPT_NAME = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|go|ps1)$/;

/** Whether a word is plainly a script's path, and not that of a package or a URL. */
export const isScriptName = (word: string) => SCRIPT_NAME.test(word) && !/[:@{]/.test(word);

/** Which of a command's words may name a script: the program, and what an interpreter is given. */
export function scriptPositions(words: readonly string[], from = 0): number[] {
  const program = words[from];
  if (program === undefined) return [];
  const name = basename(program);
  const own = program.includes('/') || SCRIPT_NAME.test(program) ? [from] : [];
  const operandAfter = (start: number) =>
    words.findIndex((word, at) => at > start && !/^(-|\w+=|[\d.]+[smh]?$)/.test(word));
  const inner = unwrap(words.slice(from));
  // In another folder, a relative path is not the baseline's.
  if (inner?.isMoved) return own;
  const isRun = words[from + 1] === 'run' && (inner?.isRunner || RUNS_SCRIPTS.test(name));
  if (inner || isRun) {
    const start = inner ? words.length - inner.words.length : operandAfter(from + 1);
    // These have more options with values than are worth listing, so the script is known by its name.
    const named = words.findIndex((word, at) => at >= start && (SCRIPT_NAME.test(word) || INTERPRETER.test(word)));
    return [...own, ...scriptPositions(words, isRun && named >= 0 ? named : start)];
  }
  const operand = operandAfter(from);
  if (operand < 0) return own;
  if (!INTERPRETER.test(name) || words.slice(from + 1, operand).some((flag) => inlineCode(name).test(flag))) return own;
  // In `node --import tsx hook.ts`, the first operand is a flag's value.
  const isFlagValue = operand > from + 1 && !SCRIPT_NAME.test(words[operand] ?? '');
  const named = isFlagValue ? words.findIndex((word, at) => at > operand && SCRIPT_NAME.test(word)) : -1;
  return [...own, named < 0 ? operand : named];
}

const isRelative = (path: string) => !/^(\/|~)|\$/.test(path);

export function scriptsInArguments(argv: readonly string[]): ScriptWord[] {
  return scriptPositions(argv)
    .map((start) => ({ path: argv[start] ?? '', start, end: start + 1 }))
    .filter(({ path }) => isRelative(path) || path.startsWith('~/'));
}

/** The relative paths that a shell command runs as scripts. After a `cd` of its own, they are left alone. */
export function scriptsInCommand(command: string): ScriptWord[] {
  const found: ScriptWord[] = [];
  let moved = false;
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name) {
      const words = [node.name, ...node.args.filter((word): word is Word => word.type === 'Word')];
      moved ||= ['cd', 'pushd'].includes(node.name.value);
      for (const position of moved ? [] : scriptPositions(words.map(({ value }) => value))) {
        const word = words[position];
        const isLiteral = word && !/[`*?[]/.test(word.text) && command.slice(word.pos, word.end) === word.text;
        if (isLiteral && isRelative(word.value)) found.push({ path: word.value, start: word.pos, end: word.end });
      }
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return found;
}
