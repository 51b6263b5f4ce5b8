// The names of tools with which a hook compares its input, and what its client really calls those tools.

import { anySample } from '../../clients/canonical/protocol.js';
import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { textField } from '../../model/verdict.js';
import type { CodeFlaw } from '../code-findings.js';
import { type FoundHook, otherHostOf } from '../hooks.js';
import { writtenEvent } from './absent-fields.js';
import type { HookCode } from './hook-code.js';
import type { Code } from './scripts/code.js';

/** The words that clients and tutorials have for each canonical tool, in lower case. */
const WORDS = {
  Bash: 'bash shell terminal execute execute_command run_command run_shell_command run_terminal_cmd runterminalcommand exec_command',
  Write: 'write write_file writefile write_to_file create createfile',
  Edit: 'edit edit_file editfile editfiles str_replace str_replace_editor strreplace apply_patch',
  Read: 'read readfile view',
  Agent: 'task',
};
/** The names that an editor sends to the hooks of the clients whose files it reads. */
const OF_AN_EDITOR = /\b(run_in_terminal|create_file|replace_string_in_file)\b/;

/** The canonical tool that a word stands for. */
export const toolMeantBy = (word: string) =>
  Object.entries(WORDS).find(([, words]) => words.split(' ').includes(word.toLowerCase()))?.[0];

const IGNORES_CASE = /[lL]ower(Case)?\b|casefold|nocasematch|,,\}|\btr\b/;

function nameInInput(tool: string, hook: FoundHook): string | undefined {
  if (!hook.usesDialect) return tool;
  const { sample, aliasPayload } = DIAGNOSTICS[hook.client];
  const payload = sample({ ...anySample(hook.event), subject: tool });
  const isAlias = Object.values(CLIENTS[hook.client].eventAliases ?? {}).includes(writtenEvent(hook) ?? '');
  const sent = isAlias && aliasPayload ? aliasPayload(payload) : payload;
  return textField(sent, 'tool_name') ?? textField(sent, 'toolName');
}

