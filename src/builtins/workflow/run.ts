import { pass, textField, type Verdict } from '../../model/verdict.js';
import { withSessionLock } from '../../store/lock.js';
import { withDeadline } from '../../support/deadline.js';
import { escapeRegex } from '../../support/text.js';
import { findHits, type Hit, readCall, resultHolds, type ToolCall, whyNotCounted } from '../calls/match.js';
import { hasFailed, whyNotSuccessful } from '../calls/result.js';
import { rememberStart } from '../calls/start-folder.js';
import type { Pattern } from '../calls/types.js';
import { builtinsIn } from '../steps.js';
import type { BuiltinCall, BuiltinRun } from '../types.js';
import { decide, movesOf } from './decide.js';
import { type Directive, leadingDirective } from './directive.js';
import { destination, type WorkflowRules, type WorkflowState } from './machine.js';
import { onStop } from './stop.js';
import { type Run, Workflow } from './workflow.js';

/** Makes `readCall` parse any shell line. */
const ANY_LINE: Pattern = { tool: 'Bash', orShell: true, commands: [] };

/** A skill as it is typed or called: `/release 1.2`, `$release`, or with its plugin's name as `tools:release`. */
const namesSkill = (text: string, prefix: string, skill: string | undefined) =>
  skill !== undefined && new RegExp(`^\\s*${prefix}([\\w-]+:)?${escapeRegex(skill)}(\\s|$)`).test(text);

async function onPrompt(workflow: Workflow, call: BuiltinCall): Promise<Verdict> {
  const { skill, prompt: regex } = workflow.rules.start ?? {};
  const prompt = textField(call.input, 'prompt') ?? '';
  const isTyped = namesSkill(prompt, '[/$]', skill);
  // The client sends a background task's report as a prompt too.
  const isAsked = () =>
    regex !== undefined &&
    !prompt.startsWith('<task-notification>') &&
    withDeadline(`The pattern ${regex}`, () => new RegExp(regex).test(prompt));
  if (call.blocked || !(isTyped || isAsked())) return pass(`This prompt does not start "${workflow.id}".`);
  return withSessionLock(call.sessionDir, () => {
    // Only the user, by typing the skill, starts over. Merely mentioning the subject again does not.
    const run = workflow.read();
    return { contexts: [workflow.describe(typeof run === 'object' && !isTyped ? run : workflow.begin())] };
  });
}

function startsRun({ start }: WorkflowRules, seen: ToolCall): boolean {
  if (!start || seen.call.event !== 'PostToolUse') return false;
  if (seen.tool === 'Skill' && namesSkill(textField(seen.input, 'skill') ?? '', '/?', start.skill)) return true;
  // Starting only adds limits, so here a call need not be known to have succeeded.
  return findHits(start.calls, seen).some((hit) => resultHolds(hit, seen) !== 'no');
}

/** Does what `hookctl workflow` was asked to, in case the agent's shell has no hookctl or may not write its state. */
function carryOut(workflow: Workflow, { verb, state }: Directive, { call }: ToolCall): Verdict {
  const run = workflow.read();
  const inSpite = (text: string) => [
    `hookctl carried that command out itself, so any error from the shell does not matter. ${text}`,
  ];
  if (verb === 'reset' && workflow.reset()) {
    call.note('the agent reset the workflow');
    const messages = [`hookctl: the agent reset the workflow "${workflow.id}".`];
    return { messages, contexts: inSpite(workflow.describe(workflow.read())) };
  }
  const entrance = verb === 'enter' && typeof run === 'object' && run.state !== state && workflow.entrance(run, state);
  if (typeof entrance === 'object') return { contexts: inSpite(workflow.advance(run as Run, [entrance])) };
  return whyNotSuccessful(call.event, call.input) ? { contexts: [workflow.describe(run)] } : {};
}

/** A step such as a migration must not run twice merely because its outcome was hidden. */
function caution(hit: Hit, { call, line }: ToolCall): string {
  const isHidden = line?.commands[hit.at]?.unproven ?? whyNotSuccessful(call.event, call.input);
  return isHidden && !hasFailed(call.event, call.input)
    ? ' It may have taken effect all the same. If it must not run twice, check that first, and ask the user if it has.'
    : '';
}

function progress(workflow: Workflow, run: Run, seen: ToolCall): string | undefined {
  const path: WorkflowState[] = [];
  let remark: string | undefined;
  for (const { matched } of movesOf(workflow.rules, seen)) {
    const position = path.at(-1)?.id ?? run.state;
    const attempts = matched.map(({ state, hit }) => ({ state, hit, why: whyNotCounted(hit, seen) }));
    const nearest = (list: typeof attempts) =>
      destination(
        workflow.rules,
        position,
        list.map(({ state }) => state),
      );
    const entered = nearest(attempts.filter(({ why }) => !why));
    const missed = attempts.find(({ state }) => state === nearest(attempts));
    if (entered && entered.id !== position) path.push(entered);
    else if (!entered && missed && missed.state.id !== position)
      remark = `The last attempt at state ${missed.state.id} did not count, because ${missed.why}.${caution(missed.hit, seen)}`;
  }
  if (path.length > 0) return [workflow.advance(run, path), remark].filter(Boolean).join(' ');
  if (remark) workflow.remark(run, remark);
  return remark && `${remark} ${workflow.describe(run)}`;
}

async function learn(workflow: Workflow, seen: ToolCall): Promise<Verdict> {
  const directive = leadingDirective(seen, workflow);
  const starts = startsRun(workflow.rules, seen);
  const unchanged = () => pass(`This call changes nothing. ${workflow.describe(workflow.read())}`);
  if (!directive && !starts && !workflow.read()) return unchanged();
  return withSessionLock(seen.call.sessionDir, () => {
    const answer = directive ? carryOut(workflow, directive, seen) : {};
    const stored = workflow.read();
    const run = starts && typeof stored !== 'object' ? workflow.begin() : stored;
    const news = (typeof run === 'object' && progress(workflow, run, seen)) || (starts && workflow.describe(run));
    if (!news) return directive ? answer : unchanged();
    return { ...answer, contexts: [...(answer.contexts ?? []), news] };
  });
}

async function respond(workflow: Workflow, call: BuiltinCall): Promise<Verdict> {
  const { rules } = workflow;
  if (call.event === 'UserPromptSubmit') return onPrompt(workflow, call);
  if (call.event === 'Stop') return onStop(workflow, call);
  const run = workflow.read();
  const steps = rules.states.flatMap(({ when, allow = [] }) => [...when, ...allow]);
  if (call.event === 'PreToolUse') {
    if (!run) return pass(`This call passes. ${workflow.describe(run)}`);
    await rememberStart(call);
    return decide(workflow, run, await readCall(call, [...steps, ANY_LINE]));
  }
  const starts = rules.start?.calls ?? [];
  const mayMatter = run || starts.length > 0 || JSON.stringify(call.input.tool_input ?? '').includes('hookctl');
  return learn(workflow, await readCall(call, mayMatter ? [...steps, ...starts, ANY_LINE] : []));
}

export const runWorkflow: BuiltinRun<WorkflowRules> = async (rules, call) => {
  const { id, scope, sessionDir, chains } = call;
  const workflow = new Workflow(id, rules, {
    scope,
    sessionDir,
    isOnlyOne: builtinsIn(chains, 'workflow').length <= 1,
  });
  const verdict = await respond(workflow, call);
  return { ...verdict, messages: [...(verdict.messages ?? []), ...workflow.lossNotice()] };
};
