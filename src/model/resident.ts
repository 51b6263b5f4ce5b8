// How a `run` script and a resident dispatcher talk. Users commit that script, so none of this may change.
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

/** The script ends a resident that gives no sign of life for this long. A regex may hold one up for 2 s. */
export const SILENCE_SECONDS = 3;

/** What a stuck resident can add to a call. Entries allow for it, since a client lets a call pass when they time out. */
export const RESIDENT_MARGIN_SECONDS = 2 * SILENCE_SECONDS + 4;

/** Why a call that was meant for the resident was answered by a new process. */
export type ColdCause = 'absent' | 'busy' | 'died' | 'stale' | 'repair' | 'large' | 'failed';
