// How a program ends, and what it prints.

import { UNKNOWN } from '../../../shell/values.js';
import type { Exit, Print, Reply } from '../scripts/code.js';
import { repliesInText } from '../scripts/replies.js';
import type { Flow } from './flow.js';
import { calls, type Place } from './places.js';
import { descendants, type Node, type NodeOf, writtenKeyOf } from './tree.js';
import { constantOf, type Module, type Value, type Values } from './values.js';

const EXITS = /^((sys|process|Deno)\.exit|os\._exit|exit|quit|SystemExit)$/;
const TO_STDOUT = /^(console\.(log|info|debug)|(sys|process|Bun)\.stdout(\.buffer)?\.write)$/;
const TO_STDERR = /^(console\.(error|warn)|(sys|process|Bun)\.stderr(\.buffer)?\.write)$/;
const REDIRECTABLE = /^(sys\.stdout|console\.(log|info|debug)|process\.stdout\.write)$/;
const WRITES_TO_FIRST = /^(fs\.write(File)?Sync|Bun\.write|os\.write)$/;

export interface Located<Fact> {
  module: Module;
  fact: Fact;
}

/** The texts that an expression may come to, with a mark for each part that is computed. */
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

function codesOf(values: Values, { language }: Module): Exit['code'][] {
  const codeOf = (value: Value) => {
    // Python exits 1 when it is given a message.
    const isMessage = value.kind === 'text' || (value.kind === 'literal' && typeof value.value === 'string');
    if (isMessage) return language === 'python' ? 1 : undefined;
    return value.kind === 'literal' ? Number(value.value) : undefined;
  };
  return values.size > 0 ? [...new Set([...values].map(codeOf))] : [undefined];
}

/** The code of `exit(main())` is decided where `main` returns. */
function exitsWith(
  code: Node | undefined,
  at: Place,
  places: readonly Place[],
  flow: Flow,
  depth = 3,
): Located<Exit>[] {
  const callees = code?.kind === 'call' && depth > 0 ? [...flow.valuesOf(code.callee)] : [];
  const frames = callees.map((callee) => (callee.kind === 'function' ? flow.frames.get(callee) : undefined));
  if (frames.length > 0 && frames.every(Boolean))
    return places.flatMap((place) =>
      place.node.kind === 'return' && frames.includes(place.frame)
        ? exitsWith(place.node.value, place, places, flow, depth - 1)
        : [],
    );
  const { module } = at.frame;
  const codes = code ? codesOf(flow.valuesOf(code), module) : [0];
  const isDirect = code?.kind !== 'name' || codes.length === 1;
  return codes.map((each) => ({
    module,
    fact: { code: each, start: at.node.start, inHandler: at.inHandler, isIndirect: !isDirect },
  }));
}

/** Whether a handler may get what is thrown here: one around it, or one around any call of the program's functions. */
function mayBeCaught({ frame, inTry }: Place, places: readonly Place[], flow: Flow): boolean {
  const handlesCalls = ({ node, inTry: isTried }: Place) =>
    node.kind === 'call' &&
    ((node.callee.kind === 'member' && writtenKeyOf(node.callee) === 'catch') ||
      (isTried && [...flow.valuesOf(node.callee)].some(({ kind }) => kind !== 'library' && kind !== 'unknown')));
  return inTry || (frame.parent !== undefined && places.some(handlesCalls));
}

/** `sys.exit` raises an exception. It is lost in a handler that gets it on every way here, and cannot pass it on. */
function isExitCaught({ exitHandler, frame }: Place, places: readonly Place[], flow: Flow, depth = 3): boolean {
  const mayPassOn = (node: Node) =>
    node.kind === 'throw' ||
    (node.kind === 'member' && writtenKeyOf(node) === 'code') ||
    (node.kind === 'literal' && /^2$|\b(block|deny)\b/.test(String(node.value))) ||
    (node.kind === 'call' && [...flow.valuesOf(node.callee)].some(({ kind }) => kind === 'function')) ||
    (node.kind === 'call' && calls(node, flow, EXITS) && node.args.some(({ kind }) => kind !== 'literal'));
  if (exitHandler) return !descendants(exitHandler.statements).some(mayPassOn);
  const isOwn = (callee: Value) => callee.kind === 'function' && callee.body === frame.body;
  const callers = places.filter(({ node }) => node.kind === 'call' && [...flow.valuesOf(node.callee)].some(isOwn));
  return depth > 0 && callers.length > 0 && callers.every((caller) => isExitCaught(caller, places, flow, depth - 1));
}

