import picomatch from 'picomatch';
import * as z from 'zod';
import { covers, matches, parseMatcher, uniteMatchers } from '../../model/matcher.js';
import { parseDotted } from '../../support/dotted.js';
import type { Fail } from '../../support/errors.js';
import { type KeyPath, toList } from '../../support/json.js';
import { matcherProblem, oneOrMany, regexText, text } from '../option-types.js';
import {
  type Condition,
  FILE_TOOLS,
  type Glob,
  type Pattern,
  SESSION_MARK,
  SHELL_TOOLS,
  WRITING_TOOLS,
} from './types.js';
import { withPlainForms } from './typography.js';

const COMMON_TOOLS = 'Agent Bash Edit Glob Grep NotebookEdit Read Skill WebFetch WebSearch Write'.split(' ');
const WITHOUT_COMMAND = COMMON_TOOLS.filter((name) => name !== 'Bash').join('|');

/** A matcher that can never match would leave a gate open without a word. */
export function toolProblem(match: string): string | undefined {
  if (COMMON_TOOLS.some((name) => match.startsWith(`${name}(`) && /[ :/.*]/.test(match)))
    return 'That is a permission rule. Name only the tool here, and put the rest in "command" or "path".';
  const matcher = parseMatcher(match);
  for (const name of matcher.kind === 'names' ? matcher.names : []) {
    const known = COMMON_TOOLS.find((tool) => tool !== name && tool.toLowerCase() === name.toLowerCase());
    if (known) return `Tool names are case-sensitive. Write "${known}".`;
    if (/^mcp__(?!.+__.)/.test(name)) return `For every tool of a server, write "${name.replace(/__$/, '')}__.*".`;
  }
  return matcherProblem(match);
}

const tool = text.check((context) => {
  const message = toolProblem(context.value);
  if (message) context.issues.push({ code: 'custom', message, input: context.value });
});

const bound = z.number().optional();
const comparison = z
  .strictObject({
    gt: bound,
    gte: bound,
    lt: bound,
    lte: bound,
    matches: regexText.optional(),
    exists: z.boolean().optional().describe('Whether the field is there, and is neither null nor blank.'),
  })
  .refine((value) => Object.keys(value).length > 0, 'Give it gt, gte, lt, lte, matches or exists.');
const conditions = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null(), comparison]));

const some = <T extends z.ZodType>(item: T) => z.union([z.array(item).min(1, 'It must not be empty.'), item]);

export const patternFields = {
  tool: tool.optional().describe('Tool names separated by |, or a regex.'),
  command: some(regexText).optional().describe('A regex, tried on each simple command of a shell line.'),
  path: some(text).optional().describe('A glob on the file that the tool touches, relative to the project.'),
  input: conditions.optional().describe("Dotted fields of the tool's input, each with a value or a comparison."),
  result: conditions.optional().describe("Dotted fields of the tool's result, each with a value or a comparison."),
};
const pattern = z.strictObject(patternFields);
export const patterns = some(pattern);
export const fieldNames = oneOrMany(text);

type PatternSpec = z.infer<typeof pattern>;

export function compileField(name: string, at: KeyPath, fail: Fail): string[] {
  return parseDotted(name) ?? fail(at, `"${name}" is not a field. Write a name, or a dotted path such as order.total.`);
}

function compileConditions(spec: PatternSpec['input'], at: KeyPath, fail: Fail): Condition[] | undefined {
  if (!spec) return undefined;
  return Object.entries(spec).map(([name, wanted]) => ({
    field: compileField(name, [...at, name], fail),
    wanted:
      typeof wanted === 'object' && wanted?.matches ? { ...wanted, matches: withPlainForms(wanted.matches) } : wanted,
  }));
}

function compileGlob(glob: string, at: KeyPath, fail: Fail): Glob {
  if (/^(([a-zA-Z]:)?\/|~|\.|\.\.|\{project\})$/.test(glob)) return { text: glob, from: glob, regex: '^$' };
  const [start = ''] =
    /^(?:~\/|\/\/[\w.-]+\/[\w.$ -]+\/|(?:[a-zA-Z]:)?\/|(?:\{project\}\/|\.\/)?(?:\.\.\/)*)/.exec(glob) ?? [];
  const rest = glob.slice(start.length).replaceAll('{session}', SESSION_MARK).replace(/\/$/, '/**') || '**';
  try {
    const { source } = picomatch.makeRe(rest, { dot: true, strictBrackets: true, debug: true });
    return { text: glob, from: start || '.', regex: withPlainForms(source) };
  } catch (error) {
    return fail(at, `"${glob}" is not a valid glob: ${(error as Error).message.replace(/\.$/, '')}.`);
  }
}

