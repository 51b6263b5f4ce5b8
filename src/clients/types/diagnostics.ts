import type { EventName } from '../../model/events.js';
import type { EventChains, Scope } from '../../model/plan.js';
import type { JsonObject } from '../../support/json.js';
import type { ClientHistory } from './history.js';
import type { PluginFormat } from './plugins.js';
import type { Explanation, HookProtocol } from './protocol.js';
import type { Component, FileReader, HookSource, ParsedFile } from './sources.js';
import type { WindowsRules } from './windows.js';

export type Severity = 'error' | 'warning' | 'info';

/** A finding that an adapter words itself. The doctor rule that asks for it adds the id. */
export interface ClientFinding {
  severity: Severity;
  /** What is wrong, and what that costs the user. */
  message: string;
  fix?: string;
  /** An absolute path. Reporters shorten it. */
  file?: string;
  line?: number;
  /** The file whose absence is reported. A build may create it, or it may lie outside the repository. */
  absent?: string;
}

export type LoadedSource = HookSource & ParsedFile & { text: string };

/** One client's files, as doctor found them in a scope. */
export interface ClientSetup {
  scope: Scope;
  reader: FileReader;
  sources: LoadedSource[];
  /** What the scope's baseline asks of this client. Undefined when the baseline does not govern the client. */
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

/** A finding about one field of a hook. */
export interface HookFinding {
  severity: Severity;
  key: string;
  /** The rest of a sentence that starts with the hook's name. */
  problem: string;
  fix: string;
}

/** The doctor rules that ask adapters for findings about a scope, and about one hook. */
export type SetupRuleId =
  'file-discarded' | 'hook-untrusted' | 'hooks-disabled' | 'hooks-misplaced' | 'not-checked' | 'registration-missing';
export type HookRuleId = 'condition-dead' | 'field-ignored' | 'variable-unset';

export type HookCheck = (handler: Handler, reader: FileReader, pluginRoot?: string) => HookFinding | undefined;

export type RepairPluginObstacle =
  /** `plugin` is turned off in the map under the key `list`. */
  | { kind: 'disabled'; plugin: string; list: string; file: string; line?: number }
  | { kind: 'untrusted'; folder: string };

/** The user's and the project's hooks, the repair plugin, the loading of its hooks module, or that module's events. */
export type PolicyTarget = 'hooks' | 'repair-plugin' | 'module' | 'module-events';

/** How an organisation's policy stops a `PolicyTarget`. */
export interface PolicyBlock extends Explanation {
  file?: string;
  /** The policy could not be read, and is known only by its effects. */
  isInferred?: true;
}

/** The user's settings file, the project's shared one, or the user's own file in the project. */
export type SettingsLevel = Scope['kind'] | 'local';

/** A key that has no effect in the file that it is in. */
export interface IgnoredSetting {
  path: string[];
  /** Ends the sentence, for a key that is not always ignored there. */
  when?: string;
  /** The key does work in some sessions. */
  isPartial?: true;
  fix: string;
}

/** Variables that look like the client's, and are not set for a hook. */
export interface UnsetVariables {
  names: RegExp;
  /** A clause that follows "which". By default, that the client never sets them. */
  why?: string;
  fix: string;
  /** The variables are set for this hook after all. */
  unless?: boolean;
}

export interface SampleRequest {
  /** In the baseline's names. */
  event: EventName;
  /** What the event's matchers are tried on, in the baseline's names. */
  subject?: string;
  session: string;
  project: string;
  transcript: string;
  /** Canonical fields that replace the sample's own. */
  fields?: JsonObject;
}

/** The part of an adapter that `doctor`, `test` and `why` use: how a client finds, trusts and calls hooks. */
export interface ClientDiagnostics {
  /** Every file that the client takes hooks from when it is started in this scope, lowest rank first. */
  sources(scope: Scope, reader: FileReader): HookSource[];
  /** JSON files in which people put hooks, and from which the client takes none. */
  misplacedFiles(scope: Scope): string[];
  /** Files and folders that may name a script without registering it, such as skills. */
  referrers(scope: Scope): string[];
  plugins?: PluginFormat;
  protocol: HookProtocol;
  windows: WindowsRules;
  history?: ClientHistory;
  /** One unit of an entry's `timeout`, in milliseconds. */
  timeoutUnitMs: number;
  /** The client's own field that, when true, makes a hook's failure block. */
  failClosedField?: string;
  /** The fields that the client reads in a hook, and in a group besides `matcher` and `hooks`. Doctor reports any other. */
  knownFields?: { handler: readonly string[]; group?: readonly string[] };
  /** Names in the user's folder, one of which exists once the client has been used. */
  signsOfUse?: readonly string[];
  /** Whether these arguments of the client's program start a session that runs the same hooks. */
  startsSession(args: readonly string[]): boolean;
  ignoredSettings(value: JsonObject, level: SettingsLevel): IgnoredSetting[];
  unsetVariables?(hook: Pick<Handler, 'event' | 'inPlugin' | 'component'>): UnsetVariables[];

  /** The checks that only this client needs, by the id of the rule that reports their findings. */
  setupChecks: Partial<Record<SetupRuleId, (setup: ClientSetup) => ClientFinding[]>>;
  hookChecks?: Partial<Record<HookRuleId, HookCheck>>;

  /** Doctor asks about a module only once a session has shown that the module did not run. */
  policyBlock?(setup: ClientSetup, target: PolicyTarget): PolicyBlock | undefined;
  /** What keeps the repair plugin of a governed client from loading. */
  repairPluginObstacle?(setup: ClientSetup): RepairPluginObstacle | undefined;
  /** Whether the project has hooks that load only when the client is started in its root. */
  needsProjectRoot?(setup: ClientSetup): boolean;
  /** The seconds after which the client ends a hook, whatever the hook's timeout. */
  timeLimitSeconds?(handler: Handler): number | undefined;
  /** Matches the placeholders that the client replaces in a command's text, even inside single quotes. */
  filledPlaceholders?(inPlugin: boolean): RegExp;

  /** A payload as the client would send it, for `hookctl test`. */
  sample(request: SampleRequest): JsonObject;
  /** The same payload as an entry receives it under one of `eventAliases`. */
  aliasPayload?(payload: JsonObject): JsonObject;
  /** The variables that a hook gets besides the project's and the session's. Any file that they name goes in `folder`. */
  sampleVariables?(event: EventName, folder: string): Record<string, string>;
  /** The text of a transcript of one short turn. */
  sampleTranscript?(): string;
}
