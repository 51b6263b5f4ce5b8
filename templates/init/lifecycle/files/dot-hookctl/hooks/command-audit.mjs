// Records each shell command that ran, and who ran it.
import { input, log, turn } from './lib.mjs';

log('commands', {
  turn,
  agent: input.agent_id,
  folder: input.cwd,
  command: input.tool_input.command,
  ms: input.duration_ms,
  error: input.error?.split('\n')[0],
});
