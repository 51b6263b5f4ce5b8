// Claude Code's matchers as regexes for Copilot's names of the same tools. `grep -E` accepts these regexes too.

import { matches, parseMatcher } from '../../model/matcher.js';
import type { Step } from '../../model/plan.js';
import { EVERY_TOOL, forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import type { Unfiltered } from '../types/config.js';
import { PROJECT_VARIABLE } from './guest.js';
import { fitsTool } from './matcher.js';
import { nameInPayload, PATCH_TOOL, TOOLS } from './tools.js';
import { VSCODE_TOOLS } from './vscode.js';

/** Any server's tool, and none of Claude Code's, whose names have two underscores before any dash. */
const ANY_SERVER = '[^_]+(_[^_]+)*[-/].+';

/** The model's tools whose calls a matcher may match. A patch can add a file. */
const toolsOf = (match: string | undefined) =>
  Object.keys(TOOLS).filter(
    (own) => matches(match, TOOLS[own]?.name ?? own) || (own === PATCH_TOOL && matches(match, 'Write')),
  );

/** Copilot's names for the servers' tools that a matcher may match. A permission request has a slash for the dash. */
function serverPatterns(match: string | undefined, separator = '-'): string[] {
  const matcher = parseMatcher(match);
  const inName = (server: string) => server.replaceAll('_', '.');
  if (matcher.kind === 'names') {
    return matcher.names.flatMap((name) => {
      const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
      return server ? `${inName(server)}${separator}${tool}` : [];
    });
  }
  if (matcher.kind !== 'regex') return [];
  const servers = [...matcher.regex.source.matchAll(/mcp(?:__([\w-]+?)__)?/g)].map(([, server]) => server);
  const isForServers = servers.length > 0 || matcher.regex.source.includes('__') || toolsOf(match).length === 0;
  if (!isForServers) return [];
  const areNamed = servers.length > 0 && servers.every(Boolean);
  return areNamed ? servers.map((server = '') => `${inName(server)}${separator}.+`) : [ANY_SERVER];
}

function namesInPayloads(step: Step): string[] {
  const { match, usesDialect } = step;
  const tools = usesDialect ? Object.keys(TOOLS).filter((own) => fitsTool(match, own)) : toolsOf(match);
  // A permission request has the model's name for a command, and "edit" for any change to a file.
  const requests = tools.flatMap((own) =>
    own === 'bash' ? own : /^(Edit|Write)$/.test(nameInPayload(own)) ? 'edit' : [],
  );
  const known = [...tools.map(nameInPayload), ...requests];
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') {
    const others = matcher.names.filter((name) => !name.startsWith('mcp__'));
    return [...known, ...others, ...serverPatterns(match, '[-/]')];
  }
  const asWritten = usesDialect ? [toExtendedRegex(forGrep(step).match).replace(/^\.$/, '.+')] : [];
  return [...known, ...asWritten, ...(usesDialect ? [] : serverPatterns(match, '[-/]'))];
}

/** A Copilot matcher for the calls that a step covers. Undefined when the step covers every call. */
export function entryMatcher(step: Step): string | undefined {
  const { match } = step;
  if (parseMatcher(match).kind === 'all' || matches(match, '\0') || match === '**') return undefined;
  return [...new Set(namesInPayloads(step))].join('|');
}

export function toolPattern(step: Step): string {
  const names = entryMatcher(forGrep(step));
  if (names === undefined) return EVERY_TOOL;
  return [`^(${names})$`, ...(step.action.kind === 'builtin' ? guestPatterns(step.match) : [])].join('|');
}

/**
 * Matchers for the tools that a built-in covers, and for which Copilot would call no entry with one of these
 * `matchers`. They match none of Claude Code's tools. Only a list can have the model's names, and only a regex can have
 * a server's.
 */
export function missingMatchers(steps: readonly Step[], matchers: readonly (string | undefined)[]): string[] {
  if (matchers.some((matcher) => fitsTool(matcher, '\0'))) return [];
  const wanted = steps.filter(({ action }) => action.kind === 'builtin').map(({ match }) => match);
  const isUnmatched = (own: string) => !matchers.some((matcher) => fitsTool(matcher, own));
  const tools = [...new Set(wanted.flatMap(toolsOf))].filter(isUnmatched).join('|');
  const servers = [...new Set(wanted.flatMap((match) => serverPatterns(match)))].join('|');
  return [tools, servers && `^(${servers})$`].filter(Boolean);
}

/** VS Code's names of the tools that a matcher covers. In them, `*` stands for any text. */
function inVsCode(match: string | undefined): string[] {
  const matcher = parseMatcher(match);
  const own = Object.keys(VSCODE_TOOLS).filter(
    (name) => matches(match, VSCODE_TOOLS[name]?.name ?? name) || (name === PATCH_TOOL && matches(match, 'Write')),
  );
  const servers = serverPatterns(match, ':').map((name) => {
    const [server = '', tool] = name.split(':');
    const prefix = server.toLowerCase().slice(0, 13).replaceAll('.', '_');
    return tool ? `mcp_${prefix}_${tool.replace('.+', '*')}` : 'mcp_*';
  });
  const asWritten = matcher.kind === 'names' ? matcher.names.filter((name) => /^[a-z]+(_[a-z]+)+$/.test(name)) : [];
  return [...own, ...servers, ...asWritten];
}

export function unfiltered(gates: readonly Step[]): Unfiltered | undefined {
  if (gates.some(({ match }) => matches(match, '\0'))) return undefined;
  const names = gates.flatMap(({ match }) => inVsCode(match)).map((name) => name.replace(/[^\w-]+/g, '*'));
  // No tool has this name, and a list of patterns cannot be empty.
  const tools = names.length > 0 ? [...new Set(names)].sort() : ['no_tool'];
  return { variable: PROJECT_VARIABLE, field: 'timestamp', tools };
}

/** Regexes for the tools that a matcher covers, and that the CLI or VS Code does not name as Claude Code does. */
export function guestPatterns(match: string | undefined): string[] {
  // Claude Code's own names have a second underscore after `mcp`, and must not match.
  const names = [...serverPatterns(match), ...inVsCode(match).map((name) => name.replace('*', '[^_].*'))];
  return names.length > 0 ? [`^(${names.join('|')})$`] : [];
}
