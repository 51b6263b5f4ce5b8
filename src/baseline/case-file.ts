// The files of `hookctl test --cases`.

import { KNOWN_EVENTS } from '../clients/index.js';
import { readText } from '../formats/read.js';
import { asEvent, isToolEvent } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import { type Fail, type Place, UserError } from '../support/errors.js';
import { listFolder, realPath, statOf } from '../support/files.js';
import { type KeyPath, valueAt } from '../support/json.js';
import { join } from '../support/path.js';
import { suggestion } from '../support/suggest.js';
import { checkCall, checkTexts } from './case-mistakes.js';
import { type CaseStep, casesSchema } from './case-schema.js';
import { parseSource } from './source.js';
import { SCHEMA_NAME } from './starter.js';
import { validate } from './validate.js';

export interface TestCase {
  name: string;
  system?: 'windows';
  place: Place;
  steps: (CaseStep & { place: Place })[];
}

export const casesFolder = (scope: Scope) => join(scope.folder, 'tests');

export const EXAMPLE_CASE = `
  cases:
    - name: no force push
      steps:
        - { command: git push --force, expect: deny }`;

/** The case files in a folder and below it, and whatever else there a user might have taken for one. */
export function caseFilesIn(top: string): { files: string[]; skipped: string[] } {
  const [files, skipped]: [string[], string[]] = [[], []];
  // By their real paths, so that a link to a folder above ends the search.
  const folders = new Map([[realPath(top), top]]);
  for (const folder of folders.values()) {
    for (const name of listFolder(folder)) {
      const path = join(folder, name);
      const [isFolder, isYaml] = [statOf(path)?.isDirectory(), /\.ya?ml$/i.test(name)];
      if (name.startsWith('.') || name === 'node_modules') {
        if (isFolder || isYaml) skipped.push(path);
      } else if (isFolder) folders.set(realPath(path), folders.get(realPath(path)) ?? path);
      else if (name !== SCHEMA_NAME) (isYaml ? files : skipped).push(path);
    }
  }
  return { files, skipped };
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
  if (typeof (step.payload?.cwd ?? '') !== 'string')
    fail(['payload', 'cwd'], '"cwd" must be a folder. Put it in quotes.');
  const outcome = step.fails ? 'fails' : step.result === undefined ? undefined : 'result';
  if (outcome && !isCall) fail([outcome], `"${outcome}" is for a call. Give this step a "command" or a "tool".`);
  if (outcome && on === undefined && (expect === 'deny' || expect === 'block'))
    fail(
      [outcome],
      `a call that is denied never runs, so remove "${outcome}". To judge its result, add "on: PostToolUse".`,
    );
}

/** `own` has the events and tools that the baseline names, which may be newer than hookctl. */
export function readCases(file: string, own: { events: readonly string[]; tools: readonly string[] }): TestCase[] {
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
  if (Object.keys(source.value).length === 0)
    throw new UserError(`this file has no cases. Delete it, or write one like this:${EXAMPLE_CASE}`, { file, line: 1 });
  const events = [...new Set([...KNOWN_EVENTS, ...own.events])];
  return validate(casesSchema, source.value, fail).cases.map(({ name, system, steps }, index) => ({
    name,
    system,
    place: placeOf(['cases', index]),
    steps: steps.map((step, position) => {
      const path = ['cases', index, 'steps', position];
      const failHere: Fail = (inner, message) => fail([...path, ...inner], message);
      checkStep(step, events, failHere);
      checkCall(step, own.tools, failHere);
      checkTexts(step, (inner) => source.droppedAt([...path, ...inner]), failHere);
      return { ...step, place: placeOf(path) };
    }),
  }));
}
