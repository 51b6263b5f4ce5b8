// The `run` scripts that users commit call this path, so it must never move.
require('../dist/dispatch.cjs');
