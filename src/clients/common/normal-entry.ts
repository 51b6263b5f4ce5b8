import { parseMatcher } from '../../model/matcher.js';
import type { Registration } from '../../model/registration.js';
import type { JsonObject } from '../../support/json.js';
import { pickFields } from './fields.js';

export interface EntryDefaults {
  /** The fields that change nothing, and those that change nothing with this value. */
  ignored: readonly string[];
  defaults: JsonObject;
  ignoresMatcher?: boolean;
  /** What hookctl puts before a relative script. An imported command has none, and is the same hook. */
  prefix: RegExp;
}

/** The part of `normalEntry` that all clients share. */
export function withoutDefaults({ event, matcher, handler }: Registration, rules: EntryDefaults): Registration {
  const { ignored, defaults, ignoresMatcher, prefix } = rules;
  const fields = pickFields(
    handler,
    (name) =>
      !ignored.includes(name) &&
      handler[name] !== false &&
      handler[name] !== defaults[name] &&
      !(name === 'timeout' && handler.async),
  );
  for (const name of ['command', 'commandWindows'])
    if (typeof fields[name] === 'string') fields[name] = fields[name].replace(prefix, '');
  return {
    event,
    matcher: ignoresMatcher || parseMatcher(matcher).kind === 'all' ? undefined : matcher,
    handler: fields,
  };
}
