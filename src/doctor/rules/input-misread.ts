import type { Call } from '../../shell/trace.js';
import {
  absentReads,
  isUnusedVariable,
  missedTool,
  parentTranscript,
  parsedArguments,
  patchElsewhere,
  pathInEdit,
} from '../analysis/absent-fields.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { relativeComparison } from '../analysis/powershell-paths.js';
import { inputAsArgument, readsArgument } from '../analysis/script-arguments.js';
import { type Code, languageOfProgram, TERMINAL } from '../analysis/scripts/code.js';
import { bodyOf } from '../analysis/scripts/shell-functions.js';
import { copiesStdin } from '../analysis/scripts/shell-input.js';
import { absentToolName, unmatchedShell, unmatchedWrite } from '../analysis/tool-names.js';
import { misreadTranscript } from '../analysis/transcript-shape.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';
import { missedCalls } from '../simulation/misread.js';

/** An interpreter that gets its program from a here-document has used up its stdin on that. */
function programOnStdin({ trace, text }: Code): CodeFlaw | undefined {
  const call = trace?.calls.find(({ values: [program = '', ...args], feed }) => {
    const first = args.find((arg) => !/^(--input-type=\w+|-[uBI])$/.test(arg)) ?? '-';
    if (feed?.kind !== 'document' || first !== '-' || !/^(python|javascript)$/.test(languageOfProgram(program) ?? ''))
      return false;
    return /\bjson\.load\(sys\.stdin|sys\.stdin\.read\(|sys\.stdin\.(readlines?\(|buffer)|in sys\.stdin\b|process\.stdin\b(?!\.isTTY)|readFileSync\((0|.\/dev\/stdin)/.test(
      text.slice(feed.start, feed.end),
    );
  });
  if (!call) return undefined;
  return {
    start: call.start,
    problem: `gives ${call.values[0]} its program in a here-document, which takes the place of stdin, so the program reads no input`,
    fix: 'Put the program in a file or an argument, or pass the input in a variable.',
  };
}

function drainsStdin({ values: [name, ...args], words, fed }: Call): boolean {
  // "$@" may be any number of arguments, a file among them.
  if (fed || words.some(({ text }) => /\$\{?[@*]/.test(text))) return false;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'cat') return operands.length === 0;
  return name === 'jq' && operands.length === 1 && !args.some((arg) => /^-\w*n|^--(null|version)/.test(arg));
}

function readTwice({ trace, bare }: Code, { all }: HookCode): CodeFlaw | undefined {
  const drains = (call: Call) =>
    drainsStdin(call) || (!call.fed && bodyOf(call.values[0], all)?.certain.some(drainsStdin));
  const [first, ...later] = trace?.calls.filter((call) => !call.inFunction && drains(call)) ?? [];
  const used = later.find(({ capturedBy }) => !capturedBy || !isUnusedVariable(capturedBy, bare));
  const second = used ?? later[0];
  if (!first || !second || first.conditions) return undefined;
  return {
    start: second.start,
    problem: 'reads stdin a second time, when it is empty',
    fix: 'Read it once, as in input=$(cat), and pipe "$input" to each command.',
    isHarmless: !used,
  };
}

/** A variable that holds all of stdin, and is then used as only a file's path can be. */
function inputAsPath({ trace, bare }: Code): CodeFlaw | undefined {
  const reader = trace?.calls.find(
    (call) => !call.fed && !call.inFunction && (call.values[0] === 'read' || (call.capturedBy && copiesStdin(call))),
  );
  const name = reader?.capturedBy ?? reader?.values.at(-1);
  if (!reader || !name || !/^\w+$/.test(name)) return undefined;
  const rest = bare.slice(reader.end);
  const value = `"?\\$\\{?${name}\\b\\}?"?`;
  const asPath = new RegExp(
    `(\\b(basename|dirname|realpath)|\\[ +(! +)?-[fe]) +${value}|${value} +(==? +|in\\s+)\\*\\.\\w+[ |)]`,
  );
  // The script may take a path where it is run by hand, and parse the JSON otherwise.
  if (!asPath.test(rest) || new RegExp(`\\b${name}=|\\bjq\\b|\\bjson\\.load|JSON\\.parse`).test(rest)) return undefined;
  return {
    start: reader.start,
    problem: `uses $${name} as a file's path, but it holds the whole JSON input`,
    fix: 'Take the path out of the JSON, with jq.',
  };
}

function readsTerminal({ uses, bare }: Code): CodeFlaw | undefined {
  const onlyTests = (offset: number) => /^(\[|test) /.test(bare.slice(offset, offset + 5));
  const start = uses.find((use) => use.path === TERMINAL && use.action === 'reads' && !onlyTests(use.start))?.start;
  if (start === undefined) return undefined;
  return {
    start,
    problem: 'reads from the terminal, which a hook does not have',
    fix: 'To ask the user, reply with "permissionDecision": "ask".',
  };
}

export const inputMisread = defineRule({
  id: 'input-misread',
  // A hook reads a field that its client does not send on that event or for that tool, or tests for a tool under a name
  // that the client does not use. It may also read stdin twice or as a path, expect an argument or a
  // terminal, or read the transcript in a shape that it does not have. A read whose
  // absence changes nothing is a note.
  description: 'A hook looks for its input where it is not',
  check: (context) =>
    hookCodes(context)
      .flatMap((hookCode) => {
        const { hook, own, scripts } = hookCode;
        const flawsOf = (code: Code) => [
          ...absentReads(code, hookCode, context),
          missedTool(code, hookCode),
          parentTranscript(code, hookCode),
          parsedArguments(code, hookCode),
          pathInEdit(code, hookCode),
          patchElsewhere(code, hookCode),
          absentToolName(code, hookCode) ?? unmatchedShell(code, hookCode),
          unmatchedWrite(code, hookCode),
          programOnStdin(code),
          readTwice(code, hookCode),
          inputAsPath(code),
          relativeComparison(code),
          inputAsArgument(code, hookCode),
          misreadTranscript(code, hookCode),
          readsTerminal(code),
        ];
        return [
          ...own.flatMap((code) => warningsIn(hook, code, flawsOf(code))),
          ...scripts.flatMap((script) => warningsIn(hook, script, [readsArgument(script, hookCode)])),
        ];
      })
      .concat(missedCalls(context)),
});
