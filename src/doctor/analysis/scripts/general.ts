import { UNKNOWN } from '../../../shell/values.js';
import { blanked, type Code, type Exit, type FileUse, type Language, type Print } from './code.js';

// Python, JavaScript and the rest are read by their tokens. That is enough for the calls that a hook's protocol uses.

const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/.source;
const HASH_TOKENS = new RegExp(`"""[\\s\\S]*?"""|'''[\\s\\S]*?'''|${QUOTED}|#.*`, 'g');
const SLASH_TOKENS = new RegExp(
  `^#!.*|//.*|/\\*[\\s\\S]*?\\*/|${QUOTED}|\`(?:\\\\[\\s\\S]|[^\`\\\\])*\`|(?<=[=(,:[!&|]\\s{0,40})/(?:\\\\.|[^/\\\\\\n])+/`,
  'g',
);

/** `bare` lacks comments and docstrings. `skeleton` also lacks what is inside strings. */
function strip(text: string, slashes: boolean): { bare: string; skeleton: string } {
  const tokens = slashes ? SLASH_TOKENS : HASH_TOKENS;
  const isRemark = (token: string, at: number) =>
    /^(#|\/[/*])/.test(token) ||
    (/^("""|''')/.test(token) && /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, at - 40), at)));
  const hollow = (token: string) => token[0] + blanked(token.slice(1, -1)) + token.at(-1);
  return {
    bare: text.replace(tokens, (token, at) => (isRemark(token, at) ? blanked(token) : token)),
    skeleton: text.replace(tokens, (token, at) => (isRemark(token, at) ? blanked(token) : hollow(token))),
  };
}

function callEnd(skeleton: string, open: number): number {
  let depth = 0;
  for (let at = open; at < skeleton.length; at++) {
    if (skeleton[at] === '(') depth += 1;
    if (skeleton[at] !== ')') continue;
    depth -= 1;
    if (depth === 0) return at + 1;
  }
  return skeleton.length;
}

/** Undefined when it is computed. */
function exitCodeOf(argument: string): number | undefined {
  // Python exits 1 when it is given a message.
  if (/^f?["']/.test(argument)) return 1;
  return /^\d*$/.test(argument) ? Number(argument) : undefined;
}

function exitsOf(skeleton: string): Exit[] {
  const calls = [...skeleton.matchAll(/\b(?:exit|Exit|SystemExit)(?:\(\s*|Code\s*=\s*| +(?=\d))([^\s);]*)/g)];
  const exits = calls.flatMap(({ 0: head, 1: argument = '', index }): Exit[] => {
    const code = exitCodeOf(argument);
    const other = /^ +if\b.*\belse +(\w+)/.exec(skeleton.slice(index + head.length, index + head.length + 200))?.[1];
    const codes = other === undefined ? [code] : [code, exitCodeOf(other)];
    return codes.map((each) => ({ code: each, start: index }));
  });
  if (!calls.some(({ 1: argument }) => argument === 'main(')) return exits;
  const returns = [...skeleton.matchAll(/\breturn +(\d+) *;? *$/gm)].map(({ 1: code, index }) => ({
    code: Number(code),
    start: index,
  }));
  const isLiteral = !/\breturn +(?!\d|None|True|False|true|false|null|["'[{])\S/.test(
    skeleton.slice(skeleton.search(/\b(def|function) main\b/)),
  );
  return [...exits.filter(({ code }) => code !== undefined || !isLiteral), ...returns];
}

const PRINT =
  /(?<![\w.])(?:print|console\.(?:log|info|error|warn)|(?:sys|process)\.std(?:out|err)\.write|json\.dump)\(/g;

function printsOf(bare: string, skeleton: string): Print[] {
  return [...skeleton.matchAll(PRINT)].flatMap(({ 0: head, index: start }): Print[] => {
    const end = callEnd(skeleton, start + head.length - 1);
    const call = skeleton.slice(start, end);
    const toStderr = /stderr|console\.(error|warn)/.test(call);
    if (!toStderr && (head === 'json.dump(' || /\bfile\s*=/.test(call)) && !call.includes('stdout')) return [];
    const lead = skeleton.slice(skeleton.lastIndexOf('\n', start) + 1, start);
    const leadsTo = (offset: number) =>
      lead.trim() === '' &&
      skeleton
        .slice(end, offset + 1)
        .split('\n')
        .slice(1)
        .every((line) => line.trim() === '' || line.startsWith(lead));
    const isProse = /^\s*f?["'`]\s*[^\s{$\\"'`]/.test(bare.slice(start + head.length, end));
    return [{ stream: toStderr ? 'stderr' : 'stdout', isProse, start, end, leadsTo }];
  });
}

const VARIABLE =
  /(?:\benv\.|\b(?:environ(?:\.get)?|[gG]etenv|env(?:\.get)?|ENV(?:\.fetch)?)\s*[[({]\s*["']?)([A-Z][A-Za-z\d_]+)["']?\s*[\])}]?\s*((?:,|\|\||\?\?|or\b)\s*[^\s,)]*)?/g;

function variablesOf(bare: string): Code['variables'] {
  const destructured = [...bare.matchAll(/\{([\w\s,]+)\}\s*=\s*process\.env\b/g)].flatMap(({ 1: names = '', index }) =>
    (names.match(/\w+/g) ?? []).map((name) => ({ name, start: index, hasFallback: false })),
  );
  const named = [...bare.matchAll(VARIABLE)]
    .filter(({ 0: whole, index }) => !/^=[^=]/.test(bare.slice(index + whole.length, index + whole.length + 2)))
    .map(({ 1: name = '', 2: fallback = '', index }) => ({
      name,
      start: index,
      hasFallback: fallback !== '' && !/(["'`])(\{\})?\1;?$|None$/.test(fallback),
    }));
  return [...named, ...destructured];
}

const ACTIONS: [RegExp, FileUse['action']][] = [
  [/\b(unlink(Sync)?|os\.remove|rm(Sync)?|rmtree|File\.delete|os\.Remove)\(/, 'deletes'],
  [/\bappendFile(Sync)?\(|\bopen\(.*["']a[b+]?["']/, 'appends to'],
  [/\b(writeFile(Sync)?|write_text|write_bytes)\(|\bopen\(.*["']w[b+]?["']/, 'overwrites'],
  [/\b(readFile(Sync)?|read_text|read_bytes|open|File\.read)\(/, 'reads'],
];
/** It needs a stem, since a name such as `.claude` is more often a folder on the way. */
const FILE_NAME = /["'`/](\.?[^\s"'`/.,(){}$]+\.[\w.-]+)["'`]/;

/** A file is known by the name on the line that uses it, or on the line that sets a variable used there. */
function usesOf(bare: string): FileUse[] {
  const named = new Map<string, string>();
  return [...bare.matchAll(/^.{1,400}$/gm)].flatMap(({ 0: line, index }): FileUse[] => {
    const action = ACTIONS.find(([pattern]) => pattern.test(line))?.[1];
    const name =
      FILE_NAME.exec(line)?.[1] ??
      line
        .match(/\w+/g)
        ?.map((word) => named.get(word))
        .find(Boolean);
    const variable = /^\s*(?:(?:const|let|var) +)?(\w+)\s*=[^=]/.exec(line)?.[1];
    if (variable && name && !action) named.set(variable, name);
    return action && name ? [{ action, path: `${UNKNOWN}/${name}`, start: index }] : [];
  });
}

export function generalCode(file: string | undefined, text: string, language: Language): Code & { skeleton: string } {
  const { bare, skeleton } = strip(text, language === 'javascript' || /\.(go|php)$/.test(file ?? ''));
  return {
    file,
    language,
    text,
    bare,
    skeleton,
    exits: exitsOf(skeleton),
    prints: printsOf(bare, skeleton),
    variables: variablesOf(bare),
    uses: usesOf(bare),
    imports: [],
  };
}
