// How a `run` script and a resident dispatcher talk. templates/run.sh has the script's side.
//
// The script names a folder for each client process and scope. In it, `pid` names the resident that takes calls, and
// a folder of that name holds its slots. A script claims slot N by creating N.call with its own process id, and writes
// the call to the FIFO N.in. It reads lines from the FIFO N.out, with backslashes and line ends escaped:
//
//   PID        the call is taken. From here on, no answer means what it means from a cold dispatcher that dies.
//   TEXT       for stderr.
//   OUTPUT     as a cold dispatcher prints it, with its marks, or `cold CAUSE` if no hook has run.
//              A long one is announced by the line `long`.
//
// While a call is at work, the resident adds empty lines to the FIFO N.beat. None of this needs free space on a disk.

/** Set by the script to that folder. A cold dispatcher starts the resident there. */
export const RESIDENT_VARIABLE = 'HOOKCTL_RESIDENT_DIR';
/** Set by the script to a `ColdCause`, when the resident did not answer. */
export const COLD_VARIABLE = 'HOOKCTL_COLD';

/** When all slots are busy, a further call is answered by a new process. */
export const SLOTS = Array.from({ length: 16 }, (_, index) => index);

/** Why a call that was meant for the resident was answered by a new process. Ledgers of earlier releases have the last two. */
export type ColdCause = 'absent' | 'busy' | 'died' | 'stale' | 'repair' | 'large' | 'failed';
