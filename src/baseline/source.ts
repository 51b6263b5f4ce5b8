import {
  type Alias,
  CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { checkDepth, DEPTH_LIMIT } from '../formats/json.js';
import { conflictLine } from '../formats/read.js';
import { type Place, UserError } from '../support/errors.js';
import { isObject, type Json, type JsonObject, type KeyPath } from '../support/json.js';

/** One baseline file, parsed. JSON is parsed as YAML, of which it is a subset. */
export interface BaselineSource {
  file: string;
  text: string;
  value: JsonObject;
  /** Where a path is written, and how many of its keys this file has. */
  locate(path: KeyPath): Place & { depth: number };
  /** A map's keys in file order, which a JavaScript object loses for keys such as "2". */
  keysAt(path: KeyPath): string[];
  /** What YAML leaves out of a value that has no quotes: a `!` before it, or a comment after it. */
  droppedAt(path: KeyPath): string | undefined;
  /** The paths below this one at which a whole number has a decimal point. */
  floatsAt(path: KeyPath): KeyPath[];
}

const ALIAS_LIMIT = 1000;
/** A key or a value takes up to three tokens: its text, a dash or colon or comma, and a line's end. */
const TOKEN_LIMIT = 150_000;
const TOO_DEEP = `this is nested over ${DEPTH_LIMIT} levels deep, the limit.`;

const HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',

  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in single quotes.',
  UNEXPECTED_TOKEN: 'Put a value that starts with a quote or a bracket in single quotes as a whole.',
  BAD_ALIAS: 'Put a value that starts with * in quotes.',
};

const keyOf = (key: unknown) => String(isScalar(key) ? key.value : key);

function descend(document: Document, path: KeyPath): { node: unknown; offset: number; depth: number } {
  let found = { node: document.contents as unknown, offset: document.contents?.range?.[0] ?? 0, depth: 0 };
  for (const key of path) {
    const pair = isMap(found.node) ? found.node.items.find((item) => keyOf(item.key) === String(key)) : undefined;
    const marker = (isSeq(found.node) ? found.node.items[Number(key)] : pair?.key) as Node | undefined;
    if (!marker) break;
    found = { node: pair ? pair.value : marker, offset: marker.range?.[0] ?? found.offset, depth: found.depth + 1 };
  }
  return found;
}

function floatsIn(node: unknown): KeyPath[] {
  const under = (key: string | number, part: unknown) => floatsIn(part).map((path) => [key, ...path]);
  if (isMap(node)) return node.items.flatMap(({ key, value }) => under(keyOf(key), value));
  if (isSeq(node)) return node.items.flatMap((item, index) => under(index, item));
  return isScalar(node) && Number.isInteger(node.value) && node.source?.includes('.') ? [[]] : [];
}

function isTooDeep(value: Json, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > DEPTH_LIMIT || Object.values(value).some((part) => isTooDeep(part, depth + 1));
}

