// The words that a hook's id is made of.

import { CLIENT_IDS } from '../../model/clients.js';
import type { Registration } from '../../model/registration.js';
import { basename, extname } from '../../support/path.js';

/** Names that any hook's script, folder or subcommand might have. */
const GENERIC =
  /^(hooks?|handlers?|index|main|init|app|run|exec|entry|cli|scripts?|s?bin|cmd|dist|build|out|src|lib|tools|utils?|node|modules|local|share|config|usr|opt|tmp|project|api|events?|code|current|latest|v?\d+|)$/;
const IN_EVENTS =
  /^(on|pre|post|before|after|tool|use|session|start|end|stop|user|prompt|submit|(sub)?agent|compact|compress|notification|permission|request|failure)$/;
const FILLER =
  /^(an?|the|you|your|are|is|were|was|be|been|has|have|it|its|this|that|these|if|whether|to|of|in|on|for|with|and|or|do|does|did|not|no|all|any|please|should|must|blocked|denied|error|warning|arguments)$/;

export function slug(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
}

export const fileStem = (path: string) => slug(basename(path, extname(path)));

export const isClientName = (word: string) => [...CLIENT_IDS, 'github'].includes(word);

export const isGeneric = (name: string) => name.split('-').every((word) => GENERIC.test(word) || isClientName(word));

/** Whether a name only repeats when the hook runs, as `pre-tool-use` does. */
export function saysWhen(name: string, { event, matcher = '' }: Registration): boolean {
  const own = slug(`${name.includes(slug(event)) ? event : ''} ${/^[\w|]*$/.test(matcher) ? matcher : ''}`).split('-');
  const [joined, words] = [slug(event).replaceAll('-', ''), name.split('-')];
  return words.every((word) => IN_EVENTS.test(word) || own.includes(word) || word === joined || isGeneric(word));
}

/** An id is printed and committed, so it takes no word that could be a token. */
export const isPlainWord = (word: string) => /^-{0,2}(\p{Ll}{1,16}(\d\p{Ll}?)?([_:-]|$)){1,5}$/u.test(word);

/** The first few words of a text that say something. */
export function gist(text: string, amount = 3): string {
  const words = text
    .split(/[\s"'`,:;.!?()[\]{}|*]+/)
    .filter((word) => /^\p{L}{2,16}(-\p{L}{2,16})?$/u.test(word))
    .map((word) => word.toLowerCase());
  return slug(
    words
      .filter((word) => !FILLER.test(word))
      .slice(0, amount)
      .join(' '),
  );
}
