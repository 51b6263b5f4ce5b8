// What an entry does: a name for it, and a key that it shares with the entries that do the same on another event or client.

import { withoutFallback } from '../../clients/common/entry-text.js';
import { posixPart } from '../../clients/common/powershell-part.js';
import type { Registration } from '../../model/registration.js';
import { skipOptions } from '../../shell/options.js';
import { type Outline, outlineOf } from '../../shell/outline.js';
import { scriptPositions } from '../../shell/scripts.js';
import { canonical, toList } from '../../support/json.js';
import { basename, dirname, normalize } from '../../support/path.js';
import { shellQuote } from '../../support/text.js';
import { fileStem, gist, isClientName, isGeneric, isPlainWord, saysWhen, slug } from './words.js';

export interface Job {
  name: string;
  key: string;
  /** Words that may tell it from another job of the same name, the most telling first. */
  details: string[];
}

type Command = Outline['commands'][number];

const SCRIPT = /^[^*\n]*\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|go|ps1|cmd|bat)$/;
/** A script that starts the real one. */
const LAUNCHER = /(^|-)(wrapper|launch(er)?|runner|shim|dispatch(er)?)$|^(run|with)-(hook|with|node|python|env)/;
/** Programs that only move a hook's input and output about, or run code that has no name. */
const PLUMBING =
  /^(echo|printf|cat|jq|e?grep|rg|sed|awk|test|read|exit|return|true|false|export|set|unset|local|mkdir|date|tr|cut|head|tail|tee|sort|uniq|wc|xargs|basename|dirname|sleep|command|which|type|touch|pwd|source|eval|(ba|z)?sh|node|bun|python[\d.]*|ruby|perl|git (rev-parse|diff|status|branch|log|ls-files|show|symbolic-ref))$/;
const INTERPRETER = /^(node|bun|python[\d-]*|ruby|perl)$/;
/** Their options come before the task that they run. */
const RUNS_TASKS = /^(npm|pnpm|yarn|bun|deno|make|just|task|mise|git|cargo|go|gradlew?|composer)$/;
const VALUED = '-C -c -f -w -F --prefix --dir --cwd --filter --workspace';

const programName = (word = '') => basename(word.replace(/(?<=[^/])@[^/]*$/, '')).replace(/\.exe$/i, '');
/** A path in the project is the same however the project is spelt. */
const fromProject = (path: string) => normalize(path.replace(/^\$\/?/, './'));

/** The plain words before the first option or file, except those that only name the event or the client. */
function subcommand(args: readonly string[], entry: Registration): string[] {
  const isWord = (word: string) => saysWhen(slug(word), entry) || isPlainWord(word);
  const end = args.findIndex((word) => word.startsWith('-') || !isWord(word));
  const words = args.slice(0, end < 0 ? undefined : end).map(slug);
  return words.filter((word) => !saysWhen(word, entry)).slice(0, 2);
}

/** The nearest folder that has a name of its own, within the project, the home folder or a client's folder. */
function folderName(path: string): string | undefined {
  const folders = dirname(path.replace(/^([A-Z]:)?\/(home|Users)\/[^/]+/, '')).split('/');
  const names = folders.map(slug);
  return names.slice(names.findLastIndex(isClientName) + 1).findLast((name) => !isGeneric(name));
}

/** The script that a command runs, past any launcher, and its arguments. */
function scriptOf({ words, folder }: Command) {
  const at = scriptPositions(words).at(-1) ?? -1;
  const [first = '', second = ''] = words.slice(at);
  const isFile = SCRIPT.test(first) || (first.includes('/') && !/(^|\/)\.?s?bin\/[^/]*$|^@/.test(first));
  if (at < 0 || !isFile || !fileStem(first)) return undefined;
  const launches =
    SCRIPT.test(second) && (LAUNCHER.test(fileStem(first)) || /(^|-)(hooks?|run)$/.test(fileStem(first)));
  const [path = '', ...args] = words.slice(launches ? at + 1 : at);
  return { path: fromProject(folder && !/^[$~/]/.test(path) ? `${folder}/${path}` : path), args };
}