/** What a word processor or an input method leaves behind is valid YAML, and would silently become part of a value. */
const TYPING_ERRORS: [RegExp, string][] = [
  [/^[“„‘].*[”“’]$/s, 'curly quotes are not quotes in YAML. Use straight ones.'],
  [/^[\u00a0\u2000-\u200b\u202f\u3000]|[\u00a0\u200b]$/, 'this line has a special space. Use a plain one.'],
  [/^[\w.-]+:[\u00a0\u202f\u3000]/, 'there is a special space after the colon. Use a plain one.'],
  [/\0/, 'the file has NUL characters, as UTF-16 text does. Save it as UTF-8.'],
  [/^```/, 'this is a Markdown fence. Remove it, and the one at the end.'],
  [/^[^\n]*\r[^\n]/, 'the lines end in a lone CR. Save the file with LF or CRLF line ends.'],
  [/^[\w-]+：/, 'this is a full-width colon. Use a plain one, and a space after it.'],
];

/** A node, and whether it is the value of a map's key. */
interface VisitedNode {
  node: Node;
  isValue: boolean;
}

/** In document order. The checks below share this list, because a visit takes a tenth as long as parsing. */
function nodesOf(document: Document): VisitedNode[] {
  const nodes: VisitedNode[] = [];
  visit(document, { Node: (key, node) => void nodes.push({ node, isValue: key === 'value' }) });
  return nodes;
}

function findTypingError(
  nodes: readonly VisitedNode[],
  isValid: boolean,
): { offset: number; advice: string } | undefined {
  for (const { node, isValue } of nodes) {
    if (!isScalar(node) || node.type !== 'PLAIN') continue;
    const { source = '', range } = node;
    const advice = TYPING_ERRORS.find(([pattern]) => pattern.test(source))?.[1];
    // Prose may well hold a full-width colon.
    const isProse = isValue && source.includes('：') && isValid;
    if (advice && !isProse) return { offset: range?.[0] ?? 0, advice };
  }
  return undefined;
}

/** Replaces the parser's own check, which compares each key with every other. */
function findRepeatedKey(nodes: readonly VisitedNode[]): number | undefined {
  for (const { node } of nodes) {
    if (!isMap(node)) continue;
    const seen = new Set<unknown>();
    for (const key of node.items.map((pair) => pair.key).filter(isScalar)) {
      if (seen.has(key.value)) return key.range?.[0];
      seen.add(key.value);
    }
  }
  return undefined;
}

/** The parser notices an alias without an anchor only when it builds the value, and then knows no line. */
function findUnresolvedAlias(nodes: readonly VisitedNode[]): Alias | undefined {
  const anchors = new Set<string | undefined>();
  for (const { node } of nodes) {
    if (!isAlias(node)) anchors.add(node.anchor);
    else if (!anchors.has(node.source)) return node;
  }
  return undefined;
}

/** Refuses a huge baseline before the parser has built any of it. */
function checkSize(text: string, file: string): void {
  let tokens = 0;
  for (const token of text.length > TOKEN_LIMIT ? new Lexer().lex(text) : []) {
    const type = CST.tokenType(token);
    // A plain scalar comes as a marker and then its text.
    if (type !== 'space' && type !== 'scalar' && ++tokens > TOKEN_LIMIT)
      throw new UserError(
        "this has over about 50,000 keys and values, the limit. Leave what need not be held in the clients' own files.",
        { file },
      );
  }
}

/** The parser reports a stack overflow while it builds nodes, but throws one that it meets before that. */
function parseWithin(text: string, file: string, lineCounter: LineCounter): Document {
  try {
    return parseDocument(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  } catch (error) {
    throw error instanceof RangeError ? new UserError(TOO_DEEP, { file }) : error;
  }
}

function toValue(document: Document, file: string): Json {
  try {
    return document.toJS({ maxAliasCount: ALIAS_LIMIT }) ?? {};
  } catch (error) {
    const { message } = error as Error;
    const cause = /alias count/i.test(message) ? `its aliases expand over ${ALIAS_LIMIT} times, the limit` : message;
    throw new UserError(`not valid YAML: ${cause}.`, { file });
  }
}

const BASELINE_SHAPE = 'a baseline is a map of keys, such as "version: 3" and "hooks:".';

interface SourceOptions {
  /** The message for a file that is not a map. */
  shape?: string;
  /** The file is another program's, so a repeated key or a typing error is allowed if the YAML is valid. */
  isForeign?: boolean;
}

/** The last parse of each baseline file, which is read without options. An editing command loads it several times. */
const lastParsed = new Map<string, BaselineSource>();

export function parseSource(text: string, file: string, options?: SourceOptions): BaselineSource {
  if (options) return parseText(text, file, options);
  const last = lastParsed.get(file);
  const source = last?.text === text ? last : parseText(text, file, {});
  lastParsed.set(file, source);
  return source;
}

function parseText(
  text: string,
  file: string,
  { shape = BASELINE_SHAPE, isForeign = false }: SourceOptions,
): BaselineSource {
  const conflict = conflictLine(text);
  if (conflict)
    throw new UserError('this is an unresolved merge conflict. Resolve it first.', { file, line: conflict });
  checkDepth(text, file);
  checkSize(text, file);
  const lineCounter = new LineCounter();
  const document = parseWithin(text, file, lineCounter);
  const placeAt = (offset: number) => ({ file, line: lineCounter.linePos(offset).line });
  const [problem] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (problem?.code === 'RESOURCE_EXHAUSTION') throw new UserError(TOO_DEEP, placeAt(problem.pos[0]));
  const nodes = nodesOf(document);
  const typo = isForeign && !problem ? undefined : findTypingError(nodes, document.errors.length === 0);
  if (typo) throw new UserError(typo.advice, placeAt(typo.offset));
  const invalid = (offset: number, why: string) =>
    new UserError(`not valid YAML: ${why}`.trim(), { ...placeAt(offset), column: lineCounter.linePos(offset).col });
  if (problem?.code === 'MULTIPLE_DOCS')
    throw new UserError(
      'a second document starts here. Join the two, or give each its own file.',
      placeAt(problem.pos[0]),
    );
  if (problem) throw invalid(problem.pos[0], `${problem.message.replace(/\.$/, '')}. ${HINTS[problem.code] ?? ''}`);
  const repeated = isForeign ? undefined : findRepeatedKey(nodes);
  if (repeated !== undefined) throw invalid(repeated, 'Map keys must be unique. Remove or rename one of the two.');
  const alias = findUnresolvedAlias(nodes);
  if (alias) {
    const why = `no anchor &${alias.source} comes before this alias. Add one, or put a value that starts with * in quotes.`;
    throw invalid(alias.range?.[0] ?? 0, why);
  }
  const value = toValue(document, file);
  if (!isObject(value)) throw new UserError(shape, placeAt(0));
  if (isTooDeep(value)) throw new UserError(TOO_DEEP, { file });
  return {
    file,
    text,
    value,
    locate(path) {
      const { offset, depth } = descend(document, path);
      return { ...placeAt(offset), depth };
    },
    keysAt(path) {
      const { node, depth } = descend(document, path);
      return depth === path.length && isMap(node) ? node.items.map(({ key }) => keyOf(key)) : [];
    },
    droppedAt(path) {
      const { node, depth } = descend(document, path);
      if (depth < path.length || !isScalar(node) || node.type !== 'PLAIN') return undefined;
      return node.tag === '!' ? '!' : /^[ \t]+(#.*)/.exec(text.slice(node.range?.[1]))?.[1];
    },
    floatsAt(path) {
      const { node, depth } = descend(document, path);
      return depth === path.length ? floatsIn(node) : [];
    },
  };
}
