import { isObject, type Json, type KeyPath } from './json.js';

export const MASK = '<secret>';

const SECRET_NAME =
  /(token|secret|passw(or)?d|passphrase|credentials?|authorization|cookie|(api|access|private|auth|secret|[_-])key|[_-]pat)$/i;
const SECRET_TEXT = new RegExp(
  [
    /\b(?:sk|pk|rk)[-_][\w-]{16,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_(?=[A-Za-z0-9]{30})|hf_|AIza)[\w-]{16,}/,
    /\bAKIA[A-Z0-9]{16}\b/,
    /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
    /(?<=\bBearer )[\w.~+/-]{12,}=*/,
    /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@$]+(?=@)/,
    /(?<=hooks\.slack\.com\/services\/)[\w/]{20,}/,
    /(?<=\b[A-Z_]{0,40}(?:TOKEN|SECRET|PASSWORD|API_KEY)=["']?)[\w+/-]{8,}/,
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function maskText(text: string): string {
  return text.replace(SECRET_TEXT, MASK);
}

/** A copy of a value, fit to show: secret-looking text is masked, by its form or by its key's name. */
export function maskSecrets(value: Json, path: KeyPath = []): Json {
  if (Array.isArray(value)) return value.map((item) => maskSecrets(item));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, maskSecrets(part, [key])]));
  }
  if (typeof value !== 'string') return value;
  const isSwitchOrReference = /^(|[01]|true|false)$|\$\{?\w/.test(value);
  return SECRET_NAME.test(String(path.at(-1) ?? '')) && !isSwitchOrReference ? MASK : maskText(value);
}

export function holdsSecret(value: Json, path: KeyPath = []): boolean {
  return JSON.stringify(maskSecrets(value, path)) !== JSON.stringify(value);
}
