import { asEvent } from '../model/events.js';
import type { ExpectSpec } from '../model/hook-spec.js';
import type { Expectation } from '../model/plan.js';
import type { Fail } from '../support/errors.js';
import { canonical, toList } from '../support/json.js';
import { shortHash } from '../support/paths.js';

const DEFAULT_WITHIN = 3;

/** Replaces the shell's variables for the project and the home folder with the baseline's own placeholders. */
const withoutVariables = (path: string) =>
  path
    .replace(/^\$(HOME|\{HOME\})(?=\/)/, '~')
    .replace(/^\$(CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR\})(?=\/)/, '{project}');

export function compileExpectation(spec: ExpectSpec, events: readonly string[], fail: Fail): Expectation {
  const { file, contains, output, sqlite, table, column, within = DEFAULT_WITHIN } = spec;
  const on = spec.on === undefined ? undefined : asEvent(spec.on);
  if ([file, output, sqlite].filter(Boolean).length !== 1)
    fail([], 'an "expect" needs exactly one of "file", "output" and "sqlite". For several, write a list.');
  if (contains && !file) fail(['contains'], '"contains" goes with "file". For printed text, write "output: REGEX".');
  if ((table || column) && !sqlite) fail([], '"table" and "column" go with "sqlite".');
  if (on && !events.includes(on)) fail(['on'], `this hook does not run on ${on}, but on ${events.join(', ')}.`);

  const common = { key: shortHash(canonical({ ...spec, within: undefined })).slice(0, 8), within, on };
  if (file) return { ...common, kind: 'file', path: withoutVariables(file), contains };
  if (!sqlite) return { ...common, kind: 'output', pattern: output === true ? undefined : output };
  return {
    ...common,
    kind: 'sqlite',
    path: withoutVariables(sqlite),
    table: table ?? fail([], '"sqlite" needs a "table".'),
    column,
  };
}

export function compileExpectations(
  specs: ExpectSpec | ExpectSpec[] | undefined,
  events: readonly string[],
  fail: Fail,
): Expectation[] {
  return toList(specs).map((spec, index) =>
    compileExpectation(spec, events, (path, message) =>
      fail(['expect', ...(Array.isArray(specs) ? [index] : []), ...path], message),
    ),
  );
}
