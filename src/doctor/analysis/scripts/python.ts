import { realPath } from '../../../support/files.js';
import { tryParseJson } from '../../../support/json.js';
import { dirname, join } from '../../../support/path.js';
import { ancestors } from '../../../support/paths.js';
import { runTool } from '../../../support/tools.js';
import type { Disk } from '../../disk.js';
import type { NodeOf } from '../program/tree.js';
import type { Import } from './code.js';

/** The script's own folder. For one that edits `sys.path`, also those above it and the ones in them that it names. */
export function pythonRoots(file: string, text: string, disk: Disk): string[] {
  const folder = dirname(realPath(file));
  if (!text.includes('sys.path')) return [folder];
  const isNamed = (name: string) => ['"', "'"].some((quote) => text.includes(name + quote));
  return ancestors(folder)
    .slice(0, 3)
    .flatMap((each) => [
      each,
      ...disk
        .list(each)
        .filter(isNamed)
        .map((name) => join(each, name)),
    ]);
}

/** The file of a module of the project. For a package it is the __init__.py, which need not exist. */
export function pythonPath(file: string, name: string, roots: readonly string[], disk: Disk): string | undefined {
  const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(name) ?? [];
  const bases = dots ? [join(dirname(realPath(file)), '../'.repeat(dots.length - 1))] : roots;
  for (const base of bases.map((each) => join(each, ...rest.split('.')))) {
    if (rest && disk.isFile(`${base}.py`)) return `${base}.py`;
    if (disk.stat(base)?.isDirectory() && disk.list(base).some((entry) => /^[^.]+(\.py)?$/.test(entry)))
      return join(base, '__init__.py');
  }
  return undefined;
}

/** A module that is not beside the script may still be installed, which only Python can tell. */
export function pythonImport(file: string, node: NodeOf<'import'>, roots: readonly string[], disk: Disk): Import[] {
  const { name, start, isOptional } = node;
  const path = pythonPath(file, name, roots, disk);
  if (path) return [{ name, start, path }];
  if (isOptional || name.startsWith('.')) return [];
  const [top = '', ...parts] = name.split('.');
  const folder = join(roots[0] ?? '', top);
  const isLocal = parts.length > 0 && disk.list(folder).some((entry) => entry.endsWith('.py'));
  const problem = { text: 'does not exist', certain: true, path: `${join(folder, ...parts)}.py` };
  return [{ name, start, problem: isLocal ? problem : undefined }];
}

/** A file that is run by its path belongs to no package, whatever is beside it. */
export function relativeImportInScript(
  text: string,
  { name, start, isOptional }: NodeOf<'import'>,
): Import | undefined {
  if (isOptional || !name.startsWith('.') || /__package__|__name__ *==[\s\S]*\nfrom \./.test(text)) return undefined;
  const fix = 'Import it without the leading dot, or run the script with python -m.';
  return {
    name,
    start,
    problem: { text: 'a script that is run by its path cannot import relatively', certain: true, fix },
  };
}

/** Compiles each text and looks for each module, without running or importing anything. */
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
