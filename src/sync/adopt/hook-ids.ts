// The id that an entry gets in the baseline. It should tell a reader what the hook does.

import type { Registration } from '../../model/registration.js';
import { readShellLine, type SimpleCommand } from '../../shell/commands.js';
import { toList } from '../../support/json.js';
import { basename, dirname, extname } from '../../support/path.js';
import { shellQuote } from '../../support/text.js';
import { slug, takeName } from '../compare/hook-names.js';

const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|go|ps1)$/;
/** Names that any hook's script or folder might have. */
const GENERIC =
  /^(hooks?|index|main|run|cli|scripts?|bin|cmd|dist|src|lib|claude(-code)?|codex|gemini|copilot|github|exec|.*-project-dir|home|)$/;
/** A script that starts the real one. */
const LAUNCHER = /(^|-)(wrapper|launch(er)?|runner|shim|dispatch(er)?)$/;
/** Programs that only move a hook's input and output about. */
const PLUMBING =
  /^(echo|printf|cat|jq|e?grep|sed|awk|test|\[+|read|exit|true|false|:|cd|export|set|mkdir|date|tr|cut|head|tail|tee|wc|xargs|basename|dirname|sleep|command|which|type|touch|pwd|source|\.|(ba|z)?sh|node|python[\d.]*)$/;

const firstWords = (text: string, amount: number) => slug(text).split('-').slice(0, amount).join('-');
const fileStem = (path: string) => slug(basename(path, extname(path)));

/** The subcommands and other plain words after a program, up to its first option or file. */
function plainArguments(words: readonly string[]): string[] {
  const end = words.findIndex((word) => !/^\p{L}[\p{L}\p{N}_:-]*$/u.test(word));
  return words
    .slice(0, end < 0 ? undefined : end)
    .map(slug)
    .filter((word) => !GENERIC.test(word))
    .slice(0, 2);
}

/** Each of these gives a name, and then longer ones that may tell it from a neighbour's. */
function byScript(commands: readonly SimpleCommand[]): string[] {
  const naming = commands.filter((command) => command.words.some(isScript) && !isTest(command));
  // In `bash -c CODE SCRIPT`, only the shell's own arguments name the script.
  const { words = [] } = naming.find(({ isShell }) => !isShell) ?? naming[0] ?? {};
  const scripts = words.filter(isScript);
  const script = scripts.find((word) => !LAUNCHER.test(fileStem(word))) ?? scripts[0];
  if (!script) return [];
  const args = words.slice(words.indexOf(script) + 1);
  const stem = fileStem(script);
  if (LAUNCHER.test(stem) && plainArguments(args).length > 0) return [plainArguments(args).join('-')];
  if (GENERIC.test(stem)) {
    const folder = dirname(script)
      .split('/')
      .map(slug)
      .findLast((word) => !GENERIC.test(word));
    const name = [...toList(folder), ...plainArguments(args)].join('-');
    return name ? [name] : [];
  }
  const rest = args.map(fileStem).filter(Boolean).slice(0, 2);
  return rest.length > 0 ? [stem, [stem, ...rest].join('-')] : [stem];
}

const isScript = (word: string) => SCRIPT.test(word) && !/[\s*]/.test(word);
const isTest = ({ words: [program = ''] }: SimpleCommand) => /^(test|\[+|e?grep|echo|printf|cat)$/.test(program);

/** A script that the line keeps in a variable, and runs from there. */
function byMention(line: string): string[] {
  const values = [...line.matchAll(/\b\w+=["']?([^\s"';]+)/g)].map(([, value = '']) => value);
  return values
    .filter(isScript)
    .map(fileStem)
    .filter((stem) => !GENERIC.test(stem))
    .slice(0, 1);
}

function byProgram(commands: readonly SimpleCommand[]): string[] {
  const programs = commands.map(({ words }) => [basename(words[0] ?? '').replace(/(?<=.)@.*/, ''), ...words.slice(1)]);
  const [program, ...args] = programs.find(([name = '']) => /^\p{L}/u.test(name) && !PLUMBING.test(name)) ?? [];
  const [, host] =
    /^https?:\/\/(?:www\.|api\.|hooks\.)?([a-z][\w-]*)/.exec(args.find((word) => /^https?:/.test(word)) ?? '') ?? [];
  return program ? [[slug(program), ...(host ? [slug(host)] : plainArguments(args))].join('-')] : [];
}

function byEffect(commands: readonly SimpleCommand[], line: string, { event, matcher }: Registration): string[] {
  if (/\bexit\b\W*2|\b(deny|block)\b/.test(line)) return [`${firstWords(matcher ?? '', 2) || slug(event)}-guard`];
  const [file] = commands.flatMap(({ writes }) => writes).filter((path) => !path.startsWith('/dev/') && fileStem(path));
  if (file) return [`write-${fileStem(file)}`];
  const [program, ...args] = commands.findLast(({ words }) => /^(echo|printf|cat)$/.test(words[0] ?? ''))?.words ?? [];
  const text = args.filter((word) => !/^[-%$]/.test(word)).join(' ');
  const subject = program === 'cat' ? fileStem(text) : firstWords(text.replace(/^\{.*:/s, ''), 3);
  return subject ? [`${program === 'cat' ? 'show' : 'say'}-${subject}`] : [];
}

function namesFor(entry: Registration): string[] {
  const { event, handler } = entry;
  const { type, command, args, name, statusMessage } = handler;
  if (typeof name === 'string' && slug(name)) return [slug(name)];
  if (typeof command !== 'string') return [slug(`${event} ${type}`)];
  const line = args ? [command, ...toList(args)].map((word) => shellQuote(String(word))).join(' ') : command;
  const { commands } = readShellLine(line);
  const said = typeof statusMessage === 'string' && slug(statusMessage) ? [firstWords(statusMessage, 4)] : [];
  const ways = [byScript(commands), byMention(line), said, byProgram(commands), byEffect(commands, line, entry)];
  return ways.find((names) => names.length > 0) ?? [`${slug(event)}-hook`];
}

/** An id that is not in `taken`. It is added there. */
export function chooseId(entry: Registration, taken: Set<string>): string {
  const names = namesFor(entry);
  const endings = [slug(entry.event), firstWords(entry.matcher ?? '', 2)].filter(
    (word) => word && !names[0]?.includes(word),
  );
  return takeName([...names, ...endings.map((ending) => `${names[0]}-${ending}`)], taken);
}
