// Random values and edits for the property tests of the file editors.
import fc from 'fast-check';

export const SEEDED = { seed: 20261225, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };

const AWKWARD = [
  ...['', ' ', 'true', 'null', '1.0', '007', '~', '- x', 'a: b', 'a #b', '#', '*x', '&x', '[a, b]', '{}', '---'],
  ...[
    '"',
    "'",
    '\\',
    'a\nb',
    'tab\t',
    '\u001b[0m',
    '\u0085',
    '日本語',
    '😀',
    'Bash(npm run test:*)',
    '// x',
    '/* x */',
  ],
];

export const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ maxLength: 8 }));
const key = fc.oneof(fc.constantFrom('a', 'b', 'c', 'on', 'env', 'a.b', 'two words', '2', 'é', 'constructor'), text);

/** JSON values. Without `nulls`, those that TOML can hold. */
export function values({ nulls = true } = {}) {
  const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(1.5), ...(nulls ? [fc.constant(null)] : []));
  const mapOf = (value) =>
    fc
      .array(fc.tuple(key, value), { maxLength: 4 })
      .map((pairs) => Object.fromEntries(pairs.filter(([name]) => name !== '__proto__')));
  const nest = (inner) => fc.oneof(scalar, fc.array(inner, { maxLength: 3 }), mapOf(inner));
  return { value: nest(nest(scalar)), map: mapOf(nest(nest(scalar))) };
}

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function change(node, { way: [step, ...way], action, name, value }) {
  if (Array.isArray(node)) {
    const at = (step ?? 0) % (node.length + 1);
    return action === 'remove' ? node.toSpliced(at, 1) : node.toSpliced(at, action === 'add' ? 0 : 1, value);
  }
  if (!isMap(node)) return value;
  const chosen = Object.keys(node)[(step ?? 0) % Object.keys(node).length];
  if (chosen !== undefined && way.length > 0)
    return { ...node, [chosen]: change(node[chosen], { way, action, name, value }) };
  if (action === 'remove') return Object.fromEntries(Object.entries(node).filter(([other]) => other !== chosen));
  return { ...node, [action === 'add' ? name : (chosen ?? name)]: value };
}

/** A map, and the same map after a few edits anywhere in it. */
export function editedMaps(options) {
  const { value, map } = values(options);
  const edit = fc.record({
    way: fc.array(fc.nat(5), { minLength: 1, maxLength: 3 }),
    action: fc.constantFrom('add', 'set', 'remove'),
    name: key.filter((name) => name !== '__proto__'),
    value,
  });
  return fc
    .tuple(map, fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([before, edits]) => ({ before, after: edits.reduce(change, before) }));
}
