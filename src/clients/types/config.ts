import type { ClientId } from '../../model/clients.js';
import type { DesiredOwn, FormatName } from '../../model/desired.js';
import type { EventName } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import type { PluginRule } from '../../model/plugins.js';
import type { PlacedRegistration, Registration } from '../../model/registration.js';
import type { Json, JsonObject, KeyPath } from '../../support/json.js';
import type { EventMap } from '../canonical/events.js';
import type { HookFile } from './hook-file.js';

export interface ConfigFile {
  path: string;
  format: FormatName;
}

/** Something in a config file that makes the client discard it, or part of it. */
export interface Fault {
  path: KeyPath;
  /** What would have to go for the client to accept the rest. */
  remove: KeyPath;
  loses: 'file' | 'event' | 'entry';
  message: string;
  fix: string;
}

/** A key or a variable that outranks another key. In a dotted path, `*` stands for any one key. */
export interface Rival {
  /** The key that the rival outranks. */
  pin: string;
  key?: string;
  /** The shell variable that outranks the pin, unless a file has `key`. */
  variable?: string;
  /** The files from which the rival wins. By default those are the pin's own file and the higher-ranking ones. */
  from?: 'anywhere' | 'above';
  /** The rival counts in each file, even where a higher-ranking file sets it too. */
  addsUp?: true;
  /** The rival is the same setting, for one model. */
  isPerModel?: true;
  /** Whether this value defeats the pin's. By default any other value does. */
  beats?(value: Json, pinned: Json): boolean;
  /**
   * Whether the rival is only reported, and never removed from this file. That holds for every endpoint and credential.
   */
  stays?(file: JsonObject): boolean;
}

/** An entry in the file where it was found. */
export interface Origin {
  file: string;
  value: JsonObject;
  entry: PlacedRegistration;
}

/** What a guest needs from the entries of its host, which the guest runs too. */
export interface GuestNeeds {
  /** A shell arithmetic test that holds unless the guest made the call. */
  isOtherCaller: string;
  /** On these events the guest denies a call when an entry fails. */
  denyingEvents: readonly EventName[];
  /** The matchers to add to the host's, so that the guest calls an entry for every tool that the built-ins cover. */
  missingMatchers(steps: readonly Step[], matchers: readonly (string | undefined)[]): string[];
  /** Regexes for the guest's own names of the tools that a step covers, to add to the host's `toolPattern`. */
  toolPatterns(step: Step): string[];
  /** Set if the guest may call an entry whatever its matcher. Gives nothing when these gates guard every tool. */
  unfiltered?(gates: readonly Step[]): Unfiltered | undefined;
}

/** How a gate's entry tells, without hookctl, that a caller which ignores matchers has sent it another tool. */
export interface Unfiltered {
  /** That caller sets neither this variable nor the entry's own client's, and its payload has this field. */
  variable: string;
  field: string;
  /** The names of the guarded tools, in which `*` stands for any text. */
  tools: string[];
}

/** What decides a client's entries, besides the hooks. */
export interface EntryOptions {
  hasPins: boolean;
  plugins?: readonly PluginRule[];
  guests?: readonly GuestNeeds[];
  /** The entries now in the hook file, for a client whose entries need approval. */
  registered?: readonly (Registration & { isApproved(): boolean })[];
}

/** What a client lacks of the canonical format. A string is a whole sentence for the user. */
export interface ClientLimits {
  /** The canonical tools for which no hook fires. */
  absentTools: readonly string[];
  /** Set when no SessionStart follows a compaction. */
  afterCompaction?: string;
  /** What a translated hook cannot do, by event. */
  onEvents?: Readonly<Record<string, string>>;
  hidesStatusMessage?: true;
  /** The time that all the hooks of an event get together. */
  sharedSeconds?: Readonly<Record<string, number>>;
}

/** Keys are dotted paths. In `strictness`, a `*` stands for any key. */
export interface Stakes {
  /** The connections whose keys cannot be recognised by their names and positions alone. */
  connections?: readonly { name: string; endpoints: RegExp; credentials: RegExp; models?: RegExp; details?: RegExp }[];
  /** The other files whose values are used together with this one's. */
  valuesBeside?(file: string, scope: Scope['kind']): { file: string; value: JsonObject; outranks: boolean }[];
  /** The lists of what is allowed, and of what is forbidden. */
  grants: readonly string[];
  bans: readonly string[];
  /** The values of some keys, from the strictest to the loosest. Null stands for the key's absence, and a list for equals. */
  strictness: Readonly<Record<string, readonly Json[]>>;
  /** The maps that list the user's plugins. */
  plugins: readonly string[];
  /** The keys whose `command` the client runs, other than hooks. */
  commands?: readonly string[];
}

export interface ProtectedPaths {
  /** Absolute paths of files and folders. A project's are all inside it. */
  files: string[];
  /** Files that do not exist, and would count if the agent made them. */
  absent: string[];
  /** The names of npm packages, wherever in the project they are installed. */
  packages: string[];
}

