// Whether shell code may make a file itself, before it runs or sources it.

import type { Call, Trace } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { basename, dirname, resolve } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import type { Disk } from '../disk.js';
import type { Launch } from './launches.js';

/** These commands take paths, but create no file. */
const MAKES_NONE = /^(\[|test|echo|printf|cat|cd|pushd|ls|chmod|mkdir|rm|source|\.|(ba|da|z)?sh|node)$/;
/** These commands write to folders that their arguments do not name. */
const BUILDS = /^(uv|poetry|pdm|pipenv|npm|npx|pnpm|yarn|bun|tsc|make|just|cargo|go)$/;

export function mayBeMade({ call, path }: Launch, { calls, redirects }: Trace, disk: Disk, base = '/'): boolean {
  if (!path) return false;
  const leadsToIt = (name: string, folder: string) => {
    const named = resolve(base, folder, name);
    return isKnown(named) && isInside(named, path) && !disk.stat(named);
  };
  const makes = ({ values: [program = '', ...args], folder }: Call) =>
    (BUILDS.test(basename(program)) && !disk.stat(dirname(path))) ||
    (!MAKES_NONE.test(basename(program)) && args.some((arg) => leadsToIt(arg.replace(/^--[\w-]+=/, ''), folder)));
  return (
    redirects.some(({ operator, target, folder }) => operator.includes('>') && leadsToIt(target, folder)) ||
    calls.slice(0, calls.indexOf(call)).some(makes)
  );
}
