import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { TOOL_NAMES } from '../canonical/vocabulary.js';
import type { Handler, HandlerFlaw } from '../types/diagnostics.js';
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
const SESSION_END_LIMIT = 60;

function ignoredFields({ fields, groupFields = {} }: Handler): HandlerFlaw[] {
  const flaw = (key: string, problem: string, fix: string): HandlerFlaw => ({
    id: 'field-ignored',
    severity: 'warning',
    key,
    problem,
    fix,
  });
  const unknown = (key: string) => {
    const near = nearest(key, KNOWN);
    const fix = INSTEAD.find(([name]) => name.test(key))?.[1] ?? (near ? `Did you mean "${near}"?` : 'Remove it.');
    return flaw(key, `has "${key}", which Claude Code does not read there, so it has no effect.`, fix);
  };
  const onGroup = (key: string) =>
    KNOWN.includes(key)
      ? flaw(key, `has "${key}" on its group, where Claude Code ignores it.`, 'Move it into the hook, beside "type".')
      : unknown(key);
  const meant = (keys: string[]) => keys.filter((key) => !LABEL.test(key));
  return [
    ...meant(Object.keys(fields).filter((key) => !KNOWN.includes(key))).map(unknown),
    ...meant(Object.keys(groupFields)).map(onGroup),
    ...(fields.once === true
      ? [
          flaw(
            'once',
            'has "once", which is ignored in settings, so it runs every time.',
            'Keep a marker file instead.',
          ),
        ]
      : []),
  ];
}

function conditionProblem({ event, matcher }: Handler, rule: string): [string, string] | undefined {
  if (!isToolEvent(event)) return [`only tool events test it, so on ${event} the hook never runs`, 'Remove "if".'];
  const tool = /^([\w*-]+)(\(.*\))?$/s.exec(rule.trim())?.[1];
  if (!tool)
    return ['it is not a permission rule, so the hook never runs', 'Write one rule, such as Bash(git push *).'];
  if (/\)\s*(\|\|?|&&|,)\s*[A-Z]\w+\(/.test(rule))
    return ['"if" takes a single rule, so the hook never runs', 'Register the hook once for each rule.'];
  if (tool.startsWith('mcp__') || tool.includes('*')) return undefined;
  const near = TOOL_NAMES.includes(tool) ? undefined : nearest(tool, TOOL_NAMES);
  if (near) return [`no tool is called "${tool}", so the hook never runs`, `Did you mean "${near}"?`];
  if (/^[a-z]/.test(tool))
    return [`no tool is called "${tool}", so the hook never runs`, `For a command, write Bash(${tool} *).`];
  if (matches(matcher, tool === 'Task' ? 'Agent' : tool)) return undefined;
  return [`its matcher "${matcher}" does not take ${tool}, so the hook never runs`, 'Name the same tool in both.'];
}

function deadCondition(handler: Handler): HandlerFlaw[] {
  const rule = handler.fields.if;
  const [why, fix = ''] = (typeof rule === 'string' && rule && conditionProblem(handler, rule)) || [];
  return why
    ? [{ id: 'condition-dead', severity: 'error', key: 'if', problem: `has "if": "${rule}", but ${why}.`, fix }]
    : [];
}

function idleTimeout({ event, fields: { timeout }, inPlugin }: Handler): HandlerFlaw[] {
  if (event !== 'SessionEnd' || typeof timeout !== 'number') return [];
  const limit = inPlugin ? 1.5 : SESSION_END_LIMIT;
  if (timeout <= limit) return [];
  return [
    {
      id: 'timeout-ineffective',
      severity: inPlugin ? 'info' : 'warning',
      key: 'timeout',
      problem: `has a timeout of ${timeout} s, but Claude Code ends it after ${limit} s.`,
      fix: 'Start long work in the background, or move it to Stop.',
    },
  ];
}

export function handlerFlaws(handler: Handler): HandlerFlaw[] {
  return [...ignoredFields(handler), ...deadCondition(handler), ...idleTimeout(handler)];
}
