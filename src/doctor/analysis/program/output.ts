// What a program prints.

import { UNKNOWN } from '../../../shell/values.js';
import type { Print, Reply } from '../scripts/code.js';
import { repliesInText } from '../scripts/replies.js';
import { leaves } from './exits.js';
import type { Flow } from './flow.js';
import { calls, functionCalled, type Located, type PlacedNode, positionOf } from './places.js';
import type { Node, NodeOf } from './tree.js';
import { constantOf, type Value, type Values } from './values.js';

const TO_STDOUT = /^(console\.(log|info|debug)|(sys|process|Bun)\.stdout(\.buffer)?\.write)$/;
const TO_STDERR = /^(console\.(error|warn)|(sys|process|Bun)\.stderr(\.buffer)?\.write)$/;
const REDIRECTABLE = /^(sys\.stdout|console\.(log|info|debug)|process\.stdout\.write)$/;
const WRITES_TO_FIRST = /^(fs\.write(File)?Sync|Bun\.write|os\.write)$/;

/** The texts that an expression may evaluate to, with a mark for each part that is computed. */
export function textsOf(values: Values, flow: Flow, depth = 3): string[] {
  const textOf = (value: Value): string => {
    if (value.kind === 'literal') return String(value.value);
    if (value.kind !== 'text' || depth === 0) return UNKNOWN;
    return value.parts
      .map((part) => textsOf(flow.valuesOf(part), flow, depth - 1).find((_, __, all) => all.length === 1) ?? UNKNOWN)
      .join('');
  };
  return [...new Set([...values].slice(0, 20).map(textOf))];
}

function streamOf(node: Node | undefined, flow: Flow): Print['stream'] | undefined {
  const names = [...flow.valuesOf(node)].map((value) =>
    value.kind === 'library' ? value.name : constantOf(new Set([value])),
  );
  if (names.some((name) => name === 1 || /stdout/.test(String(name)))) return 'stdout';
  return names.some((name) => name === 2 || /stderr/.test(String(name))) ? 'stderr' : undefined;
}

/** Where a call prints, and what. `isEncoded` is for a call that turns its argument into JSON by itself. */
function printedBy(
  call: NodeOf<'call'>,
  flow: Flow,
): { stream?: Print['stream']; printed?: Node; isEncoded?: boolean } {
  const [first, second] = call.args;
  if (calls(call, flow, TO_STDOUT)) return { stream: 'stdout', printed: first };
  if (calls(call, flow, TO_STDERR)) return { stream: 'stderr', printed: first };
  if (calls(call, flow, WRITES_TO_FIRST)) return { stream: streamOf(first, flow), printed: second };
  if (calls(call, flow, /^json\.dump$/)) return { stream: streamOf(second, flow), printed: first, isEncoded: true };
  if (!calls(call, flow, /^print$/)) return {};
  const file = call.named.find(({ key }) => key === 'file');
  return { stream: file ? streamOf(file.value, flow) : 'stdout', printed: first };
}

function objectReply(object: Value, print: Print, flow: Flow, parent?: Reply, under?: string): Located<Reply>[] {
  const module = flow.homes.get(object)?.module;
  if (object.kind !== 'object' || !module) return [];
  const { fields, rest, isInspected } = flow.contentsOf(object);
  const reply: Reply = {
    start: object.start,
    fields: new Map(),
    under,
    parent,
    print,
    isOpen: rest.size > 0 || isInspected,
  };
  for (const [key, { values, start, isAdded }] of fields) {
    const value = isInspected ? undefined : constantOf(values);
    const words = textsOf(values, flow).join('\n');
    reply.fields.set(key, {
      start: start || object.start,
      value: typeof value === 'number' ? undefined : value,
      words,
      isOptional: isAdded,
    });
  }
  const specific = parent ? [] : [...(fields.get('hookSpecificOutput')?.values ?? [])];
  return [
    { module, fact: reply },
    ...specific.flatMap((each) => objectReply(each, print, flow, reply, 'hookSpecificOutput')),
  ];
}

