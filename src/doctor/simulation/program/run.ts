// Simulates a Python, JavaScript or TypeScript program, with the modules that it imports.

import { dirname, join } from '../../../support/path.js';
import type { Loader } from '../../analysis/program/flow.js';
import { EXPORTS } from '../../analysis/program/tree.js';
import type { Module } from '../../analysis/program/values.js';
import type { Code } from '../../analysis/scripts/code.js';
import type { Ending, Process, World } from '../world.js';
import { Evaluator } from './evaluate.js';
import { Events } from './events.js';
import { javascript } from './javascript.js';
import { Machine } from './machine.js';
import { memberOf } from './members.js';
import { parseJson } from './notation.js';
import { python } from './python.js';
import { Scope } from './scope.js';
import { Jump } from './statements.js';
import { readFile } from './system.js';
import { Exited, fieldOf, isA, Table, Thrown, type Value } from './values.js';

/** What a language supplies. Each gives undefined for a name that is not modelled. */
export interface Runtime {
  global(name: string, scope: Scope): Value;
  library(name: string): Value;
}

export interface Outline {
  entry: Module;
  load: Loader;
}

class Program {
  private readonly events: Events;
  private readonly runtime: Runtime;
  private readonly evaluator: Evaluator;
  private readonly modules = new Map<Module, Scope>();
  private readonly moduleOf = new Map<Code, Module>();
  private readonly libraries = new Map<string, Value>();

  constructor(
    private readonly machine: Machine,
    private readonly outline: Outline,
  ) {
    this.events = new Events(machine);
    this.runtime = machine.isPython
      ? python(machine)
      : javascript(machine, this.events, (name) => this.load(name, machine.place.code));
    this.evaluator = new Evaluator(machine, {
      events: this.events,
      global: (name, scope) => this.runtime.global(name, scope) ?? machine.unsupported(`the name ${name}`),
      import: ({ name, isStar }, scope) => {
        const loaded = this.load(name, scope.code);
        if (isStar && !isA(loaded, 'module')) machine.unsupported('a star import');
        if (isStar && loaded instanceof Table)
          for (const [key, value] of loaded.entries) if (!/^[_#]/.test(String(key))) scope.variables.set(key, value);
        // Python's `import a.b` also names `a`.
        const [top = ''] = name.split('.');
        if (machine.isPython && top && top !== name && !scope.holderOf(top))
          scope.variables.set(top, this.load(top, scope.code));
        return loaded;
      },
    });
  }

  private enter(module: Module, from: Code): Scope {
    const known = this.modules.get(module);
    if (known) return known;
    if (module.tree.error) this.machine.unsupported('code that does not parse');
    const { file, text } = module;
    const scope = new Scope('module', module === this.outline.entry ? from : { ...from, file, text, bare: text });
    this.moduleOf.set(scope.code, module);
    this.modules.set(module, scope);
    try {
      this.evaluator.run(module.tree.body.written, scope);
    } catch (jump) {
      if (!(jump instanceof Jump)) throw jump;
    }
    return scope;
  }

  private load(name: string, from: Code, part?: string): Value {
    const { machine, libraries } = this;
    const module = this.outline.load(this.moduleOf.get(from) ?? this.outline.entry, name, part);
    if (!module && /^[./].*\.json$/.test(name))
      return parseJson(readFile(name.startsWith('/') ? name : join(dirname(from.file ?? ''), name), machine), machine);
    if (!module) {
      if (!libraries.has(name))
        libraries.set(name, this.runtime.library(name) ?? machine.unsupported(`the module ${name} ${part ?? ''}`));
      const library = libraries.get(name);
      if (library instanceof Table && !machine.isPython) library.entries.set('default', library);
      return library;
    }
    const scope = this.enter(module, from);
    const exported = scope.get(EXPORTS);
    if (!machine.isPython && !/^export\b/m.test(module.text)) return exported;
    const missing = (key: string) =>
      machine.isPython
        ? this.load('.', scope.code, key)
        : key === 'default'
          ? exported
          : memberOf(exported, key, machine);
    return Object.assign(new Table('module', scope.variables), {
      missing,
      call: typeof exported === 'function' ? exported : undefined,
    });
  }

  run(): Ending {
    const { machine } = this;
    const { code } = machine.place;
    const scope = this.enter(this.outline.entry, code);
    this.events.finish();
    const status = machine.isPython ? 0 : fieldOf(this.runtime.global('process', scope), 'exitCode');
    return { status: machine.number(status ?? 0), place: { code, start: Math.max(0, code.text.trimEnd().length - 1) } };
  }
}

function endingOf({ value, place }: Thrown, machine: Machine): Ending {
  const isExit = value instanceof Table && value.lineage.includes(machine.errorType('SystemExit'));
  const code = isExit ? (fieldOf(value, 'code') ?? 0) : undefined;
  if (isExit && typeof code !== 'string') return { status: machine.number(code) & 255, place };
  const name = machine.isPython && !isExit && value instanceof Table ? `${fieldOf(value.parent, '__name__')}: ` : '';
  const text = name + machine.text(value);
  machine.process.stderr({ text: `${text}\n`, place });
  return { status: 1, place, crash: isExit ? undefined : text };
}

/** `process.args` are the arguments after the script's name. */
export function runProgram(code: Code, outline: Outline, process: Process, world: World): Ending {
  const machine = new Machine({ code, start: 0 }, { ...process, env: { ...process.env } }, world);
  try {
    return new Program(machine, outline).run();
  } catch (end) {
    if (end instanceof Exited || end instanceof Thrown) machine.expectOrder();
    if (end instanceof Exited) return { status: end.status & 255, place: end.place };
    if (end instanceof Thrown) return endingOf(end, machine);
    throw end;
  }
}
