import type { Scope } from '../../model/plan.js';
import type { JsonObject } from '../../support/json.js';
import type { FileReader, HookSource, Plugin } from './sources.js';

/** The plugin or skill that an entry belongs to, on one run of `hookctl test`. */
export interface PluginPlace {
  /** Undefined for a skill, which has only a folder. */
  name?: string;
  root: string;
  data: string;
  project: string;
  /** The client's settings files, lowest rank first. */
  settings: readonly JsonObject[];
}

/** What a client gives a plugin's hooks. */
export interface PluginLaunch {
  variables?: Record<string, string>;
  /** The values that replace `${NAME}` in a shell command, and in an argument list. */
  inCommand?: Record<string, string>;
  inArguments?: Record<string, string>;
}

/** How a client's plugins, or extensions, carry hooks. */
export interface PluginFormat {
  /** The hook files of the plugins whose source is this folder. Those hooks run in other people's projects. */
  published(root: string, reader: FileReader): HookSource[];
  /** The variables that name a plugin's folder in its commands. Doctor advises the first. */
  rootVariables: readonly [string, ...string[]];
  /** JSON files, relative to a plugin's root, in which authors put hooks that the client does not load. */
  misplacedFiles?: readonly string[];
  launch(place: PluginPlace): PluginLaunch;
  /** Every file with front matter in a config folder or a plugin, whether or not the client takes hooks from it. */
  components?(folder: string, scope: Scope['kind'], reader: FileReader, plugin?: Plugin): HookSource[];
  /** The names of the plugins that are installed for one project or another. */
  installedInProjects?(reader: FileReader): string[];
}
