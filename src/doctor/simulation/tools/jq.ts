import { type Json, type JsonObject, tryParseJson } from '../../../support/json.js';
import { isKnown, Unsupported } from '../world.js';
import { parseFilter } from './jq-filter.js';
import { isTruthy, JqError } from './jq-functions.js';
import { asLines, inputOf, linesOf, readOptions, type Tool, UNKNOWN_RESULT } from './tool.js';

const LONG_OPTIONS: Record<string, string> = { '--raw-output': '-r', '--null-input': '-n', '--compact-output': '-c' };

function inputsOf(text: string, isRaw: boolean, isSlurped: boolean): Json[] | undefined {
  if (isRaw) return isSlurped ? [text] : linesOf(text);
  const value = tryParseJson(text);
  if (value === undefined && /\}\s*\{/.test(text)) throw new Unsupported('several JSON values');
  const values = text.trim() ? (value === undefined ? undefined : [value]) : [];
  return isSlurped && values ? [values] : values;
}

export const jq: Tool = (args, invocation) => {
  const variables: JsonObject = {};
  const others: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--version') return 'jq-1.7\n';
    if (arg !== '--arg' && arg !== '--argjson') others.push(LONG_OPTIONS[arg] ?? arg);
    else {
      const [name = '', value = ''] = rest.splice(0, 2);
      variables[name] = arg === '--arg' ? value : (tryParseJson(value) ?? value);
    }
  }
  const { options, operands } = readOptions(others, 'rncejRsM');
  const [filter = '.', ...files] = operands;
  const text = options.has('n') ? 'null' : inputOf(files, invocation);
  const inputs = inputsOf(text, options.has('R') && !options.has('n'), options.has('s') && !options.has('n'));
  if (!isKnown(filter) || (!inputs && !isKnown(text))) return UNKNOWN_RESULT;
  if (!inputs) return { text: '', status: 5 };
  try {
    const run = parseFilter(filter);
    const values = inputs.flatMap((input) => run(input, variables));
    const isRaw = options.has('r') || options.has('j');
    const texts = values.map((value) =>
      isRaw && typeof value === 'string' ? value : JSON.stringify(value, null, options.has('c') ? 0 : 2),
    );
    const status = values.length === 0 ? 4 : Number(!isTruthy(values.at(-1) ?? null));
    return { text: options.has('j') ? texts.join('') : asLines(texts), status: options.has('e') ? status : 0 };
  } catch (error) {
    if (error instanceof JqError) return { text: '', status: 5 };
    throw error;
  }
};
