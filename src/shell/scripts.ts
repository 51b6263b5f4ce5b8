import { basename } from 'node:path';
import { forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import type { ScriptWord } from '../model/plan.js';

const INTERPRETER =
  /^(sh|bash|dash|zsh|ksh|fish|source|\.|node|nodejs|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|lua|pwsh|Rscript|osascript)$/;
/** Programs that run the command which follows their own arguments. */
const WRAPPER = /^(env|exec|command|nice|nohup|time|timeout|npx|bunx)$/;
/** Programs whose `run` takes a script or a command. */
const RUNNER = /^(uv|go|poetry|pipenv|pdm|bun|deno)$/;
/** The flags after which an interpreter takes code or a module's name, not a file. */
const inlineCode = (interpreter: string) =>
  /^(ba|da|z|k|fi)?sh$/.test(interpreter) ? /^-[a-z]*c$/ : /^(-[cemp]|--eval|--print|-Command)$/;
const SCRIPT_NAME = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|go|ps1)$/;

/** Which of a command's words may name a script: the program, and what an interpreter is given. */
export function scriptPositions(words: readonly string[], from = 0): number[] {
  const program = words[from];
  if (program === undefined) return [];
  const name = basename(program);
  const own = program.includes('/') || SCRIPT_NAME.test(program) ? [from] : [];
  const operandAfter = (start: number) =>
    words.findIndex((word, at) => at > start && !/^(-|\w+=|[\d.]+[smh]?$)/.test(word));
  if (RUNNER.test(name) && words[from + 1] === 'run') {
    const target = words.findIndex((word, at) => at > from + 1 && (SCRIPT_NAME.test(word) || INTERPRETER.test(word)));
    return [...own, ...scriptPositions(words, target < 0 ? operandAfter(from + 1) : target)];
  }
  const operand = operandAfter(from);
  if (operand < 0) return own;
  if (WRAPPER.test(name)) return [...own, ...scriptPositions(words, operand)];
  if (!INTERPRETER.test(name) || words.slice(from + 1, operand).some((flag) => inlineCode(name).test(flag))) return own;
  // In `node --import tsx hook.ts`, the first operand is a flag's value.
  const isFlagValue = operand > from + 1 && !SCRIPT_NAME.test(words[operand] ?? '');
  const named = isFlagValue ? words.findIndex((word, at) => at > operand && SCRIPT_NAME.test(word)) : -1;
  return [...own, named < 0 ? operand : named];
}

const needsAnchor = (path: string) => !/^(\/|~)|\$/.test(path);

export function scriptsInArguments(argv: readonly string[]): ScriptWord[] {
  return scriptPositions(argv)
    .map((start) => ({ path: argv[start] ?? '', start, end: start + 1 }))
    .filter(({ path }) => needsAnchor(path) || path.startsWith('~/'));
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
        if (isLiteral && needsAnchor(word.value)) found.push({ path: word.value, start: word.pos, end: word.end });
      }
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return found;
}
