import { matches } from '../../model/matcher.js';
import { textField } from '../../model/verdict.js';
import type { ShellLine, SimpleCommand } from '../../shell/commands.js';
import { OverLimit } from '../../shell/limits.js';
import type { Surroundings } from '../../shell/state.js';
import { tooSlow, withDeadline, withinDeadline } from '../../support/deadline.js';
import { formatDotted } from '../../support/dotted.js';
import { isObject, type JsonObject } from '../../support/json.js';
import { repositoryOf } from '../../support/repository.js';
import { escapeRegex } from '../../support/text.js';
import type { BuiltinCall } from '../types.js';
import { takesChange } from './changes.js';
import { check, describeCondition, type Truth } from './conditions.js';
import { CallDisk } from './disk.js';
import { takesPath } from './globs.js';
import { isOnWindows, namedFile } from './paths.js';
import { hasFailed, resultOf, wasCutOff, whyNotSuccessful } from './result.js';
import { startFolder } from './start-folder.js';
import { type Match, type Pattern, SHELL_TOOLS } from './types.js';

/** A tool call, read once for all the patterns that are tried on it. */
export interface ToolCall {
  call: BuiltinCall;
  tool: string;
  input: JsonObject;
  /** Present when the call has a shell command that some pattern needs to look into. */
  line?: ShellLine;
}

/** A pattern that takes a call, or one command of it. */
export interface Hit {
  pattern: Pattern;
  /** The command's place in the line, or WHOLE_CALL. */
  at: number;
  /** Set when it is not certain that the pattern holds: a sentence for the model, with the way out. */
  doubt?: string;
  /** The doubt is that hookctl could not read the command. */
  isUnread?: true;
  /** Set when the command is taken only as it may be read, or for what it may change: a sentence that says so. */
  guess?: string;
  /** The file on disk that the glob takes, where the command names only its folder or a wildcard. */
  file?: string;
}

const WHOLE_CALL = -1;
const TOO_SLOW = 'it takes too long to read';
/** No regex that does not backtrack is slow on a command of this length. */
const SHORT_COMMAND = 10_000;

/** The gates of one chain all look at the same line. */
const parsedLines = new WeakMap<JsonObject, ShellLine>();

/** Each deadline starts a thread, so a list of patterns is tried on a tool's input only once. */
const foundHits = new WeakMap<JsonObject, Map<readonly Pattern[], Hit[]>>();

const takesTool = ({ tool, orShell }: Pattern, name: string) =>
  matches(tool, name) || (orShell && matches(SHELL_TOOLS, name));

function surroundingsOf(call: BuiltinCall): Surroundings {
  const folder = startFolder(call);
  const { project } = call;
  const { heedsErrexit, usesPowerShellOnWindows } = call.runtime;
  const onWindows = isOnWindows(call);
  const isPowerShell = call.input.tool_name === 'PowerShell' || (onWindows && usesPowerShellOnWindows);
  return {
    folder,
    repository: repositoryOf(folder) ?? project,
    variables: { CLAUDE_PROJECT_DIR: project },
    heedsErrexit,
    language: isPowerShell ? 'powershell' : 'posix',
    onWindows,
    seesDisk: !call.isPlayed,
  };
}

export async function readCall(call: BuiltinCall, patterns: readonly Pattern[]): Promise<ToolCall> {
  const tool = textField(call.input, 'tool_name') ?? '';
  const input = isObject(call.input.tool_input) ? call.input.tool_input : {};
  const isNeeded = patterns.some((each) => (each.commands || each.paths) && takesTool(each, tool));
  if (!isNeeded) return { call, tool, input };
  const { command } = input;
  if (typeof command !== 'string') {
    // A monitor may watch a socket instead.
    const isBroken = matches(SHELL_TOOLS, tool) && input.ws === undefined;
    return { call, tool, input, ...(isBroken && { line: { commands: [], error: 'there is no command' } }) };
  }
  // Most calls have no shell line, and the parser is the costly part of this bundle.
  const { readShellLine } = await import('../../shell/commands.js');
  const read = () => readShellLine(command, surroundingsOf(call));
  const line =
    parsedLines.get(input) ?? withinDeadline(read, () => ({ commands: [], error: TOO_SLOW, isOverLimit: true }));
  parsedLines.set(input, line);
  return { call, tool, input, line };
}

