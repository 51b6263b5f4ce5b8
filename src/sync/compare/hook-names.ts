import { basename } from 'node:path';
import type { Registration } from '../../model/registration.js';

const SCRIPT = /([\p{L}\p{N}_][\p{L}\p{N}_.-]*)\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|go|ps1)(?![\w.])/u;
const FILLER = /^(sh|bash|node|python\d?|npx|bunx|bun|uv|uvx|run|env|exec|command|cd|if|then|test)$/;

function slug(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40)
    .replace(/^-|-$/g, '');
}

function stem({ event, handler: { type, command, args, name } }: Registration): string {
  if (typeof name === 'string' && slug(name)) return slug(name);
  if (typeof command !== 'string') return slug(`${event} ${type}`);
  const line = [command, ...(Array.isArray(args) ? args : [])].join(' ');
  const program = line
    .split(/\s+/)
    .map((word) => basename(word.replace(/["']/g, '')))
    .find((word) => /^\p{L}[\p{L}\p{N}_.-]*$/u.test(word) && !FILLER.test(word));
  return slug(SCRIPT.exec(line)?.[1] ?? program ?? '') || slug(event);
}

/** An id for an entry, made from its script's name, that is not in `taken`. It is added there. */
export function nameHook(entry: Registration, taken: Set<string>): string {
  const found = stem(entry);
  // YAML would read these as something other than text.
  const base = /^(\d[\dexo-]*|true|false|null|constructor)$/.test(found) ? `hook-${found}` : found;
  const candidates = [base, `${base}-${slug(entry.event)}`];
  let id = candidates.find((candidate) => !taken.has(candidate));
  for (let number = 2; !id; number++) id = taken.has(`${base}-${number}`) ? undefined : `${base}-${number}`;
  taken.add(id);
  return id;
}
