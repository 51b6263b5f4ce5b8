// Compares each field that a hook reads with the fields that its client sends.

import { namesIn } from '../../clients/common/input-fields.js';
import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { AbsentField } from '../../clients/types/protocol.js';
import { type EventName, isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { escapeRegex } from '../../support/text.js';
import type { CodeFlaw } from '../code-findings.js';
import { type DoctorContext, memoised } from '../context.js';
import { eventNameFor, type FoundHook, protocolOf } from '../hooks.js';
import { firstBlock, guardsCall } from './blocking.js';
import {
  type HookCode,
  hookCodes,
  isFirstOfPeers,
  isOnKnownEvent,
  looksUp,
  servesOtherClients,
  servesOtherEvents,
} from './hook-code.js';
import { groupedBy } from './overlap.js';
import { type Code, contains, type FieldRead } from './scripts/code.js';

/** Each group has the names that clients and tutorials give to one field. They serve only to say what to read instead. */
const SYNONYMS = [
  'tool_input toolArgs toolInput tool_args tool_parameters tool_params input params parameters args arguments',
  'tool_name toolName tool',
  'tool_response tool_result toolResult toolResponse tool_output toolOutput result output response',
  'prompt user_prompt userPrompt user_message userMessage user_input message content',
  'hook_event_name hookEventName hookEvent hook_event hook_type hook_name event_name event_type event',
  'agent_type agent_name subagent_type subagent_name agentName agent subagent',
  'agent_id subagent_id',
  'file_path filePath file path',
  'transcript_path transcriptPath transcript messages conversation history',
  'last_assistant_message prompt_response assistant_message last_message response output result message',
  'cwd working_directory project_dir',
  'error error_message tool_error',
  'notification_type type',
  'trigger compaction_type reason',
  'source session_type',
  'llm_request request',
  'llm_response response',
].map((names) => names.split(' '));
const TOOL_ARGUMENT = /^(command|file_path|filePath|path|content|new_string)$/;
const TOP_LEVEL = /^(?:export )?(?:async )?(?:(?:def|function) (\w+)|(\w+)\(\) *\{)|^[}\w]/gm;
const OF_A_CALL = /^tool_(name|input|response)$/;

export const writtenEvent = ({ origin }: FoundHook) => ('entry' in origin ? origin.entry.event : undefined);
const sentTo = (hook: FoundHook) => protocolOf(hook).inputFields(hook.event, writtenEvent(hook));

/** `guardFix` replaces a fix that would take a hook which blocks to an event on which it cannot. */
type Absence = AbsentField & { guardFix?: string };

function absentTop(field: string, hook: FoundHook): Absence {
  const sent = sentTo(hook);
  const event = writtenEvent(hook) ?? eventNameFor(hook, hook.event);
  const why = `${CLIENTS[hook.client].title} does not send on ${event}`;
  if (field === 'error' && hook.event === 'PostToolUse' && !hook.usesDialect)
    return { why, fix: 'A call that fails fires PostToolUseFailure instead. Register the hook there.' };
  const call = sent.find((name) => SYNONYMS[0]?.includes(name));
  if (call && TOOL_ARGUMENT.test(field)) return { why, fix: `Read it inside "${call}".`, instead: call };
  // An event for one kind of tool has the tool's arguments at the top.
  const argument = field === 'tool_input' && !call && sent.find((name) => TOOL_ARGUMENT.test(name));
  if (argument) return { why, fix: `Read "${argument}" at the top of the input.` };
  const synonyms = SYNONYMS.filter((names) => names.includes(field)).flat();
  const instead =
    OF_A_CALL.test(field) && !call ? undefined : (synonyms.find((name) => sent.includes(name)) ?? nearest(field, sent));
  if (instead) return { why, fix: `Read "${instead}".`, instead };
  const fix = `There, the input has: ${sent.join(', ')}.`;
  if (!OF_A_CALL.test(field)) return { why, fix };
  const moveTo = (name: 'PreToolUse' | 'PostToolUse') => `Register it on ${eventNameFor(hook, name)}.`;
  const guardFix = field === 'tool_response' || guardsCall(hook) ? fix : moveTo('PreToolUse');
  return { why, fix: moveTo('PostToolUse'), guardFix };
}

/** Why a hook's input never has a field. Undefined when it may. */
function absence([top = '', inner]: readonly string[], hook: FoundHook, isSearch = false): Absence | undefined {
  const { absentField, hasToolField } = protocolOf(hook);
  const sent = sentTo(hook);
  if (sent.includes(top)) {
    if (!inner || (top === 'tool_input' && hasToolField?.(inner))) return undefined;
    const isMisspelt = top === 'tool_input' && /^file[pP]ath$/.test(inner);
    const misspelt = { why: 'is not in its input', fix: 'Read "file_path".', instead: 'file_path' };
    return absentField([top, inner], hook) ?? (isMisspelt ? misspelt : undefined);
  }
  if (!isOnKnownEvent(hook)) return undefined;
  if (!isSearch) return absentTop(top, hook);
  if (sent.includes('tool_input') && hasToolField?.(top)) return undefined;
  const holders = sent.filter((name) => /^tool_?(input|args|response|result|calls)$/i.test(name));
  const inside = holders.map((holder) => absentField([holder, top], hook));
  return inside.every(Boolean) ? (inside[0] ?? absentTop(top, hook)) : undefined;
}

/** The hooks that reach each read. A module's read may be for only one of the scripts that import it. */
const readers = memoised((context: DoctorContext) => {
  const all = hookCodes(context).flatMap(({ own, peers }) =>
    own.flatMap(({ file, reads }) => (file ? reads.map(({ start }) => ({ key: `${start} ${file}`, peers })) : [])),
  );
  return new Map(groupedBy(all, ({ key }) => key).map((group) => [group[0]?.key, group.flatMap(({ peers }) => peers)]));
});

/** The code leaves early when the field says that the call has failed, and goes on without the field. */
function onlySkipsFailures({ start }: FieldRead, { bare }: Code): boolean {
  const line = bare.slice(bare.lastIndexOf('\n', start) + 1, start + 300);
  const [, name] = /(\w+) *=(?!=)/.exec(line) ?? [];
  const isLenient = new RegExp(
    `${name} *(!==? *(undefined|null)|is not None)|-n "\\$\\{?${name}\\b|(//|\\?\\?|\\|\\||,) *"?0\\b`,
  );
  const leaves = new RegExp(`${name}\\}?"? *(!==?|-ne) *"?0\\W*(then\\s+)?(return\\b|(\\w+\\.)?exit[ (]0)`);
  return isLenient.test(line) && leaves.test(bare.slice(start));
}

/** The field's only use is to leave early if it is there. */
function leavesIfPresent({ start }: FieldRead, { bare }: Code): boolean {
  const isNegated = /(!|\bnot +)\(?$/.test(bare.slice(Math.max(0, start - 6), start));
  return (
    !isNegated &&
    /^[\w.?]+(\(["']\w+["']\))?( !==? (undefined|null)| is not None)?[):]\s*\{?\s*(return\b|\w+\.exit\(0)/.test(
      bare.slice(start, start + 200),
    )
  );
}

/** A module that several hooks share may copy every field into an object, of which this hook's script uses only some. */
function isOnlyCopied({ start }: FieldRead, code: Code, { scripts }: HookCode): boolean {
  const [, key] = /(\w+)["']? *[:=] *$/.exec(code.bare.slice(Math.max(0, start - 60), start)) ?? [];
  const isModule = code.program && code.file && !scripts.some(({ file }) => file === code.file);
  const isField = /[,})]\s*$/.test(code.bare.slice(start).split('\n', 1)[0] ?? '');
  if (!key || !isModule || !isField) return false;
  const flow = code.program?.flow;
  const [copy] =
    [...(flow?.homes ?? [])].findLast(
      ([value, { module }]) => module === code.program?.module && value.kind === 'object' && contains(value, start),
    ) ?? [];
  const keysRead = copy && flow?.contentsOf(copy).keysRead;
  const isPassedOver = keysRead?.size && !keysRead.has(key) && !keysRead.has(undefined);
  return Boolean(isPassedOver) || !scripts.some(({ bare }) => bare.includes(key));
}

/** A log's record may have a column for a field that only other events have. It stays empty, as it should. */
function fillsAColumn({ path, start }: FieldRead, { bare }: Code): boolean {
  const column = new RegExp(`\\w["']?: *\\w*\\.(get\\(["'])?${escapeRegex(path.join('.'))}["')]* *[,}]`);
  return column.test(bare.slice(Math.max(0, start - 40), start + 300));
}

/** The field is an extra: one item of a list whose empty items are dropped, or a label with a default of its own. */
function isExtra({ start }: FieldRead, { bare }: Code, { instead }: Absence): boolean {
  const [rest = ''] = bare.slice(start).split('\n', 1);
  const isProperty = /\w["']?: *$/.test(bare.slice(Math.max(0, start - 10), start));
  const hasLabel = /^[\w.?]+ (\|\||\?\?) ["'](?!unknown|n\/a|none)\w/i.test(rest);
  return (isProperty && hasLabel && !instead) || /^[^[\]]*\w\([^[\]]*\]\.filter\(Boolean\)/.test(rest);
}

export const isUnusedVariable = (name: string, bare: string) =>
  bare.match(new RegExp(`(?<![\\w.-])${name}\\b`, 'g'))?.length === 1 &&
  !new RegExp(`export +${name}\\b|set -a`).test(bare);

/** The field goes into a variable of a script's that nothing reads. A sourced file sets variables for others. */
function isNeverUsed({ start }: FieldRead, { bare, file }: Code, { scripts, all }: HookCode): boolean {
  const line = bare.slice(bare.lastIndexOf('\n', start) + 1, start);
  const name = /^\s*(?:(?:local|const|let|var) )?(\w+) ?=[^=;]*$/.exec(line)?.[1];
  const isArgument = /,\s*$/.test(bare.slice(start).split('\n', 1)[0] ?? '');
  if (!name || isArgument || !scripts.some((script) => script.file === file)) return false;
  return isUnusedVariable(name, all.map((code) => code.bare).join('\n'));
}

const plain = (name: string) => name.replace(/[_-]/g, '').toLowerCase();

/**
 * The hook whose input a read is of. A function that is named for an event serves only a hook on that event, and a read
 * inside a field serves a hook that gets the field.
 */
function hookServed(
  { start, path: [top = ''] }: FieldRead,
  { bare }: Code,
  { hook, peers }: HookCode,
): FoundHook | undefined {
  const head = [...bare.slice(0, start).matchAll(TOP_LEVEL)].at(-1);
  const name = plain(head?.[1] ?? head?.[2] ?? '').replace(/^(handle|on)/, '');
  const events = Object.keys(CLIENTS[hook.client].events) as EventName[];
  const served = events.find((event) => [event, eventNameFor(hook, event)].map(plain).includes(name));
  const own = peers.filter(({ client }) => client === hook.client);
  if (served) return own.find(({ event }) => event === served);
  return own.find((each) => sentTo(each).includes(top)) ?? hook;
}

/** Whether the code serves another client, which may send this field. */
function mayBeForOtherClient([top = '', inner]: readonly string[], hookCode: HookCode): boolean {
  if (!servesOtherClients(hookCode)) return false;
  const { hook, all } = hookCode;
  if ((inner && sentTo(hook).includes(top)) || all.some(({ bare }) => /opencode|windsurf/i.test(bare))) return true;
  return Object.values(CLIENTS).some(
    ({ id, events }) =>
      id !== hook.client &&
      (Object.keys(events) as EventName[]).some((event) => DIAGNOSTICS[id].protocol.inputFields(event).includes(top)),
  );
}

function flawOf(read: FieldRead, code: Code, hookCode: HookCode, hooks: readonly FoundHook[]): CodeFlaw | undefined {
  const { path, start, alternatives, hasFallback, isSearch } = read;
  const hook = absence(path, hookCode.hook, isSearch) && hookServed(read, code, hookCode);
  const absent = hook && absence(path, hook, isSearch);
  if (!hook || !absent || hasFallback || isOnlyCopied(read, code, hookCode)) return undefined;
  const isSentTo = (other: FoundHook) => !absence(path, other, isSearch);
  // A part of the code may be for another of its events, or for another client.
  const getsOne = (other: FoundHook) => [path, ...alternatives].some((each) => !absence(each, other, isSearch));
  if ([hook, ...hooks].some((other) => other.client === hook.client && getsOne(other))) return undefined;
  const mayBeForOthers = hooks.some(isSentTo) || mayBeForOtherClient(path, hookCode) || servesOtherEvents(hookCode);
  if (absent.instead ? looksUp(hookCode, absent.instead) : mayBeForOthers) return undefined;
  const getsOthers = code.reads.some((each) => each.path[1] && each.path[0] === path[0] && !absence(each.path, hook));
  const isForOtherTool = path[0] === 'tool_input' && !absent.instead && getsOthers;
  const shown = path.slice(0, sentTo(hook).includes(path[0] ?? '') ? 2 : 1).join('.');
  return {
    start,
    problem: `${isSearch ? 'searches its input for' : 'reads'} "${shown}", which ${absent.why}, so it gets nothing`,
    fix: ((guardsCall(hook) || firstBlock(hookCode)) && absent.guardFix) || absent.fix,
    isHarmless:
      isForOtherTool ||
      isNeverUsed(read, code, hookCode) ||
      (!absent.instead && fillsAColumn(read, code)) ||
      isExtra(read, code, absent) ||
      onlySkipsFailures(read, code) ||
      leavesIfPresent(read, code),
  };
}

/** One finding for a piece of code, which names the other absent fields too. */
export function absentReads(code: Code, hookCode: HookCode, context: DoctorContext): CodeFlaw[] {
  if (!isFirstOfPeers(hookCode)) return [];
  const flaws = code.reads.flatMap((read) => {
    const hooks = readers(context).get(`${read.start} ${code.file}`) ?? hookCode.peers;
    return flawOf(read, code, hookCode, hooks) ?? [];
  });
  const first = flaws.find(({ isHarmless }) => !isHarmless) ?? flaws[0];
  const [, ...others] = new Set([first, ...flaws].map((flaw) => /"[^"]+"/.exec(flaw?.problem ?? '')?.[0]));
  const rest = others.length > 0 ? `. Nor does it get ${others.slice(0, 5).join(', ')}` : '';
  return first ? [{ ...first, problem: first.problem + rest }] : [];
}

/** The fields under which the file tools have the same thing. */
const TWINS = [
  { read: 'file_path', tool: 'NotebookEdit', twin: 'notebook_path' },
  { read: 'new_string', tool: 'Write', twin: 'content' },
  { read: 'content', tool: 'Edit', twin: 'new_string' },
];

/** A matcher names several tools, and the code reads a field that one of them has under another name. */
export function missedTool({ reads, bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, all } = hookCode;
  const tools = hook.usesDialect || !isToolEvent(hook.event) ? undefined : namesIn(hook.matcher);
  for (const { read, tool, twin } of TWINS) {
    const found = reads.find(
      ({ path, alternatives }) => path.join('.') === `tool_input.${read}` && alternatives.length === 0,
    );
    if (!found || !tools?.includes(tool) || absence(found.path, hook)) continue;
    if (all.some((code) => new RegExp(`[."']${twin}\\b`).test(code.bare))) continue;
    // Few hooks have anything to do for a notebook, and code that tells Write from Edit may mean the field for only one.
    const isMeant =
      read === 'file_path'
        ? bare.includes(tool) && guardsCall(hook)
        : !/["'\s(|](Write|Edit)["'|)]/.test(bare) || /Write.{1,40}Edit|Edit.{1,40}Write/.test(bare);
    // After the call, a hook that refuses nothing may take the text from the file instead.
    if (!isMeant || !(guardsCall(hook) || firstBlock(hookCode))) continue;
    return {
      start: found.start,
      problem: `reads "${read}" and never "${twin}", which is what ${tool} sends, so it misses every call of that tool`,
      fix: `Read "${twin}" too.`,
    };
  }
  return undefined;
}

const READS_PATCH = /\btool_?[iI]nput\??(?:\.get\(["']|\[["']|\.)(patch|input)\b/;

/** Code for several tools may read the right field for the shell, and another in the function that takes a patch apart. */
export function patchElsewhere({ bare, program }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const found = program && isToolEvent(hook.event) && READS_PATCH.exec(bare);
  const absent = found ? absence(['tool_input', found[1] ?? ''], hook) : undefined;
  if (!found || !absent?.instead || !looksUp(hookCode, absent.instead)) return undefined;
  const heads = [...bare.matchAll(TOP_LEVEL)].map(({ index }) => index);
  const part = bare.slice(
    heads.findLast((at) => at <= found.index),
    heads.find((at) => at > found.index),
  );
  if (part.includes(absent.instead) || /\.(values|items|entries)\(|dumps|stringify/.test(part)) return undefined;
  return {
    start: found.index,
    problem: `reads "tool_input.${found[1]}", which ${absent.why}, so it never sees an edit`,
    fix: absent.fix,
  };
}

const PATH_IN_EDIT = /\bedits["'\])]*\??\.?\[0?\]\??(?:\.get\(["']|\[["']|\.)file_path\b/;

/** The edits of one call are all to one file, which the call names once. */
export function pathInEdit({ bare }: Code, { hook }: HookCode): CodeFlaw | undefined {
  const found = !hook.usesDialect && matches(hook.matcher, 'MultiEdit') && PATH_IN_EDIT.exec(bare);
  if (!found) return undefined;
  return {
    start: found.index,
    problem: 'looks for "file_path" in an item of "edits", which has none, so it gets no path for MultiEdit',
    fix: 'Read "tool_input.file_path".',
    // Claude Code no longer has that tool.
    isHarmless: true,
  };
}

/** On SubagentStop, the usual field names the transcript of the session that started the subagent. */
export function parentTranscript({ reads, bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const own = 'agent_transcript_path';
  const read = reads.find(({ path }) => path.join() === 'transcript_path');
  if (!read || !hookCode.peers.every((hook) => sentTo(hook).includes(own)) || looksUp(hookCode, own)) return undefined;
  return {
    start: read.start,
    problem: `reads "transcript_path", which is the main session's transcript and lacks the subagent's work`,
    fix: `Read "${own}".`,
    isHarmless: /\bsubagents\b["'/]/.test(bare),
  };
}

const PARSES_ARGUMENTS =
  /\.(tool_input|toolArgs) *\| *fromjson|\b(?:JSON\.parse|json\.loads)\(\w+(?:\??\.(?:get\(["'])?|\[["'])(tool_input|toolArgs)\b/;

/** Earlier releases of some clients sent a tool's arguments as a text of JSON. */
export function parsedArguments({ bare }: Code, { hook }: HookCode): CodeFlaw | undefined {
  const found = PARSES_ARGUMENTS.exec(bare);
  const field = found?.[1] ?? found?.[2] ?? '';
  const takesBoth = /\b(typeof|isinstance)\b|\btype\b *\)? *[=!]=|fromjson\?\)? *\/\/ *\.|\btry +fromjson/;
  if (!found || !isToolEvent(hook.event) || !sentTo(hook).includes(field) || takesBoth.test(bare)) return undefined;
  return {
    start: found.index,
    problem: `parses "${field}" as a text of JSON, but ${CLIENTS[hook.client].title} sends an object, so the parse fails`,
    fix: 'Read its fields directly.',
  };
}