const tooLarge = (why: string) =>
  `hookctl gave up on this command, because ${why}. So it cannot tell what would happen. Split it into smaller commands.`;

export function unreadable({ error = '', isOverLimit }: ShellLine): string {
  if (isOverLimit) return tooLarge(error);
  return `hookctl could not parse this command (${error}), so it cannot tell what would run. Correct the syntax, or split it into simpler commands.`;
}

/** A regex that says what must not come next depends on the order in which the arguments were written. */
const MINDS_ORDER = /\(\?<?!|\[\^/;

const GUESSES = {
  words: "The match is a guess, since hookctl does not know every program's options. If it is wrong, tell the user.",
  files: 'The match is a guess, since the command does not show which files it changes. Name them one by one.',
};

/** A cmdlet's name, in any case. Programs such as `docker-compose` mind the case of their options. */
const CMDLET =
  /^(add|clear|copy|disable|enable|format|get|initialize|install|invoke|move|new|out|publish|remove|rename|reset|restart|set|start|stop|test|uninstall|unregister|update)-[a-z]+( |$)/i;

/** Whether a regex takes a command whose program it spells in another case. */
function takesInAnyCase(source: string, text: string): boolean {
  if (!new RegExp(source, 'i').test(text)) return false;
  const [name = ''] = /^\S*/.exec(text) ?? [];
  const names = source.replaceAll('\\', '').match(new RegExp(escapeRegex(name), 'gi')) ?? [];
  return CMDLET.test(text) || names.some((own) => new RegExp(source).test(own + text.slice(name.length)));
}

function takesWords(sources: readonly string[], command: SimpleCommand, anyReading: boolean): Match {
  const takes = (source: string, texts: readonly string[]) => {
    const regex = new RegExp(source);
    return texts.some((text) => regex.test(text) || (command.ignoresCase && takesInAnyCase(source, text)));
  };
  if (sources.some((source) => takes(source, command.spellings))) return 'sure';
  const isRead = anyReading && sources.some((source) => takes(source, command.readings(!MINDS_ORDER.test(source))));
  return isRead ? 'guess' : undefined;
}

function takesCommand(
  pattern: Pattern,
  command: SimpleCommand,
  call: BuiltinCall,
): Pick<Hit, 'guess' | 'file'> | undefined {
  const { commands, paths, anyReading = false } = pattern;
  const words = commands ? takesWords(commands, command, anyReading) : 'sure';
  const change = words && (paths ? takesChange(pattern, command, call) : { isGuess: false, file: undefined });
  const { accident } = command;
  if (!change) {
    const isReached = words && anyReading && accident && takesChange(pattern, { ...command, ...accident }, call);
    return isReached ? { guess: accident.advice } : undefined;
  }
  return { file: change.file, guess: change.isGuess ? GUESSES.files : words === 'guess' ? GUESSES.words : undefined };
}

function hitsOfOne(pattern: Pattern, { call, input, line }: ToolCall): Hit[] {
  const { truth, condition } = check(pattern.input, input);
  if (truth === 'no') return [];
  const doubt =
    condition &&
    `The input's ${formatDotted(condition.field)} is missing or of a kind that cannot be checked for ${describeCondition(condition)}.`;
  const { commands, paths } = pattern;
  if (!commands && !paths) return [{ pattern, at: WHOLE_CALL, doubt }];
  if (line?.error) return [{ pattern, at: WHOLE_CALL, doubt: unreadable(line), isUnread: true }];
  if (line) {
    return line.commands.flatMap((each, at) => {
      const taken = takesCommand(pattern, each, call);
      return taken ? { pattern, at, doubt, ...taken } : [];
    });
  }
  const file = namedFile(call.input);
  return paths && !commands && file && takesPath(paths, file, call, pattern.inAnyRepository)
    ? [{ pattern, at: WHOLE_CALL, doubt }]
    : [];
}

const nameOf = ({ call }: ToolCall) => `A pattern of "${call.id}"`;

const givenUp = (pattern: Pattern, why: string): Hit[] => [
  { pattern, at: WHOLE_CALL, doubt: tooLarge(why), isUnread: true },
];

/** Where the patterns take a call, leaving its result aside. Certain hits come first. */
export function findHits(patterns: readonly Pattern[], seen: ToolCall): Hit[] {
  const known = foundHits.get(seen.input) ?? new Map<readonly Pattern[], Hit[]>();
  const hits = known.get(patterns) ?? tryPatterns(patterns, seen);
  foundHits.set(seen.input, known.set(patterns, hits));
  return [...hits];
}

function tryPatterns(patterns: readonly Pattern[], seen: ToolCall): Hit[] {
  const tried = patterns.filter((pattern) => takesTool(pattern, seen.tool));
  let [current] = tried;
  if (!current) return [];
  const hitsOf = (pattern: Pattern) => {
    current = pattern;
    try {
      return hitsOfOne(pattern, seen);
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      return givenUp(pattern, error.message);
    }
  };
  const ifLate = () => {
    const isLarge = seen.line && (current?.paths || String(seen.input.command).length > SHORT_COMMAND);
    return isLarge ? tried.flatMap((pattern) => givenUp(pattern, TOO_SLOW)) : tooSlow(nameOf(seen));
  };
  const mayBeSlow = tried.some(({ commands, paths, input }) => commands || paths || input);
  const hits = mayBeSlow ? withinDeadline(() => tried.flatMap(hitsOf), ifLate) : tried.flatMap(hitsOf);
  return [...hits.filter(({ doubt }) => !doubt), ...hits.filter(({ doubt }) => doubt)];
}

/** Whether these places make up the whole call, apart from commands that only prepare for the others. */
export function isCovered(
  { line }: ToolCall,
  places: readonly { at: number }[],
  isHarmless: (command: SimpleCommand) => boolean = () => false,
): boolean {
  if (places.some(({ at }) => at === WHOLE_CALL)) return true;
  if (!line || line.error) return false;
  const taken = new Set(places.map(({ at }) => at));
  return line.commands.every((command, index) => {
    const isIdle = command.isShell || ['cd', 'set', undefined].includes(command.words[0]) || isHarmless(command);
    return taken.has(index) || (isIdle && command.writes.every((path) => path === '/dev/null'));
  });
}

/** Whether a call that has ended may have had its effect. When a line fails, the cause may lie in a later command or round. */
export function mayHaveWorked({ at }: Hit, { call: { event, input }, line }: ToolCall): boolean {
  const command = line?.commands[at];
  const isFollowed = command !== undefined && (command !== line?.commands.at(-1) || command.times > 1);
  return !hasFailed(event, input) || wasCutOff(input) || isFollowed;
}

const checkResult = ({ pattern }: Hit, seen: ToolCall) =>
  pattern.result && withDeadline(nameOf(seen), () => check(pattern.result, resultOf(seen.call.input)));

export function resultHolds(hit: Hit, seen: ToolCall): Truth {
  return checkResult(hit, seen)?.truth ?? 'yes';
}

/** Whether a `command` pattern has taken a dry run or the like, which its regex does not ask for. */
export function isDryRun({ pattern: { commands }, at }: Hit, { line }: ToolCall): boolean {
  const option = line?.commands[at]?.dryRunFlag?.replace(/^--/, '');
  return Boolean(option && commands?.every((source) => !source.replaceAll('\\', '').includes(option)));
}

/** Why a command that exited 0 has not done, for this project, what the pattern asks. */
function whyIrrelevant(
  hit: Hit,
  { dryRunFlag, folder }: SimpleCommand,
  seen: ToolCall,
  inAnyRepository: boolean,
): string | undefined {
  if (!hit.pattern.commands) return undefined;
  if (isDryRun(hit, seen)) return `with ${dryRunFlag} it does not do its work`;
  if (/^[$`]/.test(folder)) return 'the folder that it ran in cannot be told from the line';
  const disk = CallDisk.of(seen.call);
  const counts = disk.isOfProject(folder) || (inAnyRepository && disk.repositoryOf(folder));
  return counts ? undefined : 'it ran in a folder outside the project';
}

/** Why a hit on a call that has ended is no success. Undefined when it is one. */
export function whyNotCounted(hit: Hit, seen: ToolCall, { inAnyRepository = false } = {}): string | undefined {
  const { call, line } = seen;
  if (hit.doubt) return hit.isUnread ? 'it could not be parsed' : 'its input could not be checked';
  const command = line?.commands[hit.at];
  const why =
    whyNotSuccessful(call.event, call.input) ??
    command?.unproven ??
    (command && whyIrrelevant(hit, command, seen, inAnyRepository));
  if (why) return why;
  const { condition } = checkResult(hit, seen) ?? {};
  return condition && `its result did not have ${describeCondition(condition)}`;
}
