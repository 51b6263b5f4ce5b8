import type { JsonObject } from '../../support/json.js';
import { type CanonicalCall, patchCalls } from '../common/patch.js';

export const PATCH_TOOL = 'apply_patch';
/** Which of these tools is offered depends on the model. */
export const SPAWN_TOOL = 'collaborationspawn_agent';
export const PLAIN_SPAWN_TOOL = 'spawn_agent';

export function canonicalCalls(name: string, input: JsonObject, cwd: string): CanonicalCall[] {
  if (name === SPAWN_TOOL || name === PLAIN_SPAWN_TOOL) {
    return [
      {
        tool_name: 'Agent',
        tool_input: { prompt: input.message ?? '', subagent_type: input.agent_type ?? 'default', ...input },
      },
    ];
  }
  if (name !== PATCH_TOOL) return [{ tool_name: name, tool_input: input }];
  const calls = patchCalls(String(input.command), cwd);
  return calls.length > 0 ? calls : [{ tool_name: 'Edit', tool_input: input }];
}
