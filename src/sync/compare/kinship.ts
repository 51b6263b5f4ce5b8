import { posixPart } from '../../clients/common/powershell-part.js';
import type { Registration } from '../../model/registration.js';
import { basename } from '../../support/path.js';
import { slug } from '../naming/words.js';

const SCRIPT = /([\p{L}\p{N}_][\p{L}\p{N}_.-]*)\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|go|ps1)(?![\w.])/u;
const FILLER = /^(sh|bash|node|python\d?|npx|bunx|bun|uv|uvx|run|env|exec|command|cd|if|then|test)$/;

/** What an edit of an entry's folder, arguments or text leaves as it is: the name of its script or its program. */
export function kinOf({ event, handler: { type, command, args, name } }: Registration): string {
  if (typeof name === 'string' && slug(name)) return slug(name);
  if (typeof command !== 'string') return slug(`${event} ${type}`);
  const line = [posixPart(command), ...(Array.isArray(args) ? args : [])].join(' ');
  const program = line
    .split(/\s+/)
    .map((word) => basename(word.replace(/["']/g, '')))
    .find((word) => /^\p{L}[\p{L}\p{N}_.-]*$/u.test(word) && !FILLER.test(word));
  return slug(SCRIPT.exec(line)?.[1] ?? program ?? '') || slug(event);
}
