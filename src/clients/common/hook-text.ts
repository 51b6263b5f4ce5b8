import { readFileSync } from 'node:fs';
import type { Registration } from '../../model/registration.js';
import { statOf } from '../../support/files.js';
import { toList } from '../../support/json.js';
import { dirname, resolve } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';

const SCRIPT_BYTES = 256 * 1024;

/** Whether the command of an entry in `file`, or a script that it names, has this text. */
export function hookMentions(pattern: RegExp, { handler }: Registration, file: string, project: string): boolean {
  const { command, args, cwd } = handler;
  const line = [command, ...toList(args)].join(' ');
  const files = line.split(/\s+/).map((word) =>
    resolve(
      project,
      typeof cwd === 'string' ? cwd : '.',
      word
        .replace(/["']/g, '')
        .replace(/^(~|\$\{?HOME\}?)(?=\/)/, homeFolder)
        .replace(/^\$\{?\w+_PROJECT_DIR\}?/, () => project)
        .replace(/^\$\{?\w+_HOOK_DIR\}?/, () => dirname(file)),
    ),
  );
  const scripts = files.filter((path) => statOf(path)?.isFile() && (statOf(path)?.size ?? 0) < SCRIPT_BYTES);
  return [line, ...scripts.map((path) => readFileSync(path, 'latin1'))].some((text) => pattern.test(text));
}
