// The id by which every command knows an entry, and which it gets in a baseline.

import type { Registration } from '../../model/registration.js';
import { jobOf } from './job.js';
import { gist, slug } from './words.js';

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

/** An entry's id where no other hook has it. */
export const nameHook = (entry: Registration) => takeName([jobOf(entry).name], new Set());

/**
 * Gives each entry an id that is not taken. Where the plain name is, the id ends with what tells the entry from the one
 * that has it. `origin` says where the entry comes from, such as its plugin or its client.
 */
export function hookNamer(ids: Iterable<string>): (entry: Registration, origin?: string) => string {
  const taken = new Set(ids);
  const holders = new Map<string, string[]>();
  return (entry, origin = '') => {
    const { name, details } = jobOf(entry);
    const marks = [slug(origin), ...details, gist(entry.matcher ?? '', 2), slug(entry.event)];
    const endings = marks.filter((mark) => mark && !name.includes(mark) && !holders.get(name)?.includes(mark));
    if (!taken.has(name)) holders.set(name, marks);
    return takeName([name, ...endings.map((ending) => `${name}-${ending}`)], taken);
  };
}