/** The words with which some code compares the tool's name, in a test or in the arms of a `case`. */
function comparedWords({ reads, bare }: Code): { word: string; start: number }[] {
  const variables = reads
    .filter(({ path }) => /^tool_?name$/i.test(path.join()))
    .map(
      ({ start }) =>
        /(\w+) *=(?!=)[^=]*$/.exec(bare.slice(bare.lastIndexOf('\n', start) + 1, start))?.[1] ?? 'tool_name',
    );
  if (variables.length === 0) return [];
  const name = `\\b(?:${variables.join('|')})\\b[}"'\\])]*`;
  const tests = new RegExp(
    `${name} +(?:(?:[!=]=?=?|-eq|-ne) +["']?\\w+|(?:not |-not|-)?in +@?[[({][^\\])}]*|in\\n[\\s\\S]*?\\besac)|\\[[^\\]\\n]*\\]\\.includes\\(${name}`,
    'g',
  );
  return [...bare.matchAll(tests)].flatMap(({ 0: test, index }) =>
    [...test.matchAll(test.endsWith('esac') ? /(?<=^[ \t\w"|]*)\b\w+(?="? *[|)])/gm : /(?<=["']|= )\w+/g)].map(
      (found) => ({
        word: found[0],
        start: index + found.index,
      }),
    ),
  );
}

/** The names under which a hook may expect the shell's tool, besides its client's. */
export function shellNamesOf({ hook, all }: HookCode): string[] {
  const words = all.flatMap(comparedWords).flatMap(({ word }) => (toolMeantBy(word) === 'Bash' ? word : []));
  return [...new Set([otherHostOf(hook)?.shellTool ?? [], words].flat())];
}

const LEAVES = /((?:return|(?:\w+\.)?exit)\b.*)/.source;
const TWO_ENDINGS = new RegExp(
  String.raw`^\w+["'\]) ]*(?::|;?\s*then|&&|\{)?\s*${LEAVES}\n\s*(?:fi\b|\}|else:)?\s*${LEAVES}`,
);

/** The code lets the call pass in the same way whether the test holds or not, at most with other words. */
function decidesNothing(start: number, { bare }: Code): boolean {
  const [, ...endings] = TWO_ENDINGS.exec(bare.slice(start)) ?? [];
  const [ifHeld, otherwise] = endings.map((ending) =>
    ending.replace(/(["'`]).*?\1/g, (text) => (text.includes(' ') ? '""' : text)).replace(/[;\s]+$/, ''),
  );
  return ifHeld === otherwise && /^return$|\b([Tt]rue|0|allow|approve)\b/.test(ifHeld ?? '');
}

/** A part of the code that is for shell commands, in a hook whose matchers let none through. */
export function unmatchedShell(code: Code, { peers }: HookCode): CodeFlaw | undefined {
  const isNeverGiven = (tool: string) =>
    peers.every(({ usesDialect, event, matcher }) => !usesDialect && isToolEvent(event) && !matches(matcher, tool));
  const test = comparedWords(code).find(({ word }) => word === 'Bash');
  const looksAtCommand = code.reads.some(({ path }) => path.join('.') === 'tool_input.command');
  if (!test || !looksAtCommand || !isNeverGiven('Bash')) return undefined;
  return {
    start: test.start,
    problem: 'examines the commands of "Bash", but no matcher of the hook takes that tool, so that part never runs',
    fix: 'Add Bash to the matcher.',
  };
}

/** A guard of what is written takes the text of both Edit and Write, and its matchers let only one of them through. */
export function unmatchedWrite({ reads }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { peers } = hookCode;
  const readOf = (field: string) => reads.find(({ path }) => path.join('.') === `tool_input.${field}`);
  const ofTool = { Edit: readOf('new_string'), Write: readOf('content') };
  if (!ofTool.Edit || !ofTool.Write || peers.some(({ usesDialect, event }) => usesDialect || !isToolEvent(event)))
    return undefined;
  const [tool, other] = (['Edit', 'Write'] as const).filter(
    (each) => !peers.some(({ matcher }) => matches(matcher, each)),
  );
  if (!tool || other) return undefined;
  return {
    start: ofTool[tool]?.start ?? 0,
    problem: `examines the text of "${tool}", but no matcher of the hook takes that tool, so what it writes is never checked`,
    fix: 'Write the matcher as "Edit|Write".',
  };
}

export function absentToolName(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, all } = hookCode;
  if (!isToolEvent(hook.event)) return undefined;
  // PowerShell compares in any case.
  const ignoresCase = code.language === 'other' || IGNORES_CASE.test(code.bare);
  for (const { word, start } of comparedWords(code)) {
    const tool = toolMeantBy(word);
    const own = tool && nameInInput(tool, hook);
    if (!own || own === word || decidesNothing(start, code)) continue;
    const isNamed = new RegExp(`["'|(]${own}["'|)]|[ |]${own}[|)]|= ${own}\\b`, ignoresCase ? 'i' : '');
    const isForeign = word.toLowerCase() !== tool.toLowerCase() && word !== 'Task';
    // A part that is for another client needs no twin for this one, unless the code knows none of this one's tools.
    const namesOwnTool = () =>
      comparedWords(code).some((each) => each.word === nameInInput(toolMeantBy(each.word) ?? '', hook));
    if (isForeign && (OF_AN_EDITOR.test(code.bare) || hookCode.isShared || namesOwnTool())) continue;
    if (!all.some(({ bare }) => isNamed.test(bare)))
      return {
        start,
        problem: `tests for the tool "${word}", which ${CLIENTS[hook.client].title} calls "${own}" in a hook's input, so that test never holds`,
        fix: `Test for "${own}".`,
      };
  }
  return undefined;
}
