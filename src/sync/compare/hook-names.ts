import { posixPart } from '../../clients/common/powershell-part.js';
import type { Registration } from '../../model/registration.js';
import { basename } from '../../support/path.js';

const SCRIPT = /([\p{L}\p{N}_][\p{L}\p{N}_.-]*)\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|go|ps1)(?![\w.])/u;
const FILLER = /^(sh|bash|node|python\d?|npx|bunx|bun|uv|uvx|run|env|exec|command|cd|if|then|test)$/;

export function slug(text: string): string {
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
  const line = [posixPart(command), ...(Array.isArray(args) ? args : [])].join(' ');
  const program = line
    .split(/\s+/)
    .map((word) => basename(word.replace(/["']/g, '')))
    .find((word) => /^\p{L}[\p{L}\p{N}_.-]*$/u.test(word) && !FILLER.test(word));
  return slug(SCRIPT.exec(line)?.[1] ?? program ?? '') || slug(event);
}

/** The first of these names that is not in `taken`, or else the first with a number. It is added there. */
export function takeName(wanted: readonly string[], taken: Set<string>): string {
  // YAML would read these as something other than text.
  const names = wanted.map((name) =>
    /^(\d[\dexo-]*|true|false|null|constructor)$/.test(name) ? `hook-${name}` : name,
  );
  let id = names.find((name) => !taken.has(name));
  for (let number = 2; !id; number++) id = taken.has(`${names[0]}-${number}`) ? undefined : `${names[0]}-${number}`;
  taken.add(id);
  return id;
}

/** The name by which diff and doctor know an entry that is not the baseline's. Users write it down, so it must not change. */
export function nameHook(entry: Registration, taken: Set<string>): string {
  const base = takeName([stem(entry)], new Set());
  return takeName([base, `${base}-${slug(entry.event)}`], taken);
}
