// The linters, type checkers and tests that a hook runs.

import type { Code, ProgramRun } from './scripts/code.js';
import { bodyOf } from './scripts/shell-functions.js';

const STARTER =
  /^((npx|bunx|pnpm( exec| dlx)?|yarn|bun( x)?|uvx?( run| tool run)?|(poetry|pipenv|pdm|hatch) run|(bundle|npm) exec|(python[\d.]*|\0) -m|g?timeout \S+|exec|time|xargs|php) (-\S+ )*)*/;
const TOOL =
  /^(\S*\/)?(tsc|tsgo|vue-tsc|svelte-check|mypy|(based)?pyright|pytest|unittest|py_compile|flake8|pylint|bandit|shellcheck|eslint|oxlint|stylelint|markdownlint(-cli2)?|yamllint|hadolint|actionlint|tflint|swiftlint|ktlint|rubocop|rspec|phpstan|phpunit|psalm|staticcheck|vitest|jest|mocha|(ruff|biome|ty|deno|astro) (check|lint)|golangci-lint run|go (vet|test|build)|cargo (check|clippy|test|build)|(dotnet|swift) (build|test)|(dart|flutter) (analyze|test)|mix (test|credo|compile)|terraform validate|(prettier|black|ruff format)( \S+)* --check)( |$)/;
const TASK =
  /^(\S*\/)?(npm|pnpm|yarn|bun|make|just|task|turbo|composer|gradlew?|mvnw?)( -\S+| --(prefix|filter|dir|cwd) \S+| -C \S+| run)* (test|lint|check|type-?check|check-types|tsc|validate|verify)(:(?!fix)\S+)?( |$)/;
/** With one of these, the program's job is not its report. */
const OTHER_JOB = /^--(fix|write|apply|auto-?correct|version|help|output-file|watch$)|^-[aA]$/;

/** A linter, a compiler or a run of tests. It takes seconds, and its exit code matters. */
export const RUNS_CHECK =
  /\b(tsc|mypy|pyright|pytest|ruff|eslint|biome|prettier|vitest|jest|cargo|mvn|gradlew?|golangci-lint|(go|dotnet)\W+(build|test|vet)|(npm|pnpm|yarn|bun)\W+(run|test|lint))\b/;

export function isCheck(words: readonly string[]): boolean {
  const line = words.join(' ');
  return (TOOL.test(line.replace(STARTER, '')) || TASK.test(line)) && !words.some((word) => OTHER_JOB.test(word));
}

/** A check's command up to the end of its name, without folders and without the arguments that follow. */
export function checkName(words: readonly string[]): string {
  return words
    .slice(0, words.findIndex((_, at) => isCheck(words.slice(0, at + 1))) + 1)
    .map((word) => word.replace(/.*\//, ''))
    .filter((word) => /^[\w:.=-]+$/.test(word))
    .join(' ');
}

/** A command that is written out as a text or a list for the program's own runner, or as a line of PowerShell. */
const WRITTEN_OUT = /\(\s*\[((?:\s*["'][^"'\n]*["']\s*,?)+)[^\]]*\]|\(\s*f?["'`]([^"'`\n]+)/g;
const LINE_OF_POWERSHELL = /^[ \t]*(?:\$\w+ *= *)?(?:& *)?(.+)/gm;
/** A check that is used as a library. */
const IN_PROCESS = /\b(?:new |start)?(ESLint|Vitest|pytest(?=\.main))(?:\.main)?\(/g;
const STARTS_PROGRAMS = /\b(subprocess|child_process)\b/;

/** The checks that some code starts, by itself or through a function that it hands the command to. */
export function checksIn({ runs, bare, trace, program, file = '' }: Code, all: readonly Code[]): ProgramRun[] {
  const runsItsArguments = (name?: string) => bodyOf(name, all)?.calls.some(({ words }) => words[0]?.text === '"$@"');
  if (trace)
    return runs.flatMap(({ words, start }) => {
      if (isCheck(words)) return { words, start };
      return isCheck(words.slice(1)) && runsItsArguments(words[0]) ? { words: words.slice(1), start } : [];
    });
  const pattern = program ? STARTS_PROGRAMS.test(bare) && WRITTEN_OUT : /\.ps1$/i.test(file) && LINE_OF_POWERSHELL;
  const written = [...(pattern ? bare.matchAll(pattern) : [])]
    .map(({ 0: whole, 1: list, 2: text, index }) => ({
      words: (list ?? text ?? '').match(/[^\s"',]+/g) ?? [],
      start: index,
      // A text may also be a word to look for, or a message.
      isCommand:
        !program || /(run|exec|spawn|call|cmd|command|sh)\w*$/i.test(bare.slice(Math.max(0, index - 30), index)),
      whole,
    }))
    .filter(({ isCommand, whole }) => isCommand && !/--(fix|write)/.test(whole));
  const inProcess = [...(program ? bare.matchAll(IN_PROCESS) : [])].map(({ 1: name = '', index }) => ({
    words: [name.toLowerCase()],
    start: index,
  }));
  return [...runs, ...written, ...inProcess].filter(({ words }) => isCheck(words));
}