function byScript(commands: readonly Command[], entry: Registration, said: string): Job | undefined {
  // A file that is sourced or substituted mostly prepares the way for another.
  const prepares = ({ words: [program], isSubstituted }: Command) =>
    isSubstituted || /^(source|\.)$/.test(program ?? '');
  const main = commands.filter((command) => !prepares(command));
  const script = (main.some(isWork) ? main : [...main, ...commands]).map(scriptOf).find(Boolean);
  if (!script) return undefined;
  const { path, args } = script;
  const [stem, folder] = [fileStem(path), folderName(path)];
  const isNameless = isGeneric(stem) || LAUNCHER.test(stem);
  const task = subcommand(isNameless ? args.map((word) => word.replace(/^--(\w+=)?/, '')) : args, entry);
  const own = isNameless ? [folder] : [saysWhen(stem, entry) && folder, stem];
  const name = [...(LAUNCHER.test(stem) && task.length > 0 ? [] : own), ...task].filter(Boolean).join('-');
  return {
    name: name || said || (isGeneric(stem) ? slug(basename(path)) : stem),
    key: canonical([path, task]),
    details: [optionsOf(args), folder ?? '', path.split('/').map(slug).find(isClientName) ?? ''],
  };
}

const optionsOf = (args: readonly string[]) => slug(args.filter(isPlainWord).slice(0, 2).join(' '));

/** `python -m NAME` and `bun run NAME` run something that has a name. */
function withoutInterpreter(words: readonly string[]): readonly string[] {
  const module = /^python[\d.]*$/.test(programName(words[0])) ? words.indexOf('-m') : -1;
  return module > 0 ? words.slice(module + 1) : words;
}

function isWork({ words }: Command): boolean {
  const [first, ...args] = withoutInterpreter(words);
  const program = programName(first);
  const task = args[skipOptions(args, 0, VALUED)] ?? '';
  if (program === 'bun' && isPlainWord(task)) return true;
  return /^\p{L}/u.test(program) && !PLUMBING.test(program) && !PLUMBING.test(`${program} ${task}`);
}

