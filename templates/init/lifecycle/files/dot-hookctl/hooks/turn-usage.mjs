// Records the turn's tokens. A turn that was sent back stops again, and then only its new messages are added.
import { input, log, readLog, readTranscript, turn, usageOf } from './lib.mjs';

const lines = await readTranscript(input.transcript_path);
const start = lines.findIndex(({ promptId }) => promptId === turn);
const counted = readLog('usage').flatMap(({ messages }) => messages);

log('usage', { turn, model: input.model, ...usageOf(lines.slice(Math.max(0, start)), counted) });
