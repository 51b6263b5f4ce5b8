import type { ClientId } from '../../model/clients.js';
import type { EventName } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import type { HookInput, Verdict } from '../../model/verdict.js';
import type { Json, JsonObject } from '../../support/json.js';

/** How a hook's process ended by itself. */
export interface HookOutput {
  code: number;
  stdout: string;
  stderr: string;
}

/** What a hook's exit code and output mean. */
export interface Reading {
  verdict: Verdict;
  /** Set when the run counts as failed. */
  error?: string;
  /** Set when the reply, or part of it, would be ignored. */
  malformed?: string;
}

export interface Translation {
  /** In the baseline's names. */
  event: EventName;
  /** Usually one. A patch that touches several files becomes one call for each. */
  inputs: HookInput[];
  /** The payload comes from another program that reads this client's settings. */
  foreign?: true;
  /** Claude Code would not have sent this event, so only hooks in the client's own dialect receive it. */
  dialectOnly?: true;
  /** The event under which hooks in the client's own dialect receive the call, if that may differ from `event`. */
  dialectEvent?: EventName;
}

/** How a client treats the hooks that were written for it, where that is not the canonical way. */
export interface Dialect {
  /** The client runs these hooks one after another, whether or not they are marked as parallel. */
  runsInTurn?: true;
  /** Whether the client runs no more of an event's hooks once one has given this verdict. */
  skipsRest?(event: EventName, verdict: Verdict): boolean;
  matches(match: string | undefined, event: EventName, payload: JsonObject): boolean;
  /** Why hookctl cannot take this matcher as the client does, as the rest of a sentence about it. */
  matcherProblem(match: string): string | undefined;
  read(event: EventName, output: HookOutput, payload: JsonObject): Reading;
  /** Adds to the reading of a canonical hook what it said in the client's own fields. */
  amendReading?(reading: Reading, event: EventName, output: HookOutput, payload: JsonObject): Reading;
  /** The payload with an earlier hook's rewrite in it. */
  withInput(payload: JsonObject, input: JsonObject): JsonObject;
  /** The payload with an earlier hook's rewrite of the result in it. */
  withResult?(payload: JsonObject, result: Json): JsonObject;
  /** The payload after earlier hooks of the chain have given context. */
  withContext?(event: EventName, payload: JsonObject, contexts: readonly string[]): JsonObject;
  /** What the client does to a command before the shell sees it. */
  expand?(command: string, env: NodeJS.ProcessEnv, quote?: (text: string) => string): string;
}

/** How a client runs the entries in the files of another, its host. */
export interface Guest {
  host: ClientId;
  /** It reads the host's file of the user too, and not only a project's. */
  readsUserFile?: true;
  /** hookctl has not been measured under it. So it runs only the built-ins, and the fallback entries run the scripts. */
  leavesScripts?: true;
  /** It leaves out a host's hook whose command one of its own hooks on that event has. */
  skipsRepeats?: true;
  /** The guest's timeout for a hook that sets none. */
  defaultTimeoutMs: number;
  /** Whether this call of a host's entry comes from the guest. */
  isSender(payload: JsonObject): boolean;
  /** Whether a session that starts now loads hookctl's entries for the guest itself. */
  hasOwnEntries(scope: Scope): boolean;
  /** How many of the host's entries for an event's chain the guest calls with this payload. */
  entryCount(scope: Scope, entryEvent: string, payload: JsonObject): number;
  /** For a guest that calls them in turn, and needs a reply from each. Otherwise one reply serves for all. */
  repeats?: {
    /** A key that is the same for each of those calls. */
    callKey(entryEvent: string, payload: JsonObject): string;
    /** The key of the calls that follow this reply, and the reply to each. Undefined when none follows. */
    reply(entryEvent: string, payload: JsonObject, reply: string): { key: string; reply: string } | undefined;
  };
  /** Replaces the `matches` of the guest's dialect for the host's hooks. */
  matches?: Dialect['matches'];
  /** Replaces the `read` of the guest's dialect for the host's hooks. */
  read: Dialect['read'];
}

/** Where a client keeps the user's settings. */
export interface UserFolder {
  /** The folder's name in the home folder. */
  name: string;
  /** The variable that selects another folder. Without one, the client has no profiles. */
  variable?: string;
  /** The variable stands for the home folder, and so names the folder's parent. */
  namesParent?: true;
}

/** What a hooks module reports about itself to the hooks of a call. */
export interface ModuleReport {
  /** The events on which the module asks for the cleanup hooks. */
  events: string[];
  /** The plugins whose hooks the module has turned off. */
  off: string[];
  /** The module reported this as plugins loaded, and has received no event since. */
  isOnlyLoaded?: true;
}

/** Code of the repair plugin's that runs inside the client, around all the hooks of an event and each plugin's loading. */
export interface HooksModule {
  file(scope: Scope): string;
  /** Undefined when the scope's module is not active in this call. */
  report(scope: Scope): ModuleReport | undefined;
  /** The client's version, if the client gives it to hooks. */
  clientVersion(): string | undefined;
  /** The earliest version of the client that is known to run a module. */
  firstVersion: string;
  /** An id that tells calls of one event apart. It is the same in a hook's payload and in the module's. */
  callId(payload: JsonObject): string | undefined;
  /** `result` is the combined result of the other hooks. */
  isBlocked(event: EventName, result: JsonObject): boolean;
  /** That result with a verdict added, and the names of the verdict's parts that a module cannot return. */
  merge(event: EventName, result: JsonObject, verdict: Verdict): { result: JsonObject; dropped: string[] };
}

