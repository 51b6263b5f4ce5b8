import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Registration } from '../../model/registration.js';
import { statOf } from '../../support/files.js';
import { toList } from '../../support/json.js';
import { homeFolder } from '../../support/paths.js';

const PARENT_ID = /\$\{?PPID\b|\bgetppid\b|\.ppid\b/;
const SCRIPT_BYTES = 256 * 1024;

/**
 * Whether a hook's command, or a script that it names, asks for its parent's process id. Hooks use that to tell
 * sessions apart, and behind hookctl the parent is a new dispatcher each time.
 */
export function readsParentId({ handler: { command, args } }: Registration, project: string): boolean {
  const line = [command, ...toList(args)].join(' ');
  const files = line.split(/\s+/).map((word) =>
    resolve(
      project,
      word
        .replace(/["']/g, '')
        .replace(/^(~|\$\{?HOME\}?)(?=\/)/, homeFolder)
        .replace(/^\$\{?\w+_PROJECT_DIR\}?/, '.'),
    ),
  );
  const scripts = files.filter((file) => statOf(file)?.isFile() && (statOf(file)?.size ?? 0) < SCRIPT_BYTES);
  return [line, ...scripts.map((file) => readFileSync(file, 'latin1'))].some((text) => PARENT_ID.test(text));
}
