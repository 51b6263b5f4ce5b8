import { withDeadline } from '../support/deadline.js';
import { escapeRegex } from '../support/text.js';

/** Claude Code tries matchers on a tool's earlier names too. */
export const OLD_TOOL_NAMES: Readonly<Record<string, readonly string[]>> = {
  Agent: ['Task'],
  TaskStop: ['KillShell', 'KillBash'],
  ListAgents: ['ListPeers'],
  SendUserMessage: ['Brief'],
  ListMcpResourcesTool: ['ListMcpResources'],
  ReadMcpResourceTool: ['ReadMcpResource'],
  ReadMcpResourceDirTool: ['ReadMcpResourceDir'],
  SetGoal: ['ProposeGoal'],
};

export type Matcher =
  | { kind: 'all' }
  | { kind: 'names'; names: string[] }
  | { kind: 'regex'; regex: RegExp }
  | { kind: 'invalid'; why: string };

const parsed = new Map<string, Matcher>();

/** Claude Code's rules: everything, a list of exact names, or else an unanchored regex. */
export function parseMatcher(text: string | undefined): Matcher {
  if (!text || text === '*') return { kind: 'all' };
  const matcher = parsed.get(text) ?? parseText(text);
  parsed.set(text, matcher);
  return matcher;
}

function parseText(text: string): Matcher {
  if (/^[\w\s|,-]+$/.test(text)) {
    return { kind: 'names', names: text.split(/[|,]/).flatMap((name) => name.trim() || []) };
  }
  try {
    return { kind: 'regex', regex: new RegExp(text) };
  } catch (error) {
    return { kind: 'invalid', why: (error as Error).message.replace(/^.*: /s, '') };
  }
}

/** Whether a matcher matches a tool name, or another event's subject. */
export function matches(text: string | undefined, subject: string): boolean {
  const matcher = parseMatcher(text);
  const names = [subject, ...((Object.hasOwn(OLD_TOOL_NAMES, subject) && OLD_TOOL_NAMES[subject]) || [])];
  switch (matcher.kind) {
    case 'all':
      return true;
    case 'names':
      return names.some((name) => matcher.names.includes(name));
    case 'regex': {
      const test = () => names.some((name) => matcher.regex.test(name));
      // On text as short as a name, only a repeated group or a pile of repeats backtracks for long.
      const maySpin = /\)[*+{]|(?:[*+?{].*){5}/.test(matcher.regex.source);
      return maySpin ? withDeadline(`The matcher ${text}`, test) : test();
    }
    case 'invalid':
      return false;
  }
}

/** One matcher for everything that any of these valid matchers matches. Undefined matches everything. */
export function uniteMatchers(texts: readonly (string | undefined)[]): string | undefined {
  const distinct = [...new Set(texts)];
  const matchers = distinct.map(parseMatcher);
  if (matchers.some(({ kind }) => kind === 'all')) return undefined;
  if (distinct.length === 1) return distinct[0];
  const names = [...new Set(matchers.flatMap((matcher) => (matcher.kind === 'names' ? matcher.names : [])))];
  const regexes = distinct.filter((_, index) => matchers[index]?.kind === 'regex');
  if (regexes.length === 0) return names.join('|');
  return [...(names.length > 0 ? [`^(?:${names.map(escapeRegex).join('|')})$`] : []), ...regexes].join('|');
}

/** Whether `wide` is known to match everything that `narrow` matches. */
export function covers(wide: string | undefined, narrow: string | undefined): boolean {
  const inner = parseMatcher(narrow);
  if (wide === narrow || parseMatcher(wide).kind === 'all') return true;
  if (inner.kind === 'names') return inner.names.every((name) => matches(wide, name));
  return inner.kind === 'regex' && parseMatcher(wide).kind === 'regex' && `|${wide}|`.includes(`|${narrow}|`);
}

/** A name with the other names of the same tool. */
export function withAliases(name: string): string[] {
  const tools = Object.entries(OLD_TOOL_NAMES).map(([current, old]) => [current, ...old]);
  return tools.find((names) => names.includes(name)) ?? [name];
}

function asRegex(text: string | undefined): string {
  const matcher = parseMatcher(text);
  if (matcher.kind === 'names') return `^(?:${matcher.names.flatMap(withAliases).map(escapeRegex).join('|')})$`;
  return matcher.kind === 'regex' ? `(?:${text})` : '';
}

/** A matcher for what `wanted` matches and `taken` does not. Null when nothing is left. */
export function exceptMatcher(wanted: string | undefined, taken: string | undefined): string | null {
  if (covers(taken, wanted)) return null;
  const matcher = parseMatcher(wanted);
  if (matcher.kind === 'names') return matcher.names.filter((name) => !matches(taken, name)).join('|');
  return `^(?!.*${asRegex(taken)}).*${asRegex(wanted)}`;
}

/** A regex's top-level alternatives. */
export function alternatives(source: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of source.match(/\\.|\[[^\]]*\]|./gs) ?? []) {
    if (token === '(') depth += 1;
    if (token === ')') depth -= 1;
    if (token === '|' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}
