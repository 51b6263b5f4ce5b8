// Turns a recorded block into a case.

import type { CaseStep } from '../baseline/case-schema.js';
import { resultText } from '../clients/common/translate.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { PastCall } from '../clients/types/history.js';
import { type BlockedRun, sessionOf } from '../history/blocks.js';
import { momentsOf } from '../history/past-sessions.js';
import { allSteps, type Step } from '../model/plan.js';
import { wordFor } from '../model/ruling.js';
import { textField } from '../model/verdict.js';
import { isObject, type Json, type JsonObject, valueAt } from '../support/json.js';
import { nativeForm, relative } from '../support/path.js';
import { displayPath, isInside } from '../support/paths.js';
import { MASK, maskSecrets } from '../support/secrets.js';
import { isWindows } from '../support/system.js';
import { escapeRegex } from '../support/text.js';
import { PATH_FIELDS, PROJECT } from './case-input.js';
import { runCase } from './case-run.js';
import type { Stage } from './stage.js';

/** Stands for a secret in a case. The usual mask would be a redirection in a command. */
export const PLACEHOLDER = 'MASKED-SECRET';

const EARLIER_STEPS = 500;
/** The fields in which the file tools carry a file's text. */
const CONTENT_FIELDS = ['content', 'old_string', 'new_string', 'edits', 'new_source'];

/** Secrets are masked, because a case file gets committed. */
const withoutSecrets = <T extends Json>(value: T): T =>
  JSON.parse(JSON.stringify(maskSecrets(value)).replaceAll(MASK, PLACEHOLDER));

/** The project's path, where it is not part of a longer one. */
const portable = (command: string, project: string) =>
  command.replace(
    new RegExp(`(?<![\\w./-])(${[project, nativeForm(project)].map(escapeRegex).join('|')})(?![\\w.-])`, 'g'),
    PROJECT,
  );

/** A call as a step, with paths that hold on another machine. */
function stepOf(
  past: PastCall,
  sessionFolder: string | undefined,
  project: string,
  { client }: BlockedRun['run'],
): CaseStep {
  const { tool_name: tool, tool_input, tool_cwd: cwd = sessionFolder } = past;
  const from = cwd && isInside(project, cwd) ? cwd : project;
  const paths = PATH_FIELDS.flatMap((name) => {
    const path = tool.startsWith('mcp__') ? undefined : textField(tool_input, name);
    return path ? [[name, isInside(project, path) ? relative(from, path) : displayPath(path, project)]] : [];
  });
  const input: JsonObject = { ...withoutSecrets(tool_input), ...Object.fromEntries(paths) };
  const { command, description, ...others } = input;
  const isPowerShell = isWindows && RUNTIMES[client].usesPowerShellOnWindows;
  const call =
    tool === 'Bash' && typeof command === 'string'
      ? {
          ...(isPowerShell && { tool: 'PowerShell' }),
          command: portable(command, project),
          ...(Object.keys(others).length > 0 && { input: others }),
        }
      : { tool, input };
  return { ...call, ...(from !== project && { payload: { cwd: relative(project, from) } }) };
}

function withoutContent(step: CaseStep): CaseStep {
  if (!step.input || !PATH_FIELDS.some((name) => step.input?.[name]) || step.tool?.startsWith('mcp__')) return step;
  return {
    ...step,
    input: Object.fromEntries(Object.entries(step.input).filter(([name]) => !CONTENT_FIELDS.includes(name))),
  };
}

/** The prompts, and the calls that ran, before the block. */
function earlierSteps(block: BlockedRun, project: string): CaseStep[] {
  const steps: CaseStep[] = [];
  const open = new Map<string, CaseStep[]>();
  for (const moment of momentsOf(sessionOf(block))) {
    if ((moment.kind === 'call' && moment.id === block.call?.id) || moment.time > Date.parse(block.run.time)) break;
    if (moment.kind === 'prompt')
      steps.push({ on: 'UserPromptSubmit', payload: { prompt: withoutSecrets(moment.text) } });
    else if (moment.kind === 'call')
      open.set(
        moment.id,
        moment.calls.map((call) => stepOf(call, moment.cwd, project, block.run)),
      );
    else if (moment.kind === 'result' && moment.result) {
      const { result } = moment;
      for (const step of open.get(moment.id) ?? []) {
        if ('error' in result) steps.push({ ...step, fails: true });
        else if (step.tool?.startsWith('mcp__'))
          steps.push({ ...step, result: withoutSecrets(resultText(result.response)) });
        else steps.push(step);
      }
    }
  }
  return steps.slice(-EARLIER_STEPS);
}

