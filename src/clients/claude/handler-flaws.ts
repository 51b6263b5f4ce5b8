import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { TOOL_NAMES } from '../canonical/vocabulary.js';
import type { Explanation, Handler, IgnoredField } from '../types/diagnostics.js';
import { HANDLER_FIELDS, HANDLER_TYPES } from './faults.js';

const KNOWN = ['type', 'timeout', ...Object.values(HANDLER_TYPES).flat(), ...Object.keys(HANDLER_FIELDS)];
/** JSON has no comments, so people label their entries with keys like these. */
const LABEL = /^([_$#/].*|x-.*|id|name|description|comments?|notes?|label|title|source|owner|version|tags)$/i;
const INSTEAD: [RegExp, string][] = [
  [/^timeout/i, 'Write "timeout", in seconds.'],
  [/background/i, 'Write "async": true.'],
  [/^(matchers?|match|tools?|pattern)$/, 'Write "matcher" on the group, beside its "hooks" list.'],
  [/^(enabled|disabled)$/, 'To turn a hook off, remove it.'],
  [/^(env|cwd)$/, 'Set it in the command itself.'],
  [/^(order|priority|sequential|after|before)$/, 'Hooks start together. `hookctl init` makes them run in order.'],
];
const SESSION_END_SECONDS = 60;
const PLUGIN_SESSION_END_SECONDS = 1.5;

function unknownField(key: string): IgnoredField {
  const near = nearest(key, KNOWN);
  const instead = INSTEAD.find(([name]) => name.test(key))?.[1];
  return {
    key,
    problem: `has "${key}", which Claude Code does not read there, so it has no effect.`,
    fix: instead ?? (near ? `Did you mean "${near}"?` : 'Remove it.'),
  };
}

function groupField(key: string): IgnoredField {
  if (!KNOWN.includes(key)) return unknownField(key);
  return {
    key,
    problem: `has "${key}" on its group, where Claude Code ignores it.`,
    fix: 'Move it into the hook, beside "type".',
  };
}

const ONCE: IgnoredField = {
  key: 'once',
  problem: 'has "once", which is ignored in settings, so it runs every time.',
  fix: 'Keep a marker file instead.',
};

export function ignoredFields({ fields, groupFields = {}, component }: Handler): IgnoredField[] {
  const unknown = Object.keys(fields).filter((key) => !KNOWN.includes(key) && !LABEL.test(key));
  const onGroup = Object.keys(groupFields).filter((key) => !LABEL.test(key));
  return [
    ...unknown.map(unknownField),
    ...onGroup.map(groupField),
    ...(fields.once === true && !component ? [ONCE] : []),
  ];
}

export function deadCondition(rule: string, { event, matcher }: Handler): Explanation | undefined {
  const dead = (cause: string, fix: string) => ({ why: `${cause}, so the hook never runs`, fix });
  if (!isToolEvent(event))
    return { why: `only tool events test it, so on ${event} the hook never runs`, fix: 'Remove "if".' };
  const tool = /^([\w*-]+)(\(.*\))?$/s.exec(rule.trim())?.[1];
  if (!tool) return dead('it is not a permission rule', 'Write one rule, such as Bash(git push *).');
  if (/\)\s*(\|\|?|&&|,)\s*[A-Z]\w+\(/.test(rule))
    return dead('"if" takes a single rule', 'Register the hook once for each rule.');
  if (tool.startsWith('mcp__') || tool.includes('*')) return undefined;
  const near = TOOL_NAMES.includes(tool) ? undefined : nearest(tool, TOOL_NAMES);
  if (near) return dead(`no tool is called "${tool}"`, `Did you mean "${near}"?`);
  if (/^[a-z]/.test(tool)) return dead(`no tool is called "${tool}"`, `For a command, write Bash(${tool} *).`);
  if (matches(matcher, tool === 'Task' ? 'Agent' : tool)) return undefined;
  return dead(`its matcher "${matcher}" does not take ${tool}`, 'Name the same tool in both.');
}

export function timeLimitSeconds({ event, inPlugin }: Handler): number | undefined {
  if (event !== 'SessionEnd') return undefined;
  return inPlugin ? PLUGIN_SESSION_END_SECONDS : SESSION_END_SECONDS;
}
