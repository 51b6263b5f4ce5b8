// How a `run` script and a resident dispatcher talk. templates/run.sh has the script's side.
//
// The script names a folder for each client process and scope. In it, `pid` names the resident that takes calls, and
// a folder of that name holds its slots. A script claims slot N by creating N.call with its own process id. It writes
// the call to the FIFO N.in, and reads one line from the FIFO N.out: its id and the reply, or anything else to go cold.
// It keeps both open until it exits. While a call is at work, the resident adds lines to N.call.

/** Set by the script to that folder. A cold dispatcher starts the resident there. */
export const RESIDENT_VARIABLE = 'HOOKCTL_RESIDENT';
/** Set by the script when it goes cold, to a descriptor of its N.call. That file says what the resident did of the call. */
export const JOURNAL_VARIABLE = 'HOOKCTL_JOURNAL';

/** Further calls at the same time go cold. */
export const SLOTS = Array.from({ length: 16 }, (_, index) => index);

/** Why a call that was meant for the resident was answered by a new process. */
export type ColdCause = 'absent' | 'busy' | 'died' | 'stale' | 'repair' | 'large' | 'failed';
