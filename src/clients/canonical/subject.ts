import { type EventName, rulesOf } from '../../model/events.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import { knownSubjects } from './vocabulary.js';

/** Names that a matcher may match. For a regex the names are guesses, made by filling in its wildcards. */
function namesFor(match: string | undefined): string[] {
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') return matcher.names;
  const spelled = (match ?? '')
    .replace(/\((?:\?:)?([^|()]*)[^()]*\)\??/g, '$1')
    .replace(/(\.|\\w|\[[^\]]*\])[*+]/g, 'sample');
  return matcher.kind === 'regex' ? spelled.replace(/[$^\\]/g, '').split('|') : [];
}

/** The tool, or other subject, that matches the most of these hooks. When undefined, the sample's default is used. */
export function chooseSubject(
  event: EventName,
  steps: readonly { match?: string }[],
  seen: readonly string[],
): string | undefined {
  if (!rulesOf(event).matchField || steps.every(({ match }) => !match)) return undefined;
  const known = knownSubjects(event);
  // No client sends `bash` for `Bash`, so a hook with that matcher must not seem to work.
  const named = steps
    .flatMap(({ match }) => namesFor(match))
    .map((name) => known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  const candidates = [...new Set([...known, ...seen, ...named])];
  const scored = candidates.map((name) => ({
    name,
    matching: steps.filter(({ match }) => matches(match, name)).length,
  }));
  return scored.sort((a, b) => b.matching - a.matching)[0]?.name;
}
