import type { Code } from '../../analysis/scripts/code.js';
import type { Value } from './values.js';

/** The variables of a module, a function, a class's body or a block. */
export class Scope {
  readonly variables = new Map<Value, Value>();
  /** The names that Python's `global` and `nonlocal` lend from another scope. */
  borrowed?: Map<string, Scope>;

  constructor(
    readonly type: 'module' | 'function' | 'class' | 'block',
    readonly code: Code,
    readonly parent?: Scope,
  ) {}

  inner(type: Scope['type']): Scope {
    return new Scope(type, this.code, this);
  }

  holderOf(name: string): Scope | undefined {
    return this.borrowed?.get(name) ?? (this.variables.has(name) ? this : this.parent?.holderOf(name));
  }

  get(name: string): Value {
    return this.holderOf(name)?.variables.get(name);
  }

  get function(): Scope {
    return this.type === 'block' && this.parent ? this.parent.function : this;
  }

  get module(): Scope {
    return this.parent?.module ?? this;
  }
}
