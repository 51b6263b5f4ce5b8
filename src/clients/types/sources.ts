import type { Scope } from '../../model/plan.js';
import type { Json, JsonObject, KeyPath } from '../../support/json.js';
import type { ConfigFile } from './config.js';

/** A skill or an agent that declares hooks. The hooks fire only while the component is in use. */
export interface Component {
  kind: 'skill' | 'agent';
  name: string;
  /** A skill's own folder, which its hooks receive as a plugin's receive theirs. */
  root?: string;
  /** The keys without which the client does not load the component. */
  requiredKeys?: readonly string[];
}

export interface Plugin {
  /** May end in `@marketplace`. */
  name: string;
  root: string;
  /** The folder in which the plugin keeps its data. */
  data?: string;
}

/** A file from which a client takes hooks. The file need not exist. */
export interface HookSource {
  path: string;
  format: ConfigFile['format'] | 'front-matter';
  scope: Scope['kind'];
  plugin?: Plugin;
  /** Where the map of events is, if not under `hooks`. Such a file may be several sources. */
  at?: KeyPath;
  /** The events on which another source replaces this one. */
  replacedOn?: string[];
  /** The client cannot read this file if it starts with a byte order mark. */
  refusesBom?: boolean;
  component?: Component;
  /** The plugin manifest that names this file, which therefore must exist. */
  namedBy?: string;
}

export const sourceKey = ({ path, at = [] }: HookSource) => [path, ...at].join('\0');

export const isSettingsFile = (source: HookSource): source is HookSource & ConfigFile =>
  !source.plugin && !source.component;

export interface ParsedFile {
  /** Undefined when the file is missing or cannot be parsed. */
  value?: JsonObject;
  /** The line of a key, if the format records lines. */
  line(path: KeyPath): number | undefined;
}

/** How diagnostics read files. A reader never throws, and what it reads is watched until the next session start. */
export interface FileReader {
  load(file: ConfigFile): ParsedFile;
  list(folder: string): string[];
  text(path: string): string | undefined;
  /** JSON of any size, not watched: for files that the client rewrites in every session. */
  peek(path: string): Json | undefined;
}