/** An address's path may be a secret, so it counts only on this machine. */
function nameOfAddress(address: string, entry: Registration): string {
  const [, host = '', path = ''] = /^https?:\/\/(?:[^/@]*@)?([^/:?]*)[^/?]*([^?]*)/.exec(address) ?? [];
  const isLocal = /^(localhost|[\d.]+|\[.*|\$.*)$/.test(host);
  const names = isLocal ? path.split('/').filter(isPlainWord) : [host.split('.').at(-2) ?? host];
  return names.map(slug).findLast((name) => !saysWhen(name, entry)) ?? '';
}

function nameOfProgram({ words }: Command, entry: Registration): string {
  const [first, ...args] = withoutInterpreter(words);
  const scope = /^@([^/]+)\//.exec(first ?? '')?.[1];
  const program = slug(scope && isGeneric(slug(programName(first))) ? scope : programName(first));
  if (/^(afplay|p?aplay|pw-play)$/.test(program)) return `play-${fileStem(args.at(-1) ?? '') || 'sound'}`;
  if (program === 'osascript' && args.some((word) => word.includes('notification'))) return 'desktop-notification';
  const address = args.find((word) => /^https?:/.test(word));
  if (address) return slug(`${program} ${nameOfAddress(address, entry)}`);
  const rest = args.filter((word) => !/^run(-script)?$/.test(word));
  const task = subcommand(RUNS_TASKS.test(program) ? rest.slice(skipOptions(rest, 0, VALUED)) : args, entry);
  return [program, ...task].join('-');
}

/** For a line that only tests, writes and prints. */
function nameOfEffect({ commands, outputs }: Outline, line: string, { event, matcher }: Registration): string {
  const printing = commands.filter(
    ({ words, isSubstituted }) => !isSubstituted && /^(echo|printf|cat)$/.test(words[0] ?? ''),
  );
  const texts = printing.map(({ words: [program, ...args] }) => {
    const text = args.filter((word) => !/^[-%]/.test(word)).join(' ');
    return { program, subject: program === 'cat' ? fileStem(text) : gist(text.replace(/^\s*\{.*"\s*:/s, '')) };
  });
  const { program, subject } = texts.find((text) => text.subject) ?? {};
  if (/\bexit\b\W*2|\b(deny|block)\b/.test(line))
    return subject ? `guard-${subject}` : `${gist(matcher ?? '', 2) || slug(event)}-guard`;
  const teed = commands.flatMap(({ words }) => (/^(tee|touch)$/.test(words[0] ?? '') ? words.slice(1).slice(-1) : []));
  const file = [...outputs, ...teed].find((path) => !path.startsWith('/dev/') && fileStem(path));
  if (file) return `write-${fileStem(file)}`;
  if (/\\(a|0?07)\b/.test(line)) return 'ring-bell';
  return subject ? `${program === 'cat' ? 'show' : 'say'}-${subject}` : '';
}

function commandJob(line: string, entry: Registration, said: string): Job {
  const outline = outlineOf(line);
  const { commands } = outline;
  const scripted = byScript(commands, entry, said);
  if (scripted) return scripted;
  const main = commands.filter(({ isSubstituted }) => !isSubstituted);
  const named = (command?: Command) => (command ? nameOfProgram(command, entry) : '');
  const name =
    said ||
    named(main.find(isWork)) ||
    nameOfEffect(outline, line, entry) ||
    named(commands.find(isWork) ?? main.find(({ words }) => words[0] === 'git' && words[1] !== 'rev-parse'));
  const programs = main.map(({ words }) => slug(programName(words[0])));
  const program = programs.find((each) => INTERPRETER.test(each)) ?? programs.find(Boolean) ?? '';
  const isTelling = (word: string) => !slug(word) || !saysWhen(slug(word), entry);
  const work = main.filter(isWork).map(({ words }) => words.filter(isTelling).map(fromProject));
  return {
    name: name || (INTERPRETER.test(program) ? `inline-${program.replace(/[\d-]+$/, '')}` : program || 'command'),
    key: canonical(work.length > 0 ? [work, outline.outputs.map(fromProject)] : line),
    details: [optionsOf(main.find(isWork)?.words.slice(1) ?? [])],
  };
}

/** A hook that the client carries out itself, such as a prompt. */
function clientJob(entry: Registration, said: string): Job {
  const { type, prompt, url, server, tool } = entry.handler;
  const name =
    typeof url === 'string'
      ? slug(`${nameOfAddress(url, entry)} webhook`)
      : gist(String(prompt ?? '')) || slug([server, tool].join(' '));
  const address = typeof url === 'string' && url.split('/').filter((part) => !saysWhen(slug(part), entry));
  return {
    name: said || name || slug(`${entry.event} ${type}`),
    key: canonical([type, prompt, address, server, tool]),
    details: [],
  };
}

export function jobOf(given: Registration): Job {
  const entry = withoutFallback(given);
  const { command, args, name, statusMessage, if: condition } = entry.handler;
  const said = typeof statusMessage === 'string' ? gist(statusMessage) : '';
  const line =
    typeof command === 'string' &&
    (args ? [command, ...toList(args)].map((word) => shellQuote(String(word))).join(' ') : posixPart(command));
  const job = line ? commandJob(line, entry, said) : clientJob(entry, said);
  return {
    name: (typeof name === 'string' && slug(name)) || job.name,
    key: job.key,
    details: [...job.details, gist(String(condition ?? '').replace(/^Bash/, ''), 2)],
  };
}