/** Minimises the steps: removes ever shorter ranges of them while `holds` stays true. */
async function fewest(steps: CaseStep[], holds: (steps: CaseStep[]) => Promise<boolean>): Promise<CaseStep[]> {
  let kept = steps;
  for (let size = Math.ceil(steps.length / 2); size >= 1; size = Math.floor(size / 2)) {
    for (let at = 0; at < kept.length; ) {
      const shorter = kept.toSpliced(at, size);
      if (await holds(shorter)) kept = shorter;
      else at += size;
    }
  }
  return kept;
}

/** Plays steps against the hook of one block, alone. */
class Trial {
  constructor(
    private readonly stage: Stage,
    private readonly run: BlockedRun['run'],
  ) {}

  /** The index of the first step that fails, or -1. `emptied` names an option to remove from the built-in. */
  private async failureIn(steps: readonly CaseStep[], emptied?: string): Promise<number> {
    const adapt = (hook: Step): Step => {
      const { action } = hook;
      if (!emptied || action.kind !== 'builtin' || !isObject(action.options)) return hook;
      return { ...hook, action: { ...action, options: { ...action.options, [emptied]: [] } } };
    };
    const placed = steps.map((step, line) => ({ ...step, place: { file: '', line } }));
    const { failure, place } = await runCase(
      this.stage,
      this.run.via ?? this.run.client,
      { name: '', place: { file: '' }, steps: placed },
      (hooks) => hooks.filter(({ id }) => id === this.run.hook).map(adapt),
    );
    return failure ? (place.line ?? 0) : -1;
  }

  /** With `cause`, the steps must also fail once that option is gone. */
  async holds(steps: readonly CaseStep[], cause?: string): Promise<boolean> {
    return (await this.failureIn(steps)) < 0 && (!cause || (await this.failureIn(steps, cause)) >= 0);
  }

  /** Leaves out the steps that ran and would not now, as when the user had approved them or the rules have changed. */
  async allowedOf(steps: CaseStep[]): Promise<CaseStep[]> {
    const at = await this.failureIn(steps);
    return at < 0 ? steps : this.allowedOf(steps.toSpliced(at, 1));
  }
}

/** A gate is closed in a fresh session too. So a block that these options cause needs the steps that trigger them. */
const GATE_CAUSES = ['resetBy', 'same'];

/**
 * The steps of a case for a block. A built-in's case gets the earlier steps that it needs, and a file's content only if
 * it needs that. A script is not run to find out, so for one `holds` is undefined.
 */
export async function stepsFor(block: BlockedRun, stage: Stage): Promise<{ steps: CaseStep[]; holds?: boolean }> {
  const { event, hook, ruling = 'deny', project = stage.project } = block.run;
  const last: CaseStep = {
    ...(event !== 'PreToolUse' && { on: event }),
    ...(block.call && stepOf(block.call, block.call.cwd, project, block.run)),
    expect: wordFor(ruling, event),
    by: hook,
  };
  const { action } = allSteps(stage.hooks.chains).find(({ step }) => step.id === hook)?.step ?? {};
  if (action?.kind !== 'builtin') return { steps: [last] };

  const trial = new Trial(stage, block.run);
  const isAlone = await trial.holds([last]);
  const causes = GATE_CAUSES.filter((option) => valueAt(action.options, [option, 0]) !== undefined);
  const earlier = isAlone && causes.length === 0 ? [] : await trial.allowedOf(earlierSteps(block, project));
  for (const cause of [...causes, undefined]) {
    const start = isAlone && !cause ? [] : earlier;
    if (!(await trial.holds([...start, last], cause))) continue;
    let steps = [...(await fewest(start, (before) => trial.holds([...before, last], cause))), last];
    for (const [at, step] of steps.entries()) {
      const plainer = steps.with(at, withoutContent(step));
      if (await trial.holds(plainer, cause)) steps = plainer;
    }
    return { steps, holds: true };
  }
  return { steps: [last], holds: false };
}
