import { parseMatcher } from '../../model/matcher.js';
import type { Registration } from '../../model/registration.js';
import type { JsonObject } from '../../support/json.js';
import { pickFields } from './fields.js';
import { withoutPowerShellPart } from './powershell-part.js';

export interface EntryDefaults {
  /** The fields that change nothing, and those that change nothing with this value. */
  ignored: readonly string[];
  defaults: JsonObject;
  ignoresMatcher?: boolean;
  /**
   * Removes the prefix that hookctl adds to a relative script. An imported command lacks the prefix, and is the same
   * hook.
   */
  asWritten?(command: string): string;
}

/** The part of `normalEntry` that all clients share. */
export function withoutDefaults({ event, matcher, handler }: Registration, rules: EntryDefaults): Registration {
  const {
    ignored,
    defaults,
    ignoresMatcher,
    asWritten = (command) => command.replace(/^\.\/(?=[^/\s]*(\s|$))/, ''),
  } = rules;
  const fields = pickFields(
    withoutPowerShellPart(handler),
    (name) =>
      !ignored.includes(name) &&
      handler[name] !== false &&
      handler[name] !== defaults[name] &&
      !(name === 'timeout' && handler.async),
  );
  for (const name of ['command', 'commandWindows'])
    if (typeof fields[name] === 'string') fields[name] = asWritten(fields[name]);
  if (fields.commandWindows === fields.command) delete fields.commandWindows;
  return {
    event,
    matcher: ignoresMatcher || parseMatcher(matcher).kind === 'all' ? undefined : matcher,
    handler: fields,
  };
}
