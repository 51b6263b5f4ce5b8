import type { CaseStep } from '../baseline/case-schema.js';
import { samplePayload } from '../clients/canonical/samples.js';
import { resultText, shellResponse } from '../clients/common/translate.js';
import type { SampleRequest } from '../clients/types/diagnostics.js';
import { isToolEvent } from '../model/events.js';
import { type HookInput, textField } from '../model/verdict.js';
import { isObject, type Json, type JsonObject } from '../support/json.js';
import { ownForm, resolve } from '../support/path.js';
import { homeFolder } from '../support/paths.js';

/** A client gives hooks these fields as absolute paths. */
export const PATH_FIELDS = ['file_path', 'notebook_path'];

/** Stands for the project's folder in a step's command. */
export const PROJECT = '{project}';

/** On another system, a case for Windows has the root for its drive C. */
const inWindowsForm = (path: string) => path.replace(/^\/(?!\/)/, 'C:/').replaceAll('/', '\\');

function toolInput(
  sample: HookInput,
  { command: written, input }: CaseStep,
  cwd: string,
  project: string,
  playsWindows: boolean,
): JsonObject {
  // `${project}` is a variable of the shell's.
  const command = written?.replace(/(?<!\$)\{project\}/g, () => (playsWindows ? inWindowsForm(project) : project));
  const fields = { ...(isObject(sample.tool_input) && sample.tool_input), ...input, ...(command && { command }) };
  if (String(sample.tool_name).startsWith('mcp__')) return fields;
  const paths = PATH_FIELDS.flatMap((name) => {
    const path = textField(fields, name);
    // The gate must see the spelling that the case is about.
    if (path && playsWindows) return [[name, path.replace(PROJECT, () => inWindowsForm(project))]];
    return path ? [[name, resolve(cwd, ownForm(path).replace(/^~(?=\/)/, homeFolder))]] : [];
  });
  return { ...fields, ...Object.fromEntries(paths) };
}

const isShell = (tool: string) => tool === 'Bash' || tool === 'PowerShell';

/** A step's `result` in the shape in which the tool would return it. */
function toolResponse(tool: string, result: Json): Json {
  const text = typeof result === 'string' ? result : JSON.stringify(result);
  if (isShell(tool))
    return isObject(result) && 'stdout' in result ? { ...shellResponse(''), ...result } : shellResponse(text);
  const isBlocks = Array.isArray(result) && result.some((block) => isObject(block) && block.type === 'text');
  return tool.startsWith('mcp__') && !isBlocks ? [{ type: 'text', text }] : result;
}

/** The canonical input of one event of a step. `common` has the fields that the session carries from step to step. */
export function stepInput(step: CaseStep, request: SampleRequest, common: JsonObject, playsWindows = false): HookInput {
  const { event, project } = request;
  const { tool = 'Bash', result, payload = {} } = step;
  const cwd = resolve(project, textField(payload, 'cwd') ?? '');
  if (!isToolEvent(event)) return { ...samplePayload(request), ...common, ...payload, cwd };
  const sample = samplePayload({ ...request, subject: tool });
  const outcome: JsonObject = {};
  if (event === 'PostToolUse' && (result !== undefined || isShell(tool)))
    outcome.tool_response = toolResponse(tool, result ?? '');
  if (event === 'PostToolUseFailure' && result !== undefined) outcome.error = resultText(result);
  return {
    ...sample,
    ...common,
    tool_input: toolInput(sample, step, cwd, project, playsWindows),
    ...outcome,
    ...payload,
    cwd,
  };
}