/** The files whose edits by the agent call for a notice or a question. All paths are absolute. */
export interface WatchedPaths {
  /** The baseline's own file, and the layers that are kept beside it. */
  layers: string[];
  /** The files in which the baseline sets something. */
  governed: string[];
  /** Absent when the baseline asks for no protection. */
  protectedPaths?: ProtectedPaths;
}

export type Imported = { spec: HookSpec } | { reason: string };

/** The part of an adapter that knows a client's files and entries. `defineClient` supplies the defaults. */
export interface ClientConfig {
  id: ClientId;
  title: string;
  /** The executable's name. By default, the id. */
  program: string;
  events: EventMap;
  /** A second name that the client accepts for each of `events`. */
  eventAliases?: EventMap;
  /** The entry fields that a hook can set under `standalone`. With `onFailure` among them, an entry can fail closed. */
  standaloneFields: readonly string[];
  /** Absent for the client that defines the canonical format. */
  limits?: ClientLimits;
  asGuest?: GuestNeeds;
  hookFile: HookFile;
  /** Dotted paths of the lists that the client treats as sets. */
  sets: readonly string[];
  /** The sets to which the client adds, in the `overrides` file, when the user answers "always". */
  savedRules?: readonly string[];
  /** Dotted paths of the client's own records, such as approvals. They are never imported or removed. */
  records: readonly string[];
  /** Dotted paths that the client's commands write, as on installing a plugin. A baseline imports them only by name. */
  selfWritten: readonly string[];
  /** The setting that turns all hooks off, and the value that does so. It may also work in a file of hooks alone. */
  offSwitch: { path: string[]; value: boolean; inHookFile?: true };
  rivals: readonly Rival[];

  /** What hookctl knows about the settings that other programs write too, and about those that protect the user. */
  stakes: Stakes;

  /** `settings` and `hooks` may be one file. `overrides` outranks `settings` within the same project. */
  files(scope: Scope): { settings: ConfigFile; hooks: ConfigFile; overrides?: ConfigFile };
  /** The folder of the settings file. If it exists, the client is in use. */
  configDir(scope: Scope): string;
  /** For a client that reads a whole folder of hook files: the ones that it loads besides `files().hooks`. */
  otherHookFiles?(scope: Scope): ConfigFile[];
  /** The project that a hook file belongs to. By default, the parent of the file's folder. */
  projectOf(file: string): string;
  /** The folder in which the client keeps its own notes about a project. */
  memoryFolder?(project: string): string;
  /** What the client would discard of a file. */
  faults(value: JsonObject, file: string): Fault[];
  refusesByteOrderMark?: true;
  /** Whether a running session picks up a change to this key, or its removal. By default it does not. */
  reloads(key: string, removed: boolean): boolean;

  defaultTimeoutMs(event: EventName): number;
  /** The entries that make the client call the dispatcher for these chains. */
  entries(scope: Scope, chains: EventChains, options: EntryOptions): Registration[];
  /** Makes a hook's plain entry do nothing when the dispatcher will run the hook on `event`. */
  fallbackEntry(entry: Registration, hook: { id: string; event: EventName }, scope: Scope): Registration;
  /** Copies of hookctl's entries for the `overrides` file, which act only in a launch from a subfolder. */
  subfolderEntries?(entries: readonly Registration[], scope: Scope): Registration[];
  /** Generated files besides the config, by path. A file with an empty text should not exist. By default, the skill. */
  companions(scope: Scope, chains: EventChains, options: EntryOptions): Record<string, string>;
  /**
   * Permission rules that make the agent ask before it changes these paths, as it must for the client's own settings.
   */
  protection?(scope: Scope, paths: ProtectedPaths): JsonObject;
  /** A companion's text with hooks that tell the model what becomes of an edit, and do the same for shell commands. */
  watchInCompanion?(scope: Scope, companion: DesiredOwn, paths: WatchedPaths): string;
  /** The hidden folders that hold companions. Unlike the client's own folder, they are removed when empty. */
  companionFolders?: readonly string[];
  /**
   * A regex for the client's names of the tools that a step covers. The `run` script denies those tools when hookctl
   * cannot run.
   */
  toolPattern(step: Step): string;

  /** A user's valid entry as a baseline hook, or why the entry must stay where it is. */
  importEntry(entry: Registration, origin?: Origin): Imported;
  /** Whether an entry would behave differently in hookctl's file, so that the same text there is not a copy. */
  isTiedToFile?(file: string, entry: Registration): boolean;
  /** For a client whose user approves each entry by its text and position: whether this entry is approved. */
  isApproved?(file: string, entry: PlacedRegistration): boolean;
  /** The entry without what makes no difference to the client, such as a label or a default that is written out. */
  normalEntry(entry: Registration): Registration;
  /** The entry that would do a step's work without hookctl. Undefined when there is none. */
  plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined;
}
