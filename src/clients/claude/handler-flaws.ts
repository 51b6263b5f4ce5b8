import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { TOOL_NAMES } from '../canonical/vocabulary.js';
import { unknownFields } from '../common/ignored-fields.js';
import type { Handler, IgnoredField } from '../types/diagnostics.js';
import type { Explanation } from '../types/protocol.js';
import { KNOWN_FIELDS } from './faults.js';

const SESSION_END_SECONDS = 60;
const PLUGIN_SESSION_END_SECONDS = 1.5;

const ONCE: IgnoredField = {
  key: 'once',
  problem: 'has "once", which is ignored in settings, so it runs every time.',
  fix: 'Keep a marker file instead.',
};

export function ignoredFields(handler: Handler): IgnoredField[] {
  const unknown = unknownFields(handler, { title: 'Claude Code', handler: KNOWN_FIELDS, timeoutUnit: 'seconds' });
  return handler.fields.once === true && !handler.component ? [...unknown, ONCE] : unknown;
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
