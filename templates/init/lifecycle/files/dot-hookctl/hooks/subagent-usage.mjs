// Records when each subagent starts and stops, and its tokens. subagent-limits.mjs counts from these records.
import { input, log, readLog, readTranscript, turn, usageOf } from './lib.mjs';

const about = { turn, agent: input.agent_id, type: input.agent_type };

if (input.hook_event_name === 'SubagentStart') {
  log('subagents', { event: 'start', ...about });
} else if (input.agent_type !== '') {
  // Compaction also sends a SubagentStop, with an empty type.
  const counted = readLog('subagents').flatMap(({ messages = [] }) => messages);
  log('subagents', { event: 'stop', ...about, ...usageOf(await readTranscript(input.agent_transcript_path), counted) });
}
