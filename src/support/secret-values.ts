// Finds the values that stand under a secret's name in text: a command, an env file, YAML, JSON or code.
// Each search resumes after the value that it has read, so the time is linear.

import { isSwitchOrReference, looksRandom, secrecyOf } from './secret-names.js';

interface FoundValue {
  start: number;
  end: number;
  text: string;
  isQuoted: boolean;
}

/** A quote with a space after it ends a string, as in `grep "password=" file`. One that is left open runs to the end. */
const QUOTED = /("""|'''|\\?["'])(?![;|),]*(?:\s|$))(.*?)(?:(?<!\\)\1|$)/sy;
/** Neither a reference, an option, a call or a pattern, nor the next name. */
const BARE_START = /(?![$`<>=*|&#\\([{]|\.[*+]|--|-\w\s|[\w.]+[([](?:["')]|\w+\)(?!\w))|[\w.-]+(?:=["'\\]|: | = ))/y;
const BARE_END = /[\s"'`;]|\\["'n]|&&|\|\||&\w+=|(?<![,)}\]])[,)}\]]+(?=[\s"';]|$)|:\*|$/g;
const LINE_END = /[\r\n]| #|$/g;

function matchAt(regex: RegExp, text: string, at: number): RegExpExecArray | null {
  regex.lastIndex = at;
  return regex.exec(text);
}

function bareValue(text: string, start: number, ending = BARE_END): FoundValue {
  const end = matchAt(ending, text, start)?.index ?? start;
  return { start, end, text: text.slice(start, end), isQuoted: false };
}

function valueAt(text: string, at: number): FoundValue | undefined {
  const [, quote, inside = ''] = matchAt(QUOTED, text, at) ?? [];
  if (!quote) return matchAt(BARE_START, text, at) ? bareValue(text, at) : undefined;
  const start = at + quote.length;
  return { start, end: start + inside.length, text: inside, isQuoted: true };
}

const NO_SECRET = /^(yes|no|on|off|none|null|(\w+ )?\$\w+|(\$[({]|\{\{|\[\^|process\.env\.).*)$/is;

const holdsNone = ({ text }: FoundValue) =>
  isSwitchOrReference(text) || NO_SECRET.test(text) || (/^(~|\.{0,2}\/)/.test(text) && !looksRandom(text));

/** `=`, `:` or the like, after the name's own quote or type. A `value` key may follow a `name` key. */
const ASSIGNED = /\\?["']?(?:\]?(?:(?:: \w+)? +(?::=|=>?) *|=(?: +(?=["']))?|:(?: +|(?=\\?["'])))|,?\s+"?value"?: *)/y;
const SPACES = / +/y;
const ENDS_STATEMENT = / *(?:[\r\n;,)}"']|\\["n]|&&|#|$)/y;
const AFTER_SET = /(?<=\b(?:set|setx|setenv|config|ENV)(?: -[\w-]{1,20}){0,3} \S{0,100})/y;
const STARTS_LINE = /(?<=(?:^|\n)[ \t-]{0,40})/y;

/** The value that a name is given here, unless the words read as prose. `rest` is where the name ends. */
function givenTo(name: string, text: string, rest: number): FoundValue | undefined {
  const begin = rest - name.length;
  const [sign] = matchAt(ASSIGNED, text, rest) ?? [];
  const [gap] = sign ? [sign] : (matchAt(SPACES, text, rest) ?? []);
  const isOption = /^--(?!no-|with-|ask-|show-)/.test(name);
  const isSet = () => Boolean(matchAt(AFTER_SET, text, begin));
  // In SQL, a quoted text after PASSWORD is one.
  const mustBeQuoted = !sign && !isOption && !isSet();
  if (!gap || (mustBeQuoted && !/^password$/i.test(name))) return undefined;
  const value = valueAt(text, rest + gap.length);
  if (!value?.text || value.isQuoted || sign === '=') return value;
  if (mustBeQuoted) return undefined;
  const isYamlKey = sign?.trim() === ':' && !/^[A-Z][a-z]+$/.test(name) && matchAt(STARTS_LINE, text, begin);
  if (isYamlKey && secrecyOf(name) === 'sure') return bareValue(text, value.start, LINE_END);
  const isEvident = /[\d!@#$%^&*+=]/.test(value.text) || matchAt(ENDS_STATEMENT, text, value.end);
  return isEvident || (isOption && value.text.length >= 6) ? value : undefined;
}

type Secrecy = NonNullable<ReturnType<typeof secrecyOf>>;

/** The weaker a name's hint, the more its value must resemble a secret. */
function fits({ text }: FoundValue, secrecy: Secrecy): boolean {
  if (secrecy === 'sure' || (text.length >= 6 && /\d/.test(text))) return true;
  return secrecy === 'likely' && text.length >= 8;
}

/** `read` gets each match of `lead`, and returns the value after it. */
function maskAfter(
  lead: RegExp,
  text: string,
  mask: string,
  read: (found: string, end: number) => [value: FoundValue | undefined, secrecy: Secrecy] | undefined,
): string {
  let [masked, copied, from] = ['', 0, 0];
  for (let found = matchAt(lead, text, 0); found; found = matchAt(lead, text, from)) {
    from = found.index + found[0].length;
    const [value, secrecy = 'sure'] = read(found[0], from) ?? [];
    if (!value) continue;
    const isSecret = !holdsNone(value) && fits(value, secrecy);
    // A quoted command may give a secret to another name.
    if (isSecret || !value.isQuoted) from = value.end;
    if (isSecret) [masked, copied] = [masked + text.slice(copied, value.start) + mask, value.end];
  }
  return masked + text.slice(copied);
}

/** Only a word with one of these in it can be a secret's name. */
const NAME = /(?<![\w.-])(?=[\w.-]{0,100}?(?:token|secret|pass|pw|key|auth|cred|cookie|pat|dsn|jwt|salt))[\w.-]+/gi;

/** Options and phrases that introduce a secret, although their names do not say so. */
const OF_PROGRAMS = new RegExp(
  [
    /\b(?:mysql\w{0,6}|mariadb)\b[^|;\n]{0,200}? -p(?![\d:]+\s)/,
    /\bsshpass -p ?|\bredis-cli\b[^|;\n]{0,200}? -a |\blogin\b[^|;\n]{0,200}? -p /,
    /\bsecrets? set\b[^|;\n]{0,200}? (?:-b ?|--(?:body|value)[ =])/,
    /\b(?:IDENTIFIED|identified)(?: \w+){0,2} (?:BY|by) (?=\\?["'])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function maskNamedValues(text: string, mask: string): string {
  const named = maskAfter(NAME, text, mask, (name, end) => {
    const secrecy = /^pass$/i.test(name) ? 'possible' : secrecyOf(name);
    return secrecy && [givenTo(name, text, end), secrecy];
  });
  return maskAfter(OF_PROGRAMS, named, mask, (_lead, end) => [valueAt(named, end), 'sure']);
}
