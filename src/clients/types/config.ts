import type { ClientId } from '../../model/clients.js';
import type { FormatName } from '../../model/desired.js';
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
  /** The key that it outranks. */
  pin: string;
  key?: string;
  /** The variable of the shell that does so, unless a file has `key`. */
  variable?: string;
  /** The files from which it wins. By default those are the pin's own and the ones above it. */
  from?: 'anywhere' | 'above';
  /** It counts in each file, even where a file above sets it too. */
  addsUp?: true;
  /** It is the same setting, for one model. */
  isPerModel?: true;
  /** Whether this value defeats the pin's. By default any other value does. */
  beats?(value: Json, pinned: Json): boolean;
  /** Whether it is only reported, and never taken out of this file. That holds for every endpoint and credential. */
  stays?(file: JsonObject): boolean;
}

/** The file that an entry was found in. */
export interface Origin {
  file: string;
  value: JsonObject;
  entry: PlacedRegistration;
}

/** What else decides a client's entries, beside the hooks. */
export interface EntryOptions {
  hasPins: boolean;
  plugins?: readonly PluginRule[];
  /** For a client whose entries need approval: those that its hook file has now. */
  registered?: readonly (Registration & { isApproved(): boolean })[];
}

/** Keys are dotted paths. In `strictness`, a `*` stands for any key. */
export interface Stakes {
  /** The connections whose keys are not told by their names and places alone. */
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
  /** The keys whose `command` it runs, other than hooks. */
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

export type Imported = { spec: HookSpec } | { reason: string };

/** The part of an adapter that knows a client's files. */
export interface ClientConfig {
  id: ClientId;
  title: string;
  /** The name of its executable. */
  program: string;
  /** The client's own name for each baseline event that it has. */
  events: EventMap;
  /** For a client that has a second name for some events: the name that `events` has for one. */
  usualEventName?(name: string): string;
  hookFile: HookFile;
  /** Dotted paths of the lists that it treats as sets. */
  sets: readonly string[];
  /** Those of the sets to which it adds, in the `overrides` file, when the user answers "always". */
  savedRules?: readonly string[];
  /** Dotted paths of its own records, such as approvals. They are never imported or removed. */
  records: readonly string[];
  /** Dotted paths that its own commands write, as when a plugin is installed. A baseline takes them only by name. */
  selfWritten: readonly string[];
  /** The setting that turns all hooks off, and the value with which it does. It may also work in a file of hooks alone. */
  offSwitch?: { path: string[]; value: boolean; inHookFile?: true };
  rivals: readonly Rival[];

  /** What it knows of the settings that other programs write too, and of those that guard the user. */
  stakes: Stakes;

  /** The folder of its files. That it exists means the client is in use. */
  configDir(scope: Scope): string;
  /** `settings` and `hooks` may be one file. `overrides` outranks `settings` within the same project. */
  files(scope: Scope): { settings: ConfigFile; hooks: ConfigFile; overrides?: ConfigFile };
  /** For a client that reads a whole folder of hook files: those that it loads, beside the one in `files`. */
  otherHookFiles?(scope: Scope): ConfigFile[];
  /** The folder that a file of hooks belongs to, where that is not the one above the file's own. */
  projectOf?(file: string): string;
  /** Where it keeps the notes that it writes for itself about a project, if it does. */
  memoryFolder?(project: string): string;
  faults(value: JsonObject, file: string): Fault[];
  /** It discards a file that starts with one. */
  refusesByteOrderMark?: true;
  /** Whether a running session takes up a change to this key, or its removal. */
  reloads(key: string, removed: boolean): boolean;

  defaultTimeoutMs(event: EventName): number;
  /** The entries that make the client call the dispatcher for these chains. */
  entries(scope: Scope, chains: EventChains, options: EntryOptions): Registration[];
  /** A hook's plain entry, made to do nothing when the dispatcher will run the hook on `event`. */
  fallbackEntry(entry: Registration, hook: { id: string; event: EventName }, scope: Scope): Registration;
  /** Its entries take `onFailure: block`. */
  failsClosed?: true;
  /** Those entries again, for the `overrides` file of a repository's top, to act only in a launch from a subfolder. */
  subfolderEntries?(entries: readonly Registration[], scope: Scope): Registration[];
  /** Generated files besides the config, by path. One with an empty text should not exist. */
  companions(scope: Scope, chains: EventChains, options: EntryOptions): Record<string, string>;
  /** The members of its sets that keep the agent from changing these paths unasked, as from changing its own settings. */
  protection?(scope: Scope, paths: ProtectedPaths): JsonObject;
  /** The names of the hidden folders that hold companions. Unlike the client's own, they go when they are empty. */
  companionFolders?: readonly string[];
  /** Whether a step can run on this client at all, and what it cannot do there, as sentences. */
  supports(event: EventName, step: Step): { runs: boolean; limits: string[] };
  /** For the `run` script, which denies without hookctl: a regex for the client's names of the tools that a step takes. */
  toolPattern(step: Step): string;

  /** A valid entry of the user's as a baseline hook, or why it must stay where it is. */
  importEntry(entry: Registration, origin?: Origin): Imported;
  /** Whether an entry would do something else from hookctl's file, so that the same text there is no copy of it. */
  isTiedToFile?(file: string, entry: Registration): boolean;
  /** For a client whose user approves each entry, by its text and its place: whether this one is approved. */
  isApproved?(file: string, entry: PlacedRegistration): boolean;
  /** The entry without what makes no difference to the client, such as a label or a default that is written out. */
  normalEntry(entry: Registration): Registration;
  /** For a client that runs identical commands once, but tells hooks apart by more than their command. */
  isSameHook?(entry: Registration, step: Step): boolean;
  /** A step as the entry that would do its work without hookctl. Undefined when there is none. */
  plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined;
}
