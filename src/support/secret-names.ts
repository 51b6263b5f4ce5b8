// Which names of keys, variables and options say that their value is a secret.

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|sshpass|credentials?|authorization|cookie|(api|access|private|auth)key)$/;
/** These say "secret" only at the end of a longer name, as in DB_PASS. */
const SECRET_ENDING = /^(key|pat|pass|pwd|pw|auth|dsn|jwt|headers|salt)$/;
const SURE_ENDING = / (pass|pwd|pw)$|\b(api|access|private|secret) key$/;
/** A name that ends in one of these is about a secret, and holds none. */
const HARMLESS_ENDING =
  /^(file|path|dir|helper|command|cmd|refresh|export|store|url|uri|endpoint|name|id|var|vars|env|ttl|ms|count|limit|budget|usage|type|mode|method|provider)$/;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);

/**
 * `sure` is for a name that ends in what it holds, as `db_password` does. `likely` is for one such as `WEATHER_KEY`,
 * and `possible` for one such as `SECRET_SCAN_LEVEL`.
 */
export function secrecyOf(name: string): 'sure' | 'likely' | 'possible' | undefined {
  const words = wordsOf(name);
  const [last = '', text] = [words.at(-1), words.join(' ')];
  if (HARMLESS_ENDING.test(last)) return undefined;
  if (SECRET_WORD.test(text.replace(/ (string|value)$/, '')) || SURE_ENDING.test(text)) return 'sure';
  if (words.length > 1 && SECRET_ENDING.test(last)) return 'likely';
  const namesKey = /\b(api|access|private|license|signing|encryption) key\b/.test(text);
  return namesKey || words.some((word) => SECRET_WORD.test(word)) ? 'possible' : undefined;
}

/** A switch, a small number, or the name of a variable or a command that gives the value. */
export const isSwitchOrReference = (text: string) =>
  /^(|\d{1,5}|true|false)$/i.test(text) || /^(\w+ )?(\$[A-Z_][A-Z\d_]*|\$\{[\w:]+(:-)?\}|\$\(.*\))$/.test(text);

/** Random text changes between digits, small letters and capitals far more often than words and version numbers do. */
export function looksRandom(word: string): boolean {
  const changes = word.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])/g)?.length ?? 0;
  return /\d/.test(word) && changes / word.length > 0.22;
}