export function exitsOf(places: readonly Place[], flow: Flow): Located<Exit>[] {
  const mayCatch = places.some(({ exitHandler }) => exitHandler);
  return places.flatMap((place) => {
    const { node, frame, inHandler } = place;
    if (node.kind === 'throw' && node.value && !calls(node.value, flow, EXITS) && !mayBeCaught(place, places, flow))
      return { module: frame.module, fact: { code: 1, start: node.start, inHandler, isIndirect: true } };
    if (node.kind === 'call' && calls(node, flow, EXITS)) {
      const isCaught = mayCatch && !calls(node, flow, /^os\._exit$/) && isExitCaught(place, places, flow);
      return exitsWith(node.args[0], place, places, flow).map(({ module, fact }) => ({
        module,
        fact: { ...fact, isCaught },
      }));
    }
    const setsCode =
      node.kind === 'assign' && node.target.kind === 'member' && writtenKeyOf(node.target) === 'exitCode';
    return setsCode ? exitsWith(node.value, place, places, flow) : [];
  });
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

/** Whether a statement always ends its block. */
function leaves(node: Node, flow: Flow, depth = 2): boolean {
  if (node.kind === 'return' || node.kind === 'throw' || calls(node, flow, EXITS)) return true;
  const exits = (callee: Value) =>
    callee.kind === 'function' &&
    callee.body.statements.some((each) => each.kind === 'call' && leaves(each, flow, depth - 1));
  return node.kind === 'call' && depth > 0 && [...flow.valuesOf(node.callee)].some(exits);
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

/** Whether this sends what is printed elsewhere. A new wrapper around stdout, as for another encoding, does not. */
function redirectsStdout({ node, frame }: Place, flow: Flow): boolean {
  if (node.kind !== 'assign') return calls(node, flow, /^contextlib\.redirect_stdout$/);
  const textOf = ({ start, end }: Node) => frame.module.text.slice(start, end);
  return REDIRECTABLE.test(textOf(node.target)) && !textOf(node.value).includes('stdout');
}

export function outputOf(
  places: readonly Place[],
  flow: Flow,
): { prints: Located<Print>[]; replies: Located<Reply>[] } {
  const prints: Located<Print>[] = [];
  const replies: Located<Reply>[] = [];
  const isRedirected = places.some((place) => redirectsStdout(place, flow));
  for (const { node, frame, block, inHandler, tests } of places) {
    const { stream, printed, isEncoded = false } = node.kind === 'call' ? printedBy(node, flow) : {};
    if (!stream) continue;
    const values = flow.valuesOf(printed);
    const texts = textsOf(values, flow);
    const leadsTo = (offset: number) =>
      block.statements.includes(node) &&
      offset >= node.end &&
      offset < block.end &&
      !block.statements.some((each) => each.start >= node.end && each.end <= offset && leaves(each, flow));
    const isProse = !isEncoded && texts.length > 0 && texts.every((text) => /^\s*[^\s{\0]/.test(text));
    const conditions = tests.map(({ start, end }) => frame.module.text.slice(start, end)).join('\n');
    const print: Print = {
      stream,
      // Where the words go cannot be told, so no rule may count on them.
      isProse: isProse && !isRedirected,
      words: texts.join('\n'),
      inHandler,
      conditions,
      start: node.start,
      end: node.end,
      leadsTo,
    };
    prints.push({ module: frame.module, fact: print });
    replies.push(...[...values].flatMap((value) => repliesIn(value, print, isEncoded, flow)));
  }
  return { prints, replies };
}
