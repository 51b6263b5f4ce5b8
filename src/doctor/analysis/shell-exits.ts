// How an exit code in shell code reaches the client.

import { optionsIn } from '../../shell/exit-status.js';
import { type Call, traceShell } from '../../shell/trace.js';
import type { CodeFlaw } from '../code-findings.js';
import { protocolOf } from '../hooks.js';
import { refusalIn } from './blocking.js';
import type { HookCode } from './hook-code.js';
import { type Code, callsOf, type Exit, shebangOf } from './scripts/code.js';
import { bodyOf } from './scripts/shell-functions.js';
import { blindTests } from './traps/exit-codes.js';

const isExit = ({ values: [name] }: Call) => name === 'exit';

/** Whether a call exits with a code that blocks, or has a function that may do so. */
function blocks(call: Call, { hook, all }: HookCode): boolean {
  const calls = [call, ...(bodyOf(call.values[0], all)?.calls ?? [])];
  return calls
    .filter(isExit)
    .some(({ values: [, code] }) => Number(code) > 0 && protocolOf(hook).blocksWith(Number(code)));
}

function blocksAfter(offset: number, code: Code, hookCode: HookCode): boolean {
  return (
    callsOf(code).some((call) => call.start > offset && blocks(call, hookCode)) ||
    code.replies.some((reply) => (refusalIn(reply) ?? -1) > offset)
  );
}

/** A trap on EXIT can override every exit code. */
export function blocksInTrap(hookCode: HookCode): boolean {
  const { all, command } = hookCode;
  return all.flatMap(callsOf).some(({ values }) => {
    const [name, action = '', ...signals] = values.filter((value) => value !== '--');
    if (name !== 'trap' || !signals.some((signal) => /^(EXIT|0)$/i.test(signal))) return false;
    return traceShell(action, command.variables).calls.some((call) => blocks(call, hookCode));
  });
}

/** The places from which the hook's other code starts this code, or from which this code starts the exit's subshell. */
function callersOf({ start }: Exit, code: Code, { own, inline, scripts }: HookCode): [Code, number][] {
  const exit = callsOf(code).find((call) => call.start === start);
  const inSubshells = callsOf(code).filter(
    (call) => call.subshell && (call === exit || (exit?.inFunction && call.values[0] === exit.inFunction)),
  );
  const { launch } = scripts.find((script) => script === code) ?? {};
  const launched = launch && callsOf(inline).includes(launch.call) ? launch.call.start : -1;
  const commands = own.filter((each) => each !== code && !each.file && (code.file || each === inline));
  return [
    ...inSubshells.map(({ subshell }): [Code, number] => [code, (subshell?.end ?? 0) - 1]),
    ...commands.map((each): [Code, number] => [each, each === inline ? launched : -1]),
    ...own.flatMap((each) =>
      each.imports
        .filter(({ path }) => each.trace && path === code.file)
        .map(({ start }): [Code, number] => [each, start]),
    ),
  ];
}

/** Whether an exit returns to code that may go on to block, as in `guard.sh || exit 2`. */
export function callerMayBlock(exit: Exit, code: Code, hookCode: HookCode): boolean {
  return callersOf(exit, code, hookCode).some(([caller, offset]) => blocksAfter(offset, caller, hookCode));
}

/** The calls of functions such as `die`, which have one exit, with a failure, and no reply. */
export function exitsByFunctions(code: Code, { all }: HookCode): Exit[] {
  return callsOf(code).flatMap(({ values: [name], start }) => {
    const body = bodyOf(name, all);
    const [exit, ...others] = body?.calls.filter(isExit) ?? [];
    if (!body || !exit || others.length > 0 || exit.subshell || !body.certain.includes(exit)) return [];
    const status = Number(exit.values[1]);
    const mayReply = body.calls.some((call) => call !== exit && call.output === 'stdout' && !onlySpeaks(call));
    return status > 0 && !mayReply ? { code: status, start, isIndirect: true } : [];
  });
}

const onlySpeaks = ({ values: [name = '', ...args] }: Call) =>
  /^(echo|printf|local|shift)$/.test(name) && !args.some((arg) => arg.includes('{'));

/** Whether a failing pipeline may end the script, or its last part may run in the script's own shell. */
function heedsPipelines(code: Code, { all, scripts }: HookCode): boolean {
  const script = scripts.find((each) => each === code);
  const starts = [shebangOf(code.text) ?? [], script?.launch.call.values ?? []].flat();
  return (
    starts.some((word) => /^-[a-z]*e[a-z]*$|\b[zk]sh$/.test(word)) ||
    all.some(({ bare }) => /\blastpipe\b|\btrap\b.*\bERR\b/.test(bare)) ||
    all.flatMap(callsOf).some(({ values: [name, ...args] }) => name === 'set' && optionsIn(args).errexit)
  );
}

/** An exit that would block, but ends only a part of a pipeline, after which the script goes on regardless. */
export function exitLostInPipeline(code: Code, hookCode: HookCode): Call | undefined {
  const calls = callsOf(code);
  const lost = calls.find((call) => {
    const { subshell, tested, inFunction, conditions } = call;
    if (!subshell?.isPiped || tested || inFunction || !isExit(call) || !blocks(call, hookCode)) return false;
    const next = calls.find(({ start, block }) => start >= subshell.end && block === subshell.block);
    const goesOn = next && conditions.startsWith(next.conditions) && next.values.join() !== 'exit';
    const looksAtStatus = /\$\{?\?|PIPESTATUS/.test(code.bare.slice(subshell.end));
    return goesOn && !looksAtStatus && !blocksAfter(subshell.end - 1, code, hookCode);
  });
  return lost && !heedsPipelines(code, hookCode) && !code.replies.some(refusalIn) ? lost : undefined;
}

/** A test of an exit code that is meant to lead to a block, and can never see a failure. */
export function lostStatus(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  if (!code.trace || !protocolOf(hookCode.hook).blocksOn(hookCode.hook.event)) return undefined;
  const test = blindTests(code, hookCode).find(({ start }) => blocksAfter(start, code, hookCode));
  return test && { ...test, problem: `${test.problem}, so that failure never leads to its block` };
}

/** A test of an exit code that can never see a failure, where `lostStatus` has no block to report. */
export function unseenFailure(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const [test] = code.trace ? blindTests(code, hookCode) : [];
  if (!test || lostStatus(code, hookCode)) return undefined;
  return { ...test, problem: `${test.problem}, so it never sees a failure` };
}
