import { join } from 'node:path';
import { type EventName, isToolEvent } from '../../model/events.js';
import { scopesOf, userScope } from '../../store/scope.js';
import { variable } from '../../support/environment.js';
import { type JsonObject, toList, valueAt } from '../../support/json.js';
import { isInside } from '../../support/paths.js';
import { samplePayload } from '../canonical/samples.js';
import { groupedHooks } from '../shared/grouped-hooks.js';
import { resultText } from '../shared/translate.js';
import {
  type ClientDiagnostics,
  type ClientFinding,
  type ClientSetup,
  decider,
  type HookSource,
  type HookSwitch,
  type ParsedFile,
  type SampleRequest,
} from '../types/diagnostics.js';
import { geminiConfigDir } from './entries.js';
import { GEMINI_EVENTS } from './runtime.js';
import { geminiInput, TOOLS } from './tools.js';

const hasHooks = ({ value = {} }: ParsedFile) => groupedHooks.read(value).length > 0;

function hookSwitches({ sources }: ClientSetup): HookSwitch[] {
  if (!sources.some(hasHooks)) return [];
  const enabled = ['hooksConfig', 'enabled'];
  const off = decider(sources, enabled);
  if (off && valueAt(off.value, enabled) === false) {
    const setting = '"hooksConfig.enabled" is false';
    return [{ setting, stops: 'hooks', fix: 'Remove the key.', file: off.path, line: off.line(enabled) }];
  }
  const disabled = ['hooksConfig', 'disabled'];
  return sources.flatMap(({ value, path, line }) =>
    toList(valueAt(value, disabled))
      .filter((name) => String(name).startsWith('hookctl-'))
      .map(
        (name): HookSwitch => ({
          setting: `"hooksConfig.disabled" names ${name}`,
          stops: 'entry',
          fix: `In Gemini CLI, type: /hooks enable ${name}`,
          file: path,
          line: line(disabled),
        }),
      ),
  );
}

/** The rule for the deepest folder decides. */
function isTrusted(setup: ClientSetup): boolean {
  const key = ['security', 'folderTrust', 'enabled'];
  if (variable('GEMINI_CLI_TRUST_WORKSPACE') === 'true' || valueAt(setup.sources[0]?.value, key) === false) return true;
  const path = variable('GEMINI_CLI_TRUSTED_FOLDERS_PATH') || join(geminiConfigDir(userScope()), 'trustedFolders.json');
  const [rule] = Object.entries(setup.reader.load({ path, format: 'jsonc' }).value ?? {})
    .filter(([folder, level]) => isInside(level === 'TRUST_PARENT' ? join(folder, '..') : folder, setup.scope.root))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}

function missingTrust(setup: ClientSetup): ClientFinding[] {
  const inProject = setup.sources.find((source) => source.scope === 'project' && hasHooks(source));
  if (!inProject || isTrusted(setup)) return [];
  return [
    {
      severity: 'error',
      message: "Gemini CLI does not trust this folder, so it runs no hook here, not even the user's.",
      fix: `Start \`gemini\` in ${setup.scope.root} and choose "Trust folder", or type /permissions there.`,
      file: inProject.path,
    },
  ];
}

function sampleCall(
  event: EventName,
  { tool_name: tool, tool_input: input, tool_response: response }: JsonObject,
): JsonObject {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(String(tool)) ?? [];
  const own = Object.keys(TOOLS).find((candidate) => TOOLS[candidate]?.name === tool) ?? String(tool);
  const call: JsonObject =
    server && name
      ? { tool_name: `mcp_${server}_${name}`, mcp_context: { server_name: server, tool_name: name } }
      : { tool_name: own };
  const text = resultText(response);
  const results: Record<string, JsonObject> = {
    PostToolUse: {
      tool_response: {
        llmContent: tool === 'Bash' ? `Output: ${text}\nProcess Group PGID: 1` : text,
        returnDisplay: text,
      },
    },
    PostToolUseFailure: { tool_response: { llmContent: 'It failed.', error: { message: 'It failed.' } } },
  };
  return { ...call, tool_input: geminiInput(call, input as JsonObject), ...results[event] };
}

function sample(request: SampleRequest): JsonObject {
  const { event } = request;
  const { permission_mode, last_assistant_message, background_tasks, session_crons, ...payload } =
    samplePayload(request);
  const common = { hook_event_name: GEMINI_EVENTS[event] ?? event, timestamp: new Date().toISOString() };
  if (event === 'Stop') return { ...payload, ...common, prompt: 'Say hello.', prompt_response: 'Done.' };
  if (!isToolEvent(event)) return { ...payload, ...common };
  return {
    session_id: request.session,
    transcript_path: request.transcript,
    cwd: request.project,
    ...common,
    ...sampleCall(event, payload),
  };
}

export const geminiDiagnostics: ClientDiagnostics = {
  sources: (scope) =>
    scopesOf(scope).map(
      (each): HookSource => ({ path: join(geminiConfigDir(each), 'settings.json'), format: 'jsonc', scope: each.kind }),
    ),
  misplacedFiles: (scope) =>
    scopesOf(scope).flatMap((each) =>
      ['hooks.json', 'hooks/hooks.json', 'settings.local.json'].map((name) => join(geminiConfigDir(each), name)),
    ),
  referrers: (scope) => ['skills', 'commands'].map((name) => join(geminiConfigDir(scope), name)),
  timeoutUnitMs: 1,

  hookSwitches,
  missingTrust,

  sample,
};
