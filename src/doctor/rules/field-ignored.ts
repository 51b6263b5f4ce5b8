import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { nearest } from '../../support/suggest.js';
import { firstBlock } from '../analysis/blocking.js';
import { aboutField, hookFindings } from '../analysis/client-checks.js';
import { codeOfHook, looksUp } from '../analysis/hook-code.js';
import type { DoctorContext } from '../context.js';
import type { FoundHook } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** JSON has no comments, so people label their entries with keys like these. */
const LABEL = /^([_$#/].*|x-.*|id|name|description|comments?|notes?|label|title|source|owner|version|tags)$/i;
/** These ask for what the client does anyway, or only for a look. */
const IDLE_IF_TRUE = /^(enabled|active|blocking|continue_?on_?(error|failure))$/i;
const IDLE_IF_FALSE = /^(disabled|async|(run_?in_?)?background|once|sequential)$/i;
const FOR_DISPLAY =
  /^(status_?message|display_?name|icon|colou?r|category|priority|silent|quiet|(show|suppress)_?output)$/i;
const FILTER = /^(matchers?|match|tools?(_?names?)?|pattern|filter)$/i;
const INSTEAD: [RegExp, string][] = [
  [FILTER, 'Write "matcher" on the group, beside its "hooks" list.'],
  [/^(enabled|disabled)$/, 'To turn a hook off, remove it.'],
  [/^(env|cwd|args)$/, 'Set it in the command itself.'],
  [
    /^(order|priority|sequential|after|before)$/,
    'Hooks start together. In a baseline, "after" and "before" give them an order.',
  ],
];

function advice(key: string, known: readonly string[], timeoutUnitMs: number): string {
  if (/^timeout/i.test(key)) return `Write "timeout", in ${timeoutUnitMs === 1 ? 'milliseconds' : 'seconds'}.`;
  if (/background/i.test(key) && known.includes('async')) return 'Write "async": true.';
  if (FILTER.test(key) && known.includes('matcher')) return 'Write "matcher", or test the tool\'s name in the script.';
  const near = nearest(key, known);
  return INSTEAD.find(([name]) => name.test(key))?.[1] ?? (near ? `Did you mean "${near}"?` : 'Remove it.');
}

const costsNothing = (key: string, value: unknown) =>
  FOR_DISPLAY.test(key) || (value === true && IDLE_IF_TRUE.test(key)) || (value === false && IDLE_IF_FALSE.test(key));

/** A field that forbids a hook to block changes nothing for a script that never does. */
function forbidsNothing(key: string, hook: FoundHook, context: DoctorContext): boolean {
  if (!/^(blocking|block)$/i.test(key) || hook.fields[key] !== false) return false;
  const code = codeOfHook(hook, context);
  return code !== undefined && !firstBlock(code);
}

/** A filter changes nothing for a script that tests the tool's name, or the command for the same words. */
function repeatsScript(key: string, hook: FoundHook, context: DoctorContext): boolean {
  if (FILTER.test(key)) {
    const code = codeOfHook(hook, context);
    return code !== undefined && ['tool_name', 'toolName'].some((name) => looksUp(code, name));
  }
  const condition = key === 'if' ? String(hook.groupFields?.if ?? hook.fields.if) : '';
  const words = /^Bash\((.+)\)$/.exec(condition)?.[1]?.match(/[\w-]+/g);
  const code = words && codeOfHook(hook, context);
  if (!words || !code) return false;
  const test = new RegExp(
    `(grep|=|case|match|test|search|includes|with|\\bif\\b|^\\s*\\*).*${words.join('.{1,14}')}`,
    'im',
  );
  return (
    code.own.some(({ reads }) => reads.some(({ path }) => path.includes('command'))) &&
    code.own.some(({ bare }) => test.test(bare))
  );
}

function unknownFields(hook: FoundHook, context: DoctorContext): RuleFinding[] {
  const { knownFields, timeoutUnitMs } = DIAGNOSTICS[hook.client];
  if (!knownFields) return [];
  const { handler, group = [] } = knownFields;
  const { title } = CLIENTS[hook.client];
  const unread = (fields: object = {}, read: readonly string[]) =>
    Object.keys(fields).filter((key) => !read.includes(key) && !LABEL.test(key));
  return [...unread(hook.fields, handler), ...unread(hook.groupFields, group)].map((key) => {
    const [problem, fix] = handler.includes(key)
      ? [`has "${key}" on its group, where ${title} ignores it`, 'Move it into the hook, beside "type".']
      : [`has "${key}", which ${title} does not read there, so it has no effect`, advice(key, handler, timeoutUnitMs)];
    const isIdle =
      costsNothing(key, hook.fields[key] ?? hook.groupFields?.[key]) ||
      forbidsNothing(key, hook, context) ||
      repeatsScript(key, hook, context);
    const severity = isIdle ? 'info' : 'warning';
    return aboutField(hook, { severity, key, problem, fix });
  });
}

export const fieldIgnored = defineRule({
  id: 'field-ignored',
  // A field is unknown, such as `timeout_ms`, or is on the group instead of the hook. One that would change nothing,
  // such as `"enabled": true`, is a note.
  description: 'A field is unknown or in the wrong place',
  check: (context) =>
    context.hooks.flatMap((hook) => [...unknownFields(hook, context), ...hookFindings('field-ignored', hook, context)]),
});
