// Advises the model on the subagent that it is starting, and keeps that advice for audit.
import { input, log, reply, turn } from './lib.mjs';

const { prompt = '', description, subagent_type: type } = input.tool_input;

const advice = [
  prompt.length < 200 &&
    'This brief is short, and a subagent knows nothing else. Name the goal, the files and the limits.',
  !/\b(report|return|reply|answer|list)\b/i.test(prompt) && 'Say what the subagent should report back.',
  "Check the subagent's claims before you pass them on.",
]
  .filter(Boolean)
  .join(' ');

log('advice', { turn, type, description, advice });
reply({ additionalContext: advice });
