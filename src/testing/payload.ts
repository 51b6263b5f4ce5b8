import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { knownSubjects } from '../clients/canonical/vocabulary.js';
import { FORMATS } from '../formats/format.js';
import { readText } from '../formats/read.js';
import type { EventName } from '../model/events.js';
import { rulesOf } from '../model/events.js';
import { matches, parseMatcher } from '../model/matcher.js';
import type { Step } from '../model/plan.js';
import { parseDotted } from '../support/dotted.js';
import { UserError } from '../support/errors.js';
import { type JsonObject, tryParseJson, valueAt, withValue } from '../support/json.js';

/** A payload from a file, or from stdin for `-`. */
export function readPayload(name: string): JsonObject {
  const file = name === '-' ? 'stdin' : resolve(name);
  const text = name === '-' ? readFileSync(0, 'utf8') : readText(file);
  if (text === undefined) throw new UserError('no such file.', { file });
  return FORMATS.json.parse(text, file);
}

/** Applies `--set tool_input.command=ls`. A value is JSON if it parses, unless it replaces a string. */
export function withSettings(payload: JsonObject, settings: readonly string[]): JsonObject {
  return settings.reduce((value, setting) => {
    const [, key = '', text = ''] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    const path = parseDotted(key);
    if (!path) throw new UserError(`--set takes FIELD=VALUE, such as tool_input.command=ls, and got "${setting}".`);
    const parsed = typeof valueAt(value, path) === 'string' ? undefined : tryParseJson(text);
    return withValue(value, path, parsed === undefined ? text : parsed);
  }, payload);
}

/** Names that a matcher may take. For a regex they are guesses, made by filling in its wildcards. */
function namesFor(match: string | undefined): string[] {
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') return matcher.names;
  const spelled = (match ?? '')
    .replace(/\((?:\?:)?([^|()]*)[^()]*\)\??/g, '$1')
    .replace(/(\.|\\w|\[[^\]]*\])[*+]/g, 'sample');
  return matcher.kind === 'regex' ? spelled.replace(/[$^\\]/g, '').split('|') : [];
}

/** The tool, or other subject, that the most of these hooks take. Undefined leaves it to the sample. */
export function chooseSubject(event: EventName, steps: readonly Step[], seen: readonly string[]): string | undefined {
  if (!rulesOf(event).matchField || steps.every(({ match }) => !match)) return undefined;
  const candidates = [...new Set([...knownSubjects(event), ...seen, ...steps.flatMap(({ match }) => namesFor(match))])];
  const scored = candidates.map((name) => ({ name, takers: steps.filter(({ match }) => matches(match, name)).length }));
  return scored.sort((a, b) => b.takers - a.takers)[0]?.name;
}
