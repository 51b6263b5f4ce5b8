import type { Place } from '../support/errors.js';
import { valueAt } from '../support/json.js';
import type { Baseline } from './load.js';

/** Where a hook is declared: in the last layer that says what it runs. A later one may only adjust it. */
export function declarationOf({ layers }: Baseline, id: string): Place | undefined {
  const has = (...keys: string[]) =>
    layers.findLast(({ value }) => keys.some((key) => valueAt(value, ['hooks', id, key])));
  const found = (has('run', 'use') ?? has('on') ?? has('clients'))?.locate(['hooks', id]);
  return found && { file: found.file, line: found.line };
}
