// What the commands use of the terminal UI.

export { checklist } from './checklist.js';
export { ask } from './prompt.js';
export { runInterface } from './run.js';
export { yesOrNo } from './yes-or-no.js';
