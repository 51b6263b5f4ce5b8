import { dirname, join } from 'node:path';
import { realPath } from '../../../support/files.js';
import { tryParseJson } from '../../../support/json.js';
import { runTool } from '../../../support/tools.js';
import type { Disk } from '../../disk.js';
import type { Import } from './code.js';

/** Imports of modules beside the script. One that is not there may still be installed, which only Python can tell. */
export function pythonImports(file: string, skeleton: string, disk: Disk): Import[] {
  const folder = dirname(realPath(file));
  const editsPath = skeleton.includes('sys.path');
  return [...skeleton.matchAll(/^([ \t]*)(?:from|import) +([\w.]+)/gm)].flatMap(
    ({ 1: indent, 2: name = '', index: start }): Import[] => {
      const parts = name.replace(/^\./, '').split('.');
      const base = join(folder, ...parts);
      const path = [`${base}.py`, join(base, '__init__.py')].find((guess) => disk.isFile(guess));
      if (path || disk.stat(base)) return [{ name, start, path: path ?? base }];
      if (indent || editsPath || name.startsWith('.')) return [];
      const isLocal =
        parts.length > 1 && disk.list(join(folder, parts[0] ?? '')).some((entry) => entry.endsWith('.py'));
      return [{ name, start, problem: isLocal ? { text: 'does not exist', certain: true } : undefined }];
    },
  );
}

/** Compiles each text and looks for each module. Neither step runs the one or imports the other. */
const EXAMINE = `
import json, os, site, sys
from importlib.machinery import PathFinder
home = os.path.dirname(os.path.dirname(sys.executable))
sites = site.getsitepackages([sys.prefix, home]) + [site.getusersitepackages()]
paths, linked = sys.path + sites, ''
for folder in filter(os.path.isdir, sites):
    for entry in os.listdir(folder):
        if entry.endswith('.pth') or entry.startswith('__editable__') and entry.endswith('.py'):
            with open(os.path.join(folder, entry), errors='replace') as file:
                text = file.read()
            linked += text
            paths += [os.path.join(folder, line) for line in text.splitlines() if entry.endswith('.pth')]
def has(name):
    known = sys.builtin_module_names + tuple(getattr(sys, 'stdlib_module_names', ()))
    return name in known or repr(name) in linked or PathFinder.find_spec(name, paths) is not None
def examine(script):
    try:
        compile(script['text'], 'script', 'exec', dont_inherit=True)
    except SyntaxError as error:
        return {'error': {'message': error.msg, 'line': error.lineno or 1}, 'absent': []}
    return {'absent': [name for name in script['modules'] if not has(name.split('.')[0])]}
print(json.dumps([examine(script) for script in json.loads(sys.stdin.buffer.read())]))
`;

export interface PythonReport {
  error?: { message: string; line: number };
  absent: string[];
}

/** Undefined when this Python gives no answer. `-I -S` keep it from loading anything but its standard library. */
export async function askPython(
  python: string,
  scripts: readonly { text: string; modules: string[] }[],
): Promise<PythonReport[] | undefined> {
  const result = await runTool(python, ['-I', '-S', '-B', '-c', EXAMINE], { input: JSON.stringify(scripts) });
  const answer = 'stdout' in result ? tryParseJson(result.stdout) : undefined;
  return Array.isArray(answer) ? (answer as unknown as PythonReport[]) : undefined;
}
