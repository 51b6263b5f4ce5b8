import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { TOOL_NAMES } from '../canonical/vocabulary.js';
import type { Handler, HookCheck } from '../types/diagnostics.js';
import type { Explanation } from '../types/protocol.js';

export const ignoredOnce: HookCheck = ({ fields, component }) => {
  if (fields.once !== true || component) return undefined;
  const problem = 'has "once", which is ignored in settings, so it runs every time';
  return { severity: 'warning', key: 'once', problem, fix: 'Keep a marker file instead.' };
};

function whyNeverTrue(rule: string, { event, matcher }: Handler): Explanation | undefined {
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

export const deadCondition: HookCheck = (handler) => {
  const rule = handler.fields.if;
  const dead = rule && typeof rule === 'string' ? whyNeverTrue(rule, handler) : undefined;
  return dead && { severity: 'error', key: 'if', problem: `has "if": "${rule}", but ${dead.why}`, fix: dead.fix };
};
