import type { JsonObject } from '../../support/json.js';

/** The plugin or skill that an entry belongs to, on one run. */
export interface PluginPlace {
  /** Undefined for a skill, which has a folder and nothing else of a plugin. */
  name?: string;
  root: string;
  data: string;
  project: string;
  /** The client's settings files, lowest rank first. */
  settings: readonly JsonObject[];
}

/** What a client gives the hooks of a plugin. */
export interface PluginLaunch {
  variables: Record<string, string>;
  /** What it puts in place of `${NAME}` in a shell command, and in an argument list. */
  inCommand?: Record<string, string>;
  inArguments?: Record<string, string>;
}

/** What `hookctl test` must know to start an entry that no baseline declares. */
export interface ClientLaunch {
  plugin?(place: PluginPlace): PluginLaunch;
  /** The payload that an entry gets under this name of its event, where that is not the usual one. */
  payloadFor?(entryEvent: string, payload: JsonObject): JsonObject | undefined;
}
