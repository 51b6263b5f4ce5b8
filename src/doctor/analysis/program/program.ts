// A Python, JavaScript or TypeScript program: a script with the modules that it imports.

import { realPath } from '../../../support/files.js';
import type { Disk } from '../../disk.js';
import { blanked, type Code, type Import, type Language, sourceText } from '../scripts/code.js';
import { isModule, javascriptImport, javascriptPath } from '../scripts/javascript.js';
import { pythonImport, pythonPath, pythonRoots, relativeImportInScript } from '../scripts/python.js';
import { runsOf, usesOf } from './effects.js';
import { exitsOf } from './exits.js';
import { Flow, type Loader } from './flow.js';
import { fieldReadsOf, keysOf, variableReadsOf } from './input.js';
import { javascriptTree } from './javascript-tree.js';
import { outputOf } from './output.js';
import { type Located, placesOf } from './places.js';
import { pythonTree } from './python-tree.js';
import { sleepsOf } from './sleeps.js';
import { descendants } from './tree.js';
import type { Module } from './values.js';

/** A hook that imports more than this is an application, of which only the nearest parts are followed. */
const MODULE_LIMIT = 40;

export function withoutComments({ text, tree }: Module): string {
  let [bare, from] = ['', 0];
  for (const { start, end } of tree.comments.toSorted((a, b) => a.start - b.start)) {
    if (start < from) continue;
    bare += text.slice(from, start) + blanked(text.slice(start, end));
    from = end;
  }
  return bare + text.slice(from);
}

/** Parses each file once, for all the programs that use it. */
export class ProgramReader {
  private readonly modules = new Map<string, Module | undefined>();

  constructor(private readonly disk: Disk) {}

  private parse(file: string | undefined, text: string, language: Language, asModule?: boolean): Module {
    const tree = language === 'python' ? pythonTree(text) : javascriptTree(file, text, asModule);
    return { kind: 'module', file, language, text, tree };
  }

  private module(file: string, language: Language): Module | undefined {
    if (!this.modules.has(file)) {
      // A Python package needs no __init__.py.
      const text = /\.(json|node)$/.test(file) ? undefined : this.disk.isFile(file) ? sourceText(file, this.disk) : '';
      this.modules.set(file, text === undefined ? undefined : this.parse(file, text, language));
    }
    return this.modules.get(file);
  }

  private loader(entry: Module, roots: readonly string[]): Loader {
    const loaded = new Map<string, Module | undefined>();
    const paths = new Map<string, string | undefined>();
    if (entry.file) loaded.set(realPath(entry.file), entry);
    const find = ({ file, language }: Module, name: string, part?: string) => {
      if (!file) return undefined;
      if (language !== 'python') return part ? undefined : javascriptPath(file, name, this.disk);
      return part && !file.endsWith('__init__.py')
        ? undefined
        : pythonPath(file, name + (part ?? ''), roots, this.disk);
    };
    return (from, name, part) => {
      const key = [from.file, name, part].join();
      if (!paths.has(key)) paths.set(key, find(from, name, part));
      const path = paths.get(key);
      if (path && !loaded.has(path) && loaded.size < MODULE_LIMIT) loaded.set(path, this.module(path, from.language));
      return path ? loaded.get(path) : undefined;
    };
  }

  private imports(module: Module, entry: Module, roots: readonly string[], underNode: boolean): Import[] {
    const { file, language, tree } = module;
    if (!file) return [];
    const editsPath = [entry, module].some(({ text }) => /sys\.path\b|addsitedir/.test(text));
    const nodes = descendants(tree.body.statements, true).filter((node) => node.kind === 'import');
    return nodes.flatMap((node) =>
      language === 'python'
        ? (module === entry && relativeImportInScript(module.text, node)) ||
          pythonImport(file, { ...node, isOptional: node.isOptional || editsPath }, roots, this.disk)
        : javascriptImport(file, module.text, node, underNode, this.disk),
    );
  }

  /** A program as it is written, without the analysis of its values, which takes most of the time. */
  outline(file: string | undefined, text: string, language: Language, underNode = false) {
    const entry = this.parse(file, text, language, file && underNode ? isModule(file, this.disk) : undefined);
    const roots = file && language === 'python' ? pythonRoots(file, text, this.disk) : [];
    return { entry, roots, load: this.loader(entry, roots) };
  }

  /** The script's own code comes first. `underNode` is false for runners such as bun, which take more than Node does. */
  read(file: string | undefined, text: string, language: Language, underNode = false): [Code, ...Code[]] {
    const { entry, roots, load } = this.outline(file, text, language, underNode);
    const flow = new Flow(entry, load);
    const places = placesOf(flow);
    const { prints, replies } = outputOf(places, flow);
    const [exits, reads, variables] = [
      exitsOf(places, flow),
      fieldReadsOf(places, flow),
      variableReadsOf(places, flow),
    ];
    const [uses, runs, keys] = [usesOf(places, flow), runsOf(places, flow), keysOf(places, flow)];
    const sleeps = sleepsOf(places, flow);
    const codeOf = (module: Module): Code => {
      const own = <Fact extends { start: number }>(facts: readonly Located<Fact>[]) =>
        facts
          .filter((each) => each.module === module)
          .map(({ fact }) => fact)
          .sort((a, b) => a.start - b.start);
      return {
        file: module.file,
        language,
        text: module.text,
        bare: withoutComments(module),
        program: { module, flow },
        parseError: module.tree.error,
        exits: own(exits),
        prints: own(prints),
        replies: own(replies),
        reads: own(reads),
        keys,
        variables: own(variables),
        uses: own(uses),
        runs: own(runs),
        sleeps: own(sleeps),
        imports: this.imports(module, entry, roots, underNode && module === entry),
      };
    };
    const modules = [...flow.frames.keys()]
      .filter((owner) => owner.kind === 'module')
      .filter((each) => each !== entry && each.text);
    return [codeOf(entry), ...modules.map(codeOf)];
  }
}