export interface PatternUse {
  /** The pattern is tried before the call runs, when there is no result. */
  beforehand?: true;
  /** It stands for a change, so a `path` with no `tool` leaves reading out. */
  changes?: true;
  /** It blocks, orders or undoes something, so it takes other readings of a command, and edits through the shell. */
  restricts?: true;
  /** To take too much costs only a repeated step, so what a command may change counts as changed. */
  isCautious?: true;
  inAnyRepository?: true;
}

export function compilePatterns(
  specs: PatternSpec | PatternSpec[] | undefined,
  path: KeyPath,
  fail: Fail,
  { beforehand, changes, restricts, isCautious, inAnyRepository }: PatternUse = {},
): Pattern[] {
  return toList(specs).map((spec, index) => {
    const at = Array.isArray(specs) ? [...path, index] : path;
    if (beforehand && spec.result)
      fail([...at, 'result'], `"${path.at(-1)}" is checked before a call runs, so it cannot have "result".`);
    const fileTools = changes ? WRITING_TOOLS : FILE_TOOLS;
    const tool = spec.tool ?? (spec.command ? 'Bash' : spec.path && fileTools);
    const namesShell = (spec.command || spec.path || spec.input?.command) && tool && matches(tool, 'Bash');
    return {
      tool,
      commands: spec.command === undefined ? undefined : toList(spec.command).map(withPlainForms),
      paths: spec.path ? toList(spec.path).map((glob) => compileGlob(glob, [...at, 'path'], fail)) : undefined,
      input: compileConditions(spec.input, [...at, 'input'], fail),
      result: compileConditions(spec.result, [...at, 'result'], fail),
      anyReading: restricts,
      orShell: namesShell || (restricts && spec.path && !spec.tool) ? true : undefined,
      anyChange: isCautious,
      inAnyRepository,
    };
  });
}

const isOnly = (tools: string, { tool, orShell }: Pattern) => !orShell && covers(tools, tool);

/** A plain regex with the shell's own syntax in it: `&&`, a pipe, a redirection or a leading assignment. */
const spansCommands = (source: string) =>
  !/[[(]|(?<!\\)\|/.test(source) && /^\^(\w+=|.* (&&|(\\\|)+|>>?) )/.test(source);

/** A backslash that escapes nothing, as in `src\app` or `src\**`. */
const HAS_SEPARATOR = /[\w:~.]\\(\w|\*\*)/;

/** Why some of these patterns can have no effect. Those under `awaited` must take a call that succeeds. */
export function flawsIn(list: readonly Pattern[], awaited: readonly Pattern[]): string[] {
  const lineless = list.filter((each) => each.commands && isOnly(WITHOUT_COMMAND, each));
  const endless = awaited.filter((each) => isOnly('Monitor', each));
  const spanning = list.flatMap(({ commands = [] }) => commands.filter(spansCommands));
  const backslashed = list.flatMap(({ paths = [] }) => paths.filter(({ text }) => HAS_SEPARATOR.test(text)));
  return [
    ...backslashed.map(
      ({ text }) => `"${text}" can never match, because a backslash in a glob is an escape. Write / between folders.`,
    ),
    ...spanning.map(
      (source) =>
        `"${source}" can never match, because "command" is tried on each command by itself, without its assignments and redirections. To search the whole line, use input: { command: { matches: … } }.`,
    ),
    ...lineless.map(
      ({ tool }) =>
        `a pattern with "command" can never match, because ${tool} runs no shell line. Remove "tool", or use "path" or "input".`,
    ),
    ...endless.map(
      () => 'a call of Monitor never counts as a success, because its end is not known. Name Bash instead.',
    ),
  ];
}

/** The narrowest matcher that takes every call which these patterns could. */
export function toolsOf(list: readonly Pattern[]): string | undefined {
  return uniteMatchers(list.flatMap(({ tool, orShell }) => (orShell ? [tool, SHELL_TOOLS] : [tool])));
}
