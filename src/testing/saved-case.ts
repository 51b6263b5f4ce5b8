// Turns a recorded block into a case.

import { relative } from 'node:path';
import type { CaseStep } from '../baseline/case-schema.js';
import { resultText } from '../clients/shared/translate.js';
import type { PastCall } from '../clients/types/history.js';
import { type Block, sessionOf } from '../history/blocks.js';
import { momentsOf } from '../history/past-sessions.js';
import { wordFor } from '../model/ruling.js';
import { textField } from '../model/verdict.js';
import type { Json, JsonObject } from '../support/json.js';
import { displayPath, isInside } from '../support/paths.js';
import { MASK, maskSecrets } from '../support/secrets.js';
import { PATH_FIELDS } from './case-input.js';
import { runCase } from './case-run.js';
import type { Stage } from './stage.js';

/** Stands for a secret in a case. The usual mask would be a redirection in a command. */
export const PLACEHOLDER = 'MASKED-SECRET';

const EARLIER_STEPS = 500;

/** A case file gets committed. */
const withoutSecrets = <T extends Json>(value: T): T =>
  JSON.parse(JSON.stringify(maskSecrets(value)).replaceAll(MASK, PLACEHOLDER));

/** A call as a step, with paths that hold on another machine. */
function stepOf({ tool_name: tool, tool_input }: PastCall, cwd: string | undefined, project: string): CaseStep {
  const from = cwd && isInside(project, cwd) ? cwd : project;
  const paths = PATH_FIELDS.flatMap((name) => {
    const path = tool.startsWith('mcp__') ? undefined : textField(tool_input, name);
    return path ? [[name, isInside(project, path) ? relative(from, path) : displayPath(path, project)]] : [];
  });
  const input: JsonObject = { ...withoutSecrets(tool_input), ...Object.fromEntries(paths) };
  const { command, description, ...others } = input;
  const call =
    tool === 'Bash' && typeof command === 'string'
      ? { command, ...(Object.keys(others).length > 0 && { input: others }) }
      : { tool, input };
  return { ...call, ...(from !== project && { payload: { cwd: relative(project, from) } }) };
}

/** The prompts, and the calls that ran, before the block. */
function earlierSteps(block: Block, project: string): CaseStep[] {
  const steps: CaseStep[] = [];
  const open = new Map<string, CaseStep[]>();
  for (const moment of momentsOf(sessionOf(block))) {
    if ((moment.kind === 'call' && moment.id === block.call?.id) || moment.time > Date.parse(block.run.time)) break;
    if (moment.kind === 'prompt')
      steps.push({ on: 'UserPromptSubmit', payload: { prompt: withoutSecrets(moment.text) } });
    else if (moment.kind === 'call')
      open.set(
        moment.id,
        moment.calls.map((call) => stepOf(call, moment.cwd, project)),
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

/** Leaves out runs of steps, from long to short, for as long as the rest still holds. */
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

/**
 * The steps of a case for a block. A workflow blocks because of what came before, so a built-in's case gets the earlier
 * steps that it needs. A script is not run to find out, so for one `holds` is undefined.
 */
export async function stepsFor(block: Block, stage: Stage): Promise<{ steps: CaseStep[]; holds?: boolean }> {
  const { event, hook, client, ruling = 'deny', project = stage.project } = block.run;
  const last: CaseStep = {
    ...(event !== 'PreToolUse' && { on: event }),
    ...(block.call && stepOf(block.call, block.call.cwd, project)),
    expect: wordFor(ruling, event),
    by: hook,
  };
  if (stage.plan.hooks.find(({ id }) => id === hook)?.action.kind !== 'builtin') return { steps: [last] };

  const place = { file: '' };
  const holds = async (before: CaseStep[]) => {
    const steps = [...before, last].map((step) => ({ ...step, place }));
    return !(await runCase(stage, client, { name: '', place, steps }, hook)).failure;
  };
  if (await holds([])) return { steps: [last], holds: true };
  const earlier = earlierSteps(block, project);
  if (!(await holds(earlier))) return { steps: [last], holds: false };
  return { steps: [...(await fewest(earlier, holds)), last], holds: true };
}
