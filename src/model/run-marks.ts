// How a version 2 `run` script and the dispatcher talk. Users commit that script, so none of these may change.

/** Asks the dispatcher to put the marks around its output. */
export const MARKS_VARIABLE = 'HOOKCTL_MARKS';
/** From here on hooks may have run, so the script must not try another Node or copy. */
export const START_MARK = '<hookctl>';
/** The answer is whole. */
export const END_MARK = '</hookctl>';
/** A file in dist/ by which the script knows that a copy prints the marks. */
export const MARKS_FILE = 'marks';

/** A standalone entry turns this exit code into 2. Any other failure, a damaged `run` script included, becomes 1. */
export const EXIT_BLOCK = 75;

/**
 * An empty or cut script exits with 0 too. So an entry that fails closed passes `--guarded` or `--check`, and gets this
 * code from a whole script in place of 0.
 */
export const EXIT_WHOLE = 76;

/** In place of a client's name: the dispatcher loads, prints its version and runs no hook. */
export const SELF_TEST = '--self-test';

/** Set by an entry for a launch from a subfolder, to that folder. The client's own variable then names the project. */
export const LAUNCH_VARIABLE = 'HOOKCTL_LAUNCH_DIR';
