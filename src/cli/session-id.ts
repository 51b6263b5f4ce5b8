import { UserError } from '../support/errors.js';
import { someOf } from '../support/text.js';

/** The id that `--session` means: itself, or the only one with that prefix. Undefined if none matches. */
export function oneSession(named: string, ids: readonly string[]): string | undefined {
  const matching = [...new Set(ids.filter((id) => id.startsWith(named)))];
  if (matching.includes(named)) return named;
  if (matching.length > 1)
    throw new UserError(`Several sessions match. Name one with --session: ${someOf(matching, 10)}`);
  return matching[0];
}
