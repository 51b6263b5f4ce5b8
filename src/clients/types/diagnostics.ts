import type { EventName } from '../../model/events.js';
import type { EventChains, Scope } from '../../model/plan.js';
import { type Json, type JsonObject, type KeyPath, valueAt } from '../../support/json.js';
import type { ConfigFile } from './config.js';
import type { Explanation, HookProtocol } from './protocol.js';

/** A skill or an agent that declares hooks. They fire only once it is in use. */
export interface Component {
  kind: 'skill' | 'agent';
  name: string;
  /** A skill's own folder, which its hooks get as a plugin's get theirs. */
  root?: string;
  /** The keys without which the client does not load it. */
  requiredKeys?: readonly string[];
}

/** A file from which a client takes hooks. It need not exist. */
export interface HookSource {
  path: string;
  format: ConfigFile['format'] | 'front-matter';
  scope: Scope['kind'];
  /** `name` may end in `@marketplace`. */
  plugin?: { name: string; root: string };
  /** Where the map of events is, in a file that does not have it under `hooks`. Such a file may be several sources. */
  at?: KeyPath;
  /** The events on which another source takes the place of this one. */
  replacedOn?: string[];
  /** The client cannot read this file after a byte order mark. */
  refusesBom?: boolean;
  component?: Component;
  /** The plugin's manifest names this file, so it must exist. */
  namedBy?: string;
}

/** Equal for two sources that are the same. */
export const sourceKey = ({ path, at = [] }: HookSource) => [path, ...at].join('\0');

export interface ParsedFile {
  /** Undefined when the file is missing or cannot be parsed. */
  value?: JsonObject;
  /** The line of a key, where the format tells. */
  line(path: KeyPath): number | undefined;
}

/** How an adapter's diagnostics read files. It never throws, and what it reads is watched for the next session start. */
export interface FileReader {
  load(file: ConfigFile): ParsedFile;
  list(folder: string): string[];
  text(path: string): string | undefined;
  /** JSON of any size, not watched: for files that the client rewrites in every session. */
  peek(path: string): Json | undefined;
}

export type Severity = 'error' | 'warning' | 'info';

/** A finding in a client's own terms. The rule of doctor that asks for it gives it its id. */
export interface ClientFinding {
  severity: Severity;
  /** What is wrong, and what it costs the user. */
  message: string;
  fix?: string;
  /** An absolute path. Reporters shorten it. */
  file?: string;
  line?: number;
}

/** One client's files, as doctor found them in a scope. */
export interface ClientSetup {
  scope: Scope;
  reader: FileReader;
  /** As `ClientDiagnostics.sources` gave them, loaded. */
  sources: (HookSource & ParsedFile)[];
  /** What the scope's baseline asks of this client. Undefined when it does not govern the client. */
  governed?: { chains: EventChains };
}

/** A hook's client fields, from its entry or from a baseline's `standalone`. */
export interface Handler {
  /** In the baseline's names. */
  event: EventName;
  matcher?: string;
  fields: JsonObject;
  groupFields?: JsonObject;
  inPlugin: boolean;
  component?: Component;
}

/** A setting that turns hooks off. */
export interface HookSwitch {
  /** As the start of a sentence: `"hooks" is false`. */
  setting: string;
  /** Every hook, every hook and the repair plugin too, or the hooks behind one of hookctl's entries. */
  stops: 'hooks' | 'hooks-and-repair' | 'entry';
  fix: string;
  file: string;
  line?: number;
}

export type RepairPluginObstacle =
  /** `plugin` is turned off in the map under the key `list`. */
  | { kind: 'disabled'; plugin: string; list: string; file: string; line?: number }
  | { kind: 'untrusted'; folder: string };

/** The user's and the project's hooks, the repair plugin, the loading of its hooks module, or that module's events. */
export type PolicyTarget = 'hooks' | 'repair-plugin' | 'module' | 'module-events';

/** How an organisation's policy stops something. */
export interface PolicyBlock extends Explanation {
  file?: string;
  /** The policy could not be read, and is known only by what it does. */
  isInferred?: true;
}

/** The user's settings file, the project's shared one, or the user's own file in the project. */
export type SettingsLevel = Scope['kind'] | 'local';

/** A key that has no effect in the file that it is in. */
export interface IgnoredSetting {
  path: string[];
  /** Ends the sentence, for a key that is not always ignored there. */
  when?: string;
  /** It has its effect in some sessions. */
  isPartial?: true;
  fix: string;
}

export interface IgnoredField {
  key: string;
  /** Continues a sentence that starts with the hook's name. */
  problem: string;
  fix: string;
}

export interface UnsetVariable extends Explanation {
  /** The field of the input that has what the hook is after. */
  field?: string;
}

export interface UnfilledPlaceholder extends Explanation {
  text: string;
  severity: Severity;
}

export interface SampleRequest {
  /** In the baseline's names, as is `subject`: what the event's matchers are tried on. */
  event: EventName;
  subject?: string;
  session: string;
  project: string;
  transcript: string;
  /** Canonical fields that replace the sample's own. */
  fields?: JsonObject;
}