function repliesIn(value: Value, print: Print, isEncoded: boolean, flow: Flow): Located<Reply>[] {
  if (value.kind === 'json')
    return [...flow.valuesOf(value.call.args[0])].flatMap((each) => objectReply(each, print, flow));
  if (value.kind === 'object')
    return objectReply(value, print, flow).map(({ module, fact }) => ({
      module,
      fact: { ...fact, isNotJson: !isEncoded && !fact.under },
    }));
  const module = flow.homes.get(value)?.module;
  if (!module || (value.kind !== 'literal' && value.kind !== 'text')) return [];
  const [text = ''] = textsOf(new Set([value]), flow);
  const replies = text.trimStart().startsWith('{')
    ? repliesInText(
        text,
        () => value.start,
        () => print,
      )
    : [];
  return replies.map((fact) => ({ module, fact }));
}

/** Whether the node redirects stdout. A new wrapper around stdout, as for another encoding, does not count. */
function redirectsStdout({ node, frame }: PlacedNode, flow: Flow): boolean {
  if (node.kind !== 'assign') return calls(node, flow, /^contextlib\.redirect_stdout$/);
  const textOf = ({ start, end }: Node) => frame.module.text.slice(start, end);
  return REDIRECTABLE.test(textOf(node.target)) && !textOf(node.value).includes('stdout');
}

const areProse = (texts: readonly string[]) => texts.length > 0 && texts.every((text) => /^\s*[^\s{\0]/.test(text));

/** The stream to which a node's function, such as a logger, prints words before it comes to any branch. */
function streamOfLogger(node: Node, flow: Flow): Print['stream'] | undefined {
  const statements = functionCalled(node, flow)?.body.statements ?? [];
  if (statements.some((each) => each.kind === 'call' && leaves(each, flow))) return undefined;
  for (const statement of statements) {
    if (statement.kind === 'branch') return undefined;
    const call = statement.kind === 'return' ? statement.value : statement;
    // A stream that is an argument may differ between callers.
    if (call?.kind !== 'call' || call.named.some(({ key, value }) => key === 'file' && value.kind === 'name')) continue;
    const { stream, printed } = printedBy(call, flow);
    const isPlain = printed === call.args[0] && !calls(call, flow, /^json\.dump$/);
    if (stream && isPlain && areProse(textsOf(flow.valuesOf(printed), flow))) return stream;
  }
  return undefined;
}

/** The properties of a print that follow from its position alone. */
function printAt(place: PlacedNode, flow: Flow) {
  const { node, frame, block, inHandler, tests } = place;
  const leadsTo = (offset: number) =>
    block.statements.includes(node) &&
    offset >= node.end &&
    offset < block.end &&
    !block.statements.some((each) => each.start >= node.start && each.end <= offset && leaves(each, flow));
  const conditions = tests.map(({ start, end }) => frame.module.text.slice(start, end)).join('\n');
  return { inHandler, conditions, ...positionOf(place), end: node.end, leadsTo };
}

export function outputOf(
  places: readonly PlacedNode[],
  flow: Flow,
): { prints: Located<Print>[]; replies: Located<Reply>[] } {
  const prints: Located<Print>[] = [];
  const replies: Located<Reply>[] = [];
  const loggers = new Set<string | undefined>();
  const isRedirected = places.some((place) => redirectsStdout(place, flow));
  for (const place of places) {
    const { node, frame } = place;
    const { stream, printed, isEncoded = false } = node.kind === 'call' ? printedBy(node, flow) : {};
    const logged = isRedirected ? undefined : streamOfLogger(node, flow);
    if (logged && node.kind === 'call') {
      const words = node.args.flatMap((arg) => textsOf(flow.valuesOf(arg), flow)).join(' ') || UNKNOWN;
      loggers.add(String(functionCalled(node, flow)?.body.start));
      prints.push({ module: frame.module, fact: { ...printAt(place, flow), stream: logged, isProse: true, words } });
    }
    if (!stream) continue;
    const values = flow.valuesOf(printed);
    const texts = textsOf(values, flow);
    const isProse = !isEncoded && areProse(texts);
    const print: Print = {
      stream,
      // The output's destination is unknown, so no rule may rely on it.
      isProse: isProse && !isRedirected,
      isCaptured: isRedirected && stream === 'stdout',
      words: texts.join('\n'),
      ...printAt(place, flow),
    };
    prints.push({ module: frame.module, fact: print });
    replies.push(...[...values].flatMap((value) => repliesIn(value, print, isEncoded, flow)));
  }
  for (const { fact } of prints) fact.isInLogger = loggers.has(fact.inFunction) && fact.words.includes(UNKNOWN);
  return { prints, replies };
}
