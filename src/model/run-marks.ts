// How the `run` script and the dispatcher talk. templates/run.sh and run.cjs spell the same values.

/** Asks the dispatcher to put the marks around its output. */
export const MARKS_VARIABLE = 'HOOKCTL_MARKS';
/** From here on hooks may have run, so the script must not try another Node or copy. */
export const START_MARK = '<hookctl>';
/** The answer is complete. */
export const END_MARK = '</hookctl>';
/** In place of an answer: there is no plan, so no hook has run. The cause follows, escaped for a JSON string. */
export const UNABLE_MARK = '<unable>';

/** In place of an answer: hookctl has failed, perhaps after some hooks had run. The cause follows in the same way. */
export const FAILED_MARK = '<failed>';

/** Set by the script to a file in which the dispatcher is to record that it works. See store/ready.ts. */
export const READY_VARIABLE = 'HOOKCTL_READY';

/** A standalone entry turns this exit code into 2. Any other failure, a damaged `run` script included, becomes 1. */
export const EXIT_BLOCK = 75;

/** An empty or truncated script exits with 0 too, so `--check` gets this code from an intact script. */
export const EXIT_WHOLE = 76;

/** In place of a client's name: the dispatcher loads, prints its version and runs no hook. */
export const SELF_TEST = '--self-test';

/** After that: the baseline is not looked at. Doctor does that itself. */
export const START_ONLY = '--start-only';

/** In place of a client's name: the script lists where it looks for the scope's own copy, and starts nothing. */
export const PLACES = '--places';

/** Before a client's name: a fallback entry asks whether the dispatcher will run its hook. */
export const READY = '--ready';

/** Set by an entry for a launch from a subfolder, to that folder. The client's own variable then names the project. */
export const LAUNCH_VARIABLE = 'HOOKCTL_LAUNCH_DIR';

/**
 * The revision of the generated files, from the text of their `run` script. A release writes nothing over a higher one,
 * and a script starts no copy of hookctl with a lower one.
 */
export const revisionOf = (script: string) => Number(/^_revision=(\d+)/m.exec(script)?.[1] ?? 0);

/** The key of the rendezvous at which this call's relays wait. It is unset when the event needs none. */
export const RELAYS_VARIABLE = 'HOOKCTL_RELAYS';

/** Set by run.cjs when it tells the fallback entries to stand aside, whoever may have sent the payload. */
export const SERVES_VARIABLE = 'HOOKCTL_SERVES';
