// The files of `hookctl test --cases`.

import { join } from 'node:path';
import { KNOWN_EVENTS } from '../clients/index.js';
import { readText } from '../formats/read.js';
import { asEvent, isToolEvent } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import { type Fail, type Place, UserError } from '../support/errors.js';
import { listFolder } from '../support/files.js';
import { type KeyPath, valueAt } from '../support/json.js';
import { suggestion } from '../support/suggest.js';
import { type CaseStep, casesSchema } from './case-schema.js';
import { parseSource } from './source.js';
import { validate } from './validate.js';

export interface TestCase {
  name: string;
  place: Place;
  steps: (CaseStep & { place: Place })[];
}

export const casesFolder = (scope: Scope) => join(scope.folder, 'tests');

export function caseFilesIn(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => /^[^.].*\.ya?ml$/i.test(name))
    .map((name) => join(folder, name));
}

function checkStep(step: CaseStep, events: readonly string[], fail: Fail): void {
  const { command, tool, input, on, expect = 'allow' } = step;
  const isCall = command !== undefined || tool !== undefined;
  if (input && !isCall) fail(['input'], '"input" needs a "tool". Add one, such as "tool: Edit".');
  if (!isCall && on === undefined) fail([], 'this step has nothing to try. Give it a "command", a "tool" or an "on".');
  if (on !== undefined && !events.includes(on)) fail(['on'], `"${on}" is not an event. ${suggestion(on, events)}`);
  if (command !== undefined && input?.command !== undefined)
    fail(['input'], 'the command is given twice. Keep "command" or the one in "input".');
  if (on !== undefined && isCall && !isToolEvent(asEvent(on)))
    fail(['on'], `${on} has no tool call. Make the call and the event two steps.`);
  const outcome = step.fails ? 'fails' : step.result === undefined ? undefined : 'result';
  if (outcome && !isCall) fail([outcome], `"${outcome}" is for a call. Give this step a "command" or a "tool".`);
  if (outcome && on === undefined && (expect === 'deny' || expect === 'block'))
    fail(
      [outcome],
      `a call that is denied never runs, so remove "${outcome}". To judge its result, add "on: PostToolUse".`,
    );
}

/** `ownEvents` are those that the baseline uses, which may be newer than hookctl. */
export function readCases(file: string, ownEvents: readonly string[]): TestCase[] {
  const text = readText(file);
  if (text === undefined) throw new UserError('no such file.', { file });
  const source = parseSource(text, file, {
    shape: 'a case file starts with "cases:", and its list of cases follows that.',
  });
  const placeOf = (path: KeyPath): Place => ({ file, line: source.locate(path).line });
  const fail: Fail = (path, message) => {
    // Between braces a comma ends a value, and the rest of a command becomes a key without one.
    const isSplit = path.length > 4 && message.startsWith('unknown key') && valueAt(source.value, path) === null;
    const split = `"${path.at(-1)}" was read as a key, since a comma ends a value here. Put the whole value in quotes.`;
    throw new UserError(isSplit ? split : message, placeOf(path));
  };
  const events = [...new Set([...KNOWN_EVENTS, ...ownEvents])];
  return validate(casesSchema, source.value, fail).cases.map(({ name, steps }, index) => ({
    name,
    place: placeOf(['cases', index]),
    steps: steps.map((step, position) => {
      const path = ['cases', index, 'steps', position];
      checkStep(step, events, (inner, message) => fail([...path, ...inner], message));
      return { ...step, place: placeOf(path) };
    }),
  }));
}