/** The part of an adapter that `doctor` and `test` use: how a client finds, trusts and calls hooks. */
export interface ClientDiagnostics {
  /** Every file that it takes hooks from when it is started in this scope, lowest rank first. */
  sources(scope: Scope, reader: FileReader): HookSource[];
  /** The hook files of the plugins whose source this folder is. They run in other people's projects. */
  published(root: string, reader: FileReader): HookSource[];
  /** The variables that name a plugin's folder in its hooks' commands. The first is the one to advise. */
  pluginVariables: readonly [string, ...string[]];
  /** JSON files in which people put hooks, and from which it takes none. */
  misplacedFiles(scope: Scope): string[];
  /** Files and folders that may name a script without registering it, such as skills. */
  referrers(scope: Scope): string[];
  /** What one unit of an entry's `timeout` is, in milliseconds. */
  timeoutUnitMs: number;
  protocol: HookProtocol;
  /** Whether these arguments of the client's program start a session that runs the same hooks. */
  startsSession(args: readonly string[]): boolean;
  ignoredSettings(value: JsonObject, level: SettingsLevel): IgnoredSetting[];

  // Each of these answers one rule of doctor. A client leaves out those that do not apply to it.

  /** Every file with front matter in a config folder or a plugin's, whether or not hooks are taken from it. */
  components?(folder: string, scope: Scope['kind'], reader: FileReader, plugin?: HookSource['plugin']): HookSource[];
  /** The JSON files of a plugin, from its root, in which authors put hooks and from which it takes none by itself. */
  misplacedInPlugin?: readonly string[];
  /** The plugins that it cannot load from the folder that is their source. `absent` is a folder that is missing. */
  unloadablePlugins?(root: string, reader: FileReader): (ClientFinding & { absent?: string })[];
  /** The files that it discards for a cause that `faults` does not see in its own, such as an entry in its host's. */
  discardedFiles?(setup: ClientSetup): ClientFinding[];
  hookSwitches?(setup: ClientSetup): HookSwitch[];
  /** For a module, this is asked only once a session has shown that it did not run. */
  policyBlock?(setup: ClientSetup, target: PolicyTarget): PolicyBlock | undefined;
  /** Folders and hooks that wait for the user's approval. */
  missingTrust?(setup: ClientSetup): ClientFinding[];
  /** The names in its user folder of which the client makes one when it is first used. */
  signsOfUse?: readonly string[];
  /** The places in which the client runs the scope's entries, and they find no `run` script. */
  strandedEntries?(setup: ClientSetup): ClientFinding[];
  /** What keeps the repair plugin of a governed client from loading. */
  repairPluginObstacle?(setup: ClientSetup): RepairPluginObstacle | undefined;
  /** Whether the project has hooks that load only when the client is started in its root. */
  needsProjectRoot?(setup: ClientSetup): boolean;
  /** The folder in which a handler with these fields runs, if it names one. */
  workingFolder?(fields: JsonObject): string | undefined;
  /** The names of plugins that are enabled and not installed. */
  missingPlugins?(setup: ClientSetup): string[];
  /** The names of plugins that are installed for one project or another. */
  projectPlugins?(setup: ClientSetup): string[];
  /** The folder in which a plugin keeps its data. */
  pluginDataFolder?(id: string): string;
  /** The fields of a well-formed handler that have no effect. */
  ignoredFields?(handler: Handler): IgnoredField[];
  /** Why a handler's `if` can never hold. Undefined when it may. */
  deadCondition?(condition: string, handler: Handler): Explanation | undefined;
  /** The seconds after which the client ends a hook, whatever its timeout. */
  timeLimitSeconds?(handler: Handler): number | undefined;
  /** Why a variable that looks like the client's is not set for a hook. Undefined when it may be. */
  unsetVariable?(name: string, hook: Pick<Handler, 'event' | 'inPlugin' | 'component'>): UnsetVariable | undefined;
  /** Matches the placeholders that it replaces in a command's text, so in single quotes too. */
  filledPlaceholders?(inPlugin: boolean): RegExp;
  /** A placeholder of its own that it does not fill in where this handler has it. */
  unfilledPlaceholder?(handler: Handler, reader: FileReader, pluginRoot?: string): UnfilledPlaceholder | undefined;

  // These are for `hookctl test`.

  /** Variables besides the project's and the session's that a hook gets. Any file that they name goes in `folder`. */
  sampleVariables?(event: EventName, folder: string): Record<string, string>;
  /** The text of a transcript of one short turn. */
  sampleTranscript?(): string;
  /** A payload as the client would send it. */
  sample(request: SampleRequest): JsonObject;
}

export const isSettingsFile = (source: HookSource): source is HookSource & ConfigFile =>
  !source.plugin && !source.component;

/** The highest-ranking of these files that has this key. */
export function decider<T extends ParsedFile>(sources: readonly T[], path: KeyPath): T | undefined {
  return sources.findLast(({ value }) => valueAt(value, path) !== undefined);
}
