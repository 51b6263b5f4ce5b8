// The entry of a bundle of its own: the work of a session that needs the baseline. The dispatcher loads it only when
// something has changed.
export { describeAgentEdit } from './agent-edits.js';
export { hasApprovedEntry } from './approvals.js';
export { isRunByClient } from './duplicates.js';
export { followBaseline, holdSession } from './hold.js';
export { obstaclesToSession } from './obstacles.js';
export { presentPlan, recoverPlan, startSession } from './start.js';