/** For a client that can run a project's hooks in a launch from a subfolder. */
export interface Subfolders {
  /** The project's shared settings, which such a launch does not read. */
  settingsFile(root: string): string;
  /** The file that such a launch does read. A linked work tree uses the main checkout's. */
  entriesFile(root: string): string;
  /** Whether that file has entries for such a launch. */
  hasEntries(root: string): boolean;
}

/** For a client that runs identical commands once, however many of its files hold them. */
export interface Duplicates {
  /** The client's other files that may hold one of this scope's commands. */
  otherFiles(scope: Scope, project: string): string[];
  /** A client that was started with this flag may have left some of those files unread. */
  omittingFlag?: string;
}

/** The wrappers in dispatch/around/ that a client needs, each with its settings. */
export interface Wrappers {
  /** A plugin that repairs the settings. The plugin receives each session start too, and has the relays. */
  repairPlugin?: {
    settingsFile(scope: Scope): string;
    /** Makes the client read all its settings again, after it has stopped watching a folder that was removed. */
    reloadSettings(): void;
  };
  hooksModule?: HooksModule;
  duplicates?: Duplicates;
  /** The client reads this file in each folder above its own too, and each entry finds the nearest `run`. */
  layeredHookFile?: string;
  /** Whether the client would drop context given in reply to this event. */
  dropsContext?(event: EventName, payload: JsonObject): boolean;
  /** The client keeps what an entry prints on stderr in its transcript, and otherwise ignores that after exit 0. */
  recordsStderr?: true;
  /** The client may send SessionEnd twice. */
  endOnce?: true;
  /** The client never ends a turn whose Stop hooks keep blocking. */
  stopCap?: true;
}

/** How a client starts a hook's command on Windows. */
export interface WindowsShell {
  /** What it gives PowerShell before `-Command`. */
  flags: readonly string[];
  /** It prefers Git Bash, whose place this variable may name. */
  gitBashVariable?: string;
}

/** The part of an adapter that the dispatcher loads: a client's payloads and replies. */
export interface ClientRuntime {
  userFolder: UserFolder;
  /** The shell that the client runs hook commands in. */
  shell: string;
  windowsShell: WindowsShell;
  /** How long after a write the client has reloaded its settings. Undefined when it never does. */
  reloadMs?: number;
  /** The most context, in characters, that one hook's reply can carry. */
  contextLimit: number;
  /** Variables in which the client names its process, and the session, to its children. */
  pidVariable?: string;
  sessionVariable?: string;
  /** The variable in which the client gives hooks the folder that it was launched in. */
  projectVariable?: string;
  /** The client sends the canonical payloads and reads the canonical replies, so a hook needs no translation. */
  speaksCanonical?: true;
  /** The client may paste the payload into a command's text: as a here-document after it, or in PowerShell as a pipe before. */
  pastesPayload?: true;
  /** The client denies a call when an entry fails, so no entry passes on a hook's exit code. */
  deniesOnError?: true;
  /** The client has never been run, so a payload that does not show its call is no reason for a denial. */
  isUnmeasured?: true;
  guest?: Guest;
  /** What differs under another program that reads this client's files, and whose `guest` recognises its calls. */
  variant?: Partial<ClientRuntime>;
  /** `set -e` works in the agent's shell lines. It does not where the client runs one as `eval LINE && …`. */
  heedsErrexit?: true;
  /** On Windows, PowerShell runs the lines of the tool that hooks know as Bash. */
  usesPowerShellOnWindows?: true;
  /** The client reads a project's hooks only from the folder that it is started in. */
  readsLaunchFolderOnly?: true;
  /**
   * The client reads a project's hooks only from the repository's top, or outside a repository from the launch folder.
   */
  readsRepositoryTop?: true;
  /** The client starts the hooks of the user's file in that file's folder, and not in the project. */
  startsInUserFolder?: true;
  subfolders?: Subfolders;
  /** The variable that replaces an event's default timeout, in milliseconds. */
  timeoutVariables?: Partial<Record<EventName, string>>;
  /** The variable that names a file into which a hook may write variables for the agent's shell. */
  envFileVariable?: string;
  /** A folder of the session from which the model may read without asking. */
  readableFolder?(payload: JsonObject): string | undefined;
  /** For a client that asks about all the calls of a message before it runs any: the others, as hooks would get them. */
  simultaneousCalls?(input: HookInput): Promise<{ tool_name: string; tool_input: JsonObject }[]>;
  /** Whether the client's transcript shows that a call, of the main conversation or of a subagent, ended in an error. */
  wasRefused?(input: HookInput, callId: string, agent?: string): boolean;
  /** The name that the user has given the session of a transcript. */
  sessionName?(transcript: string): string | undefined;
  /** The canonical name of an MCP tool that came without its server. `matchers` are all those of the baseline. */
  placeMcpTool?(tool: string, matchers: readonly string[], project: string): string;
  wrappers: Wrappers;
  /** `entryEvent` is the client's own name for the event. */
  translate(entryEvent: string, payload: JsonObject): Translation | Promise<Translation>;
  /** The text to print for a chain's verdict, or ''. `event` is in the baseline's names. */
  reply(event: EventName, verdict: Verdict, payload: JsonObject): string;
  /** For the hooks whose `dialect` key names this client. */
  dialect?: Dialect;
}
