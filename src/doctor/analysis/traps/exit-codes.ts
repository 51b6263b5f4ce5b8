// Exit codes that shell code does not see, and those that end it under `set -e` against its intent.

import { optionsIn } from '../../../shell/exit-status.js';
import type { Call } from '../../../shell/trace.js';
import type { CodeFlaw } from '../../code-findings.js';
import { RUNS_CHECK } from '../checks.js';
import type { HookCode } from '../hook-code.js';
import { type Code, callsOf, linesUpTo, shebangOf } from '../scripts/code.js';

const FILTER = /^(head|tail|tee|cat|sed|cut|sort|tr|wc)$/;
const DECLARES = /^(local|export|readonly|declare)\b/;
const READS_NEXT = /^[\s)"]*[;\n]\s*((local +)?\w+="?|(if +)?(\[\[? "?|\(\( *))$/;
const TEST_DIRECTLY = 'Test the command itself, as in: if ! output=$(COMMAND 2>&1); then';
const ADD_PIPEFAIL = 'Add "set -o pipefail".';

const endsPipe = ({ feed, values: [name = ''] }: Call) => feed?.kind === 'pipe' && FILTER.test(name);
const mayHavePipefail = ({ all }: HookCode) => all.some(({ bare }) => bare.includes('pipefail'));

/** The options that the shebang and the last `set` have left on. */
export function optionsAt(offset: number, code: Code) {
  const sets = callsOf(code).filter(({ values: [name], end }) => name === 'set' && end <= offset);
  const options = sets.map(({ values }) => optionsIn(values.slice(1)));
  const inShebang = shebangOf(code.text)?.some((word) => /^-[a-z]*e[a-z]*$/.test(word));
  return {
    errexit: options.findLast(({ errexit }) => errexit !== undefined)?.errexit ?? inShebang,
    pipefail: options.findLast(({ pipefail }) => pipefail !== undefined)?.pipefail,
  };
}

/** Why `$?` or `$PIPESTATUS` at this offset is 0 whenever the script gets there. */
function whyAlwaysZero(name: string, start: number, code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { bare } = code;
  const last = callsOf(code).findLast(({ end }) => end <= start);
  if (!last) return undefined;
  const [program = ''] = last.values;
  const after = (what: string, fix = TEST_DIRECTLY) => ({
    start,
    problem: `reads ${name} after ${what}, where it is always 0`,
    fix,
  });
  const between = bare.slice(last.end, start);
  const isAfterIf = program === 'exit' && /^\s*fi\s+(\w+="?|if \[\[? "?)$/.test(between);
  if (isAfterIf && !/\belse\b/.test(bare.slice(bare.lastIndexOf('if ', last.start), start))) return after('an "if"');
  if (!READS_NEXT.test(between) || last.tested) return undefined;

  const lead = bare.slice(bare.lastIndexOf('\n', last.start) + 1, last.start);
  const line = linesUpTo(bare, last.start, 1).trim();
  const isWhole = name === '$?' || last.capturedBy !== undefined || /\)"? *\|\| *$/.test(lead);
  if (/^(true|:|echo)$/.test(program) && /\|\| *$/.test(lead) && (isWhole || optionsAt(start, code).pipefail))
    return after(`"|| ${program}"`);
  if (!isWhole) return undefined;
  if (DECLARES.test(line) && /^\w+ +\w+="?\$\([^;]*\)"?$/.test(line)) return after(`"${line.split(' ')[0]}"`);
  if (program === 'echo' && !lead.trim() && last.output !== 'elsewhere' && !last.subshell) return after('an "echo"');
  if (endsPipe(last) && !mayHavePipefail(hookCode) && (/^(head|tail|tee)$/.test(program) || RUNS_CHECK.test(lead)))
    return after(name === '$?' ? `a pipe into ${program}` : 'an assignment from a pipe', ADD_PIPEFAIL);
  const isExempt = last.inFunction || /&&|\|\||^(local|export|!)/.test(line) || /\btrap\b/.test(bare);
  if (isExempt || !optionsAt(start, code).errexit) return undefined;
  const problem = `reads ${name} under "set -e", which has already ended the script if the command failed`;
  return { start, problem, fix: TEST_DIRECTLY };
}

/** `if check | tail; then`, and `check | tail || exit 2`. */
function testedPipe(call: Call, { bare }: Code): CodeFlaw | undefined {
  const { tested, start, end, values } = call;
  if (!tested || !endsPipe(call)) return undefined;
  const line = linesUpTo(bare, start, 1);
  const rest = bare.slice(end, end + 80);
  const isCheck = RUNS_CHECK.test(line);
  const isTest =
    (isCheck || !call.capturedBy) && /^[ )"]*[;\n]\s*then\b/.test(rest) && /^(head|tail|tee)$/.test(values[0] ?? '');
  const isHandled = /^[ )"]*(&&.*)?\|\| *(\{|exit [1-9$]|\w+=)/.test(rest) && isCheck;
  if (!isTest && !isHandled) return undefined;
  return { start, problem: `tests the exit code of a pipe into ${values[0]}, which is always 0`, fix: ADD_PIPEFAIL };
}

/** The tests of an exit code that can never see a failure. */
export function blindTests(code: Code, hookCode: HookCode): CodeFlaw[] {
  const reads = [...code.bare.matchAll(/\$\?|\$\{PIPESTATUS\[0\]/g)].flatMap(
    ({ 0: text, index }) => whyAlwaysZero(text === '$?' ? text : '$PIPESTATUS', index, code, hookCode) ?? [],
  );
  const pipes = callsOf(code).flatMap((call) => testedPipe(call, code) ?? []);
  return pipes.length === 0 || mayHavePipefail(hookCode) ? reads : [...reads, ...pipes];
}

/** `set -e` is off inside a function whose caller tests or captures it. */
function endsOnFailure({ inFunction, start }: Pick<Call, 'inFunction' | 'start'>, code: Code, depth = 3): boolean {
  if (!inFunction) return optionsAt(start, code).errexit === true;
  const isPlain = (call: Call) =>
    !call.tested && !call.subshell && !/^\s*&&/.test(code.bare.slice(call.end, call.end + 9));
  return (
    depth > 0 &&
    optionsAt(start, code).errexit !== false &&
    callsOf(code).some((call) => call.values[0] === inFunction && isPlain(call) && endsOnFailure(call, code, depth - 1))
  );
}

/** Commands whose failure only means that there is nothing to find. */
const FINDS_NOTHING =
  /^(e?grep|rg|pgrep|which|command -v|ls(?= .*\*)|git(?= (-C \S+ )?(symbolic-ref|describe|config|remote get-url|rev-parse .*(@\{|--verify))))(?= )/;

/** `found=$(grep …)`, followed by a test for an empty result. */
function emptyResult(call: Call, code: Code): CodeFlaw | undefined {
  const { values, capturedBy, tested, conditions, start, end } = call;
  const program = tested ? undefined : FINDS_NOTHING.exec(code.bare.slice(start, end))?.[1];
  // An earlier search may have shown that there is a match.
  if (!program || (program !== 'git' && conditions.includes(program))) return undefined;
  const lead = code.bare.slice(Math.max(0, start - 400), start);
  const assigned = /(?:^|\n)[ \t]*(\w+)="?\$\((?:[^\n()]|\\\n)*$/.exec(lead)?.[1];
  const [, pipe, next] = /^((?:\\\n|\|\s*\n|[^\n])*)\)"?[ \t]*\n([\s\S]*)/.exec(code.bare.slice(end, end + 900)) ?? [];
  if (!assigned || pipe === undefined || /\|\||&&|; *(true|:)/.test(pipe)) return undefined;
  if (!endsOnFailure(call, code) || !(capturedBy === assigned || optionsAt(start, code).pipefail)) return undefined;
  const isCount = values.some((value) => /^-[a-zA-Z]*c[a-zA-Z]*$/.test(value)) || /\bwc -l/.test(pipe);
  const expectsNone = new RegExp(
    `-[nz] "?\\$\\{?${assigned}\\b|\\$\\{${assigned}:[-=]${isCount ? `|\\$\\{?${assigned}\\}?"? -(gt|eq) 0` : ''}`,
  );
  if (!expectsNone.test(next ?? '')) return undefined;
  return {
    start,
    problem: `ends under "set -e" when ${program} finds nothing, before its own test for an empty $${assigned}`,
    fix: 'Add "|| true" inside the $(…).',
    // A field of the hook's input is nearly always there.
    isHarmless: values.some((value) => /"(file_path|command|tool_name|session_id|prompt|cwd)"/.test(value)),
  };
}

/** `((n++))` fails when n was 0. */
function firstIncrement(code: Code): CodeFlaw[] {
  return [...code.bare.matchAll(/(?<=^[ \t]*|&& |then )\(\( *(\w+)\+\+ *\)\)(?=[ \t]*(;|$))/gm)].flatMap(
    ({ 1: name, index: start }) => {
      const { inFunction } = callsOf(code).findLast(({ end }) => end <= start) ?? {};
      if (!new RegExp(`\\b${name}=0\\b`).test(code.bare) || !endsOnFailure({ inFunction, start }, code)) return [];
      const problem = `ends under "set -e" at ((${name}++)), which fails when $${name} is 0`;
      return { start, problem, fix: `Write ${name}=$((${name} + 1)).` };
    },
  );
}

/** The places at which `set -e` ends a script although nothing is wrong. */
export function earlyEnds(code: Code): CodeFlaw[] {
  if (!/\bset +-\w*(e|o errexit)|^#!.* -\w*e/.test(code.text) || /\btrap\b.*\bERR\b/.test(code.bare)) return [];
  return [...callsOf(code).flatMap((call) => emptyResult(call, code) ?? []), ...firstIncrement(code)];
}
