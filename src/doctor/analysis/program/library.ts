// What the libraries of Python, Node, Bun and Deno do to the values that matter to a hook.

import type { NodeOf } from './tree.js';
import { ANYTHING, across, NOTHING, only, STDIN_TEXT, UNKNOWN_VALUE, type Value, type Values } from './values.js';

export const STDIN = /^(sys|process|Bun|Deno)\.stdin(\.(buffer|readable|fd))?$/;
export const ENVIRONMENT = /^(os\.environ|(process|Bun|Deno)\.env)$/;
export const GETS_VARIABLE = /^(os\.getenv|(os\.environ|Deno\.env)\.get)$/;
const KEEPS_TEXT =
  /^(toString|trim(Start|End)?|[lr]?strip|decode|encode|replace(All)?|slice|removeprefix|resolve|expanduser)$/;
const PASSES_FIRST =
  /^(String|str|Number|int|Response|Promise\.resolve|asyncio\.run|Object\.(freeze|assign)|io\.TextIOWrapper|dict)$/;
const PASSES_LAST = /^((os\.)?path\.(join|resolve|expanduser|abspath)|pathlib\.Path|(typing\.)?cast)$/;
const READS_STREAM = /^(fs\.(promises\.)?readFile(Sync)?|stream\/consumers\.(text|buffer))$/;

/** What the library's rules need from the calling analysis. */
export interface Caller {
  named(kind: 'library' | 'input' | 'variable', name: string): Value;
  /** One value for each call, the same every time. */
  made(kind: 'json' | 'resolver', call: NodeOf<'call'>): Value;
  invoke(callees: Values, args: readonly Values[]): Values;
  itemsOf(values: Values): Values;
  settled(call: NodeOf<'call'>): Values;
}

export const isStdinStream = (value: Value) =>
  value === STDIN_TEXT || (value.kind === 'library' && STDIN.test(value.name));

function isStdin(value: Value): boolean {
  if (value.kind === 'literal') return value.value === 0 || value.value === '/dev/stdin';
  return isStdinStream(value);
}

const hasStdin = (values: Values) => [...values].some(isStdin);

function parsed(texts: Values, caller: Caller): Values {
  return across(texts, (text) => {
    if (isStdinStream(text)) return only(caller.named('input', ''));
    // For example, the '' that a buffer starts as, or a default of '{}'.
    return text.kind === 'literal' || text.kind === 'text' ? NOTHING : ANYTHING;
  });
}

function streamMethod(
  stream: Value,
  method: string,
  [first = NOTHING, second = NOTHING]: readonly Values[],
  caller: Caller,
) {
  if (/^(read|readline|text)$/.test(method)) return only(STDIN_TEXT);
  if (method === 'json') return only(caller.named('input', ''));
  const getsText = [...first].some((event) => event.kind === 'literal' && /^(data|line)$/.test(String(event.value)));
  if (method === 'on' || method === 'once') caller.invoke(second, [getsText ? only(STDIN_TEXT) : ANYTHING]);
  return only(stream);
}

/** The result of a library's function. Undefined when there is no rule for it. */
export function callLibrary(
  name: string,
  args: readonly Values[],
  call: NodeOf<'call'>,
  caller: Caller,
): Values | undefined {
  const [first = NOTHING] = args;
  const [, owner = '', method = ''] = /^(.*)\.(\w+)$/.exec(name) ?? [];
  if (STDIN.test(owner)) return streamMethod(caller.named('library', owner), method, args, caller);
  if (/^(JSON\.parse|(or|u)?json\.loads?|stream\/consumers\.json)$/.test(name)) return parsed(first, caller);
  if (/^(JSON\.stringify|(or|u)?json\.dumps)$/.test(name)) return only(caller.made('json', call));
  if (READS_STREAM.test(name))
    return across(first, (source) => only(source !== STDIN_TEXT && isStdin(source) ? STDIN_TEXT : UNKNOWN_VALUE));
  if (name === 'input') return only(STDIN_TEXT);
  if (name === 'readline.createInterface' || (name === 'open' && hasStdin(first)))
    return only(caller.named('library', 'process.stdin'));
  if (name === 'Buffer.concat') return caller.itemsOf(first);
  if (PASSES_FIRST.test(name) || name === 'Buffer.from') return first;
  if (PASSES_LAST.test(name)) return args.at(-1) ?? ANYTHING;
  if (name !== 'Promise') return undefined;
  caller.invoke(first, [only(caller.made('resolver', call)), ANYTHING]);
  return caller.settled(call);
}

/** The result of a method that texts, lists or promises have. Undefined when it is none of those. */
export function callMethod(
  receiver: Value,
  method: string,
  [first = NOTHING]: readonly Values[],
  caller: Caller,
): Values | undefined {
  const isText = ['stdin', 'json', 'literal', 'text', 'variable', 'input'].includes(receiver.kind);
  if (receiver === STDIN_TEXT || (isText && KEEPS_TEXT.test(method))) return only(receiver);
  if (receiver.kind === 'literal' && method === 'format') return new Set([receiver, UNKNOWN_VALUE]);
  if (method !== 'join') return undefined;
  const items = caller.itemsOf(receiver.kind === 'list' ? only(receiver) : first);
  return across(items, (item) =>
    item === STDIN_TEXT
      ? only(item)
      : item.kind === 'literal' || item.kind === 'text'
        ? new Set([item, UNKNOWN_VALUE])
        : ANYTHING,
  );
}
