import type { EventName } from '../../model/events.js';
import { join } from '../../support/path.js';
import { SAMPLE_PROMPT_ID } from '../canonical/samples.js';
import { ENV_FILE_EVENTS } from './variables.js';

export function sampleVariables(event: EventName, folder: string): Record<string, string> {
  return { CLAUDECODE: '1', ...(ENV_FILE_EVENTS.includes(event) && { CLAUDE_ENV_FILE: join(folder, 'env.sh') }) };
}

export function sampleTranscript(): string {
  const timestamp = new Date().toISOString();
  const usage = { input_tokens: 10, output_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
  const answer = {
    id: 'msg_sample',
    role: 'assistant',
    model: 'claude-opus',
    content: [{ type: 'text', text: 'Done.' }],
    usage,
  };
  return [
    {
      type: 'user',
      uuid: 'sample-1',
      promptId: SAMPLE_PROMPT_ID,
      timestamp,
      message: { role: 'user', content: 'Say hello.' },
    },
    { type: 'assistant', uuid: 'sample-2', parentUuid: 'sample-1', timestamp, message: answer },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}
