// Masks secrets by their form, and by the names around them. The dispatcher loads this, so it uses no library.
// sync/secrets.ts adds a detector's rules to decide what stays out of a baseline.

import { isObject, type Json, type KeyPath } from './json.js';
import { isSwitchOrReference, looksRandom, secrecyOf } from './secret-names.js';
import { maskNamedValues } from './secret-values.js';

export const MASK = '<secret>';

const WELL_KNOWN = new RegExp(
  [
    /\b(?:sk|pk|rk)[-_][\w-]{16,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_(?=[A-Za-z0-9]{30})|hf_|AIza)[\w-]{16,}/,
    /\bA[KS]IA[A-Z0-9]{16}\b/,
    /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
    /(?<=\/bot)\d{6,}:[\w-]{30,}/,
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** In each of these, the first group leads up to the secret. A `$` at its start makes it a reference. */
const INTRODUCED = [
  /(\b(?:Bearer|Authorization: ?(?:Basic|Token)) )(?!\$)[\w.~+/-]{12,}=*/gi,
  /(:\/\/[^\s/:@]{0,100}:)(?!\$\{?[A-Z_][A-Z\d_]*\}?@)[^\s/]{1,200}(?=@)/g,
  /(:\/\/)[\w-]{20,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|\/api\/webhooks\/)[\w/-]{20,}/g,
  /([?&][\w-]{0,20}(?:token|key|secret|password|sig|signature|auth)=)(?!\$)[^\s&"'#)*]{8,}/gi,
  /(\b[\w-]{0,40}(?:-key|apikey|-token|-secret|-auth|authorization|cookie): ?)(?=[\w+/=.-]{0,40}\d)[\w+/=.-]{8,}/gi,
  /(\bcurl\b[^|;\n]{0,200} (?:-u|--user) ["']?[^\s:]{1,100}:)(?!\$)[^\s"')*]{4,}/g,
];

export function maskText(text: string): string {
  const named = maskNamedValues(text, MASK).replace(WELL_KNOWN, MASK);
  return INTRODUCED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), named);
}

const isFileName = (text: string) => /^(~|\.\.?)\/\S*$|^\/[\w./-]+\.\w{2,5}$/.test(text);

const HANDED_TO_PROGRAMS = /^(env|args|url|\w*headers|httpUrl|set)$/;

/** Whether the value at this path is given to another program, as the variables, headers and arguments are. */
const isHandedOn = (path: KeyPath) => path.some((key) => HANDED_TO_PROGRAMS.test(String(key)));

function maskString(text: string, path: KeyPath): string {
  const isNamed = secrecyOf(String(path.at(-1) ?? '')) && !isSwitchOrReference(text) && !isFileName(text);
  if (isNamed) return MASK;
  const masked = maskText(text);
  const maskRandom = (word: string) => (looksRandom(word) ? MASK : word);
  if (isHandedOn(path)) return masked.replace(/[\w+/=-]{20,}/g, maskRandom);
  // In a command, a random word is a secret on its own or in a URL. In a file's path it is a build's hash.
  return masked
    .replace(/https?:\/\/[^\s"']+/g, (url) => url.replace(/[\w-]{20,}/g, maskRandom))
    .replace(/(?<=^|[\s"'=])[A-Za-z\d]{20,}(?=$|[\s"')])/g, maskRandom);
}

/** A copy of a value, fit to show: secret-looking text is masked, by its form or by its key's name. */
export function maskSecrets(value: Json, path: KeyPath = []): Json {
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      // In a list of arguments, an option names the item after it.
      const option = value[index - 1];
      const isValueOfOption = typeof option === 'string' && /^--[\w-]+$/.test(option) && !String(item).startsWith('-');
      return maskSecrets(item, [...path, isValueOfOption ? `option${option}` : index]);
    });
  }
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, maskSecrets(part, [...path, key])]));
  return typeof value === 'string' ? maskString(value, path) : value;
}
