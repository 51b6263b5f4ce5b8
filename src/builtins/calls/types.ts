// A call pattern as the plan holds it. The names of `options.ts` are what users write.

export type Scalar = string | number | boolean | null;

export type FieldTest = { gt?: number; gte?: number; lt?: number; lte?: number; matches?: string; exists?: boolean };

export type Condition = { field: string[]; wanted: Scalar | FieldTest };

/** A glob as a regex, so that the dispatcher needs no glob library. */
export type Glob = {
  text: string;
  /** The folder that the regex starts from, as a baseline path. */
  from: string;
  regex: string;
};

export type Pattern = {
  tool?: string;
  commands?: string[];
  paths?: Glob[];
  input?: Condition[];
  result?: Condition[];
  /** It restricts, so `commands` are tried on every reading of a command. */
  anyReading?: true;
  /** It looks into shell lines, so it takes every tool that runs one, besides those of `tool`. */
  orShell?: true;
  /** `paths` also take what a command may change without naming it. */
  anyChange?: true;
  /** `paths` also hold in other repositories, from the top of each. */
  inAnyRepository?: true;
};

/** How a part of a pattern takes a command. Undefined when it does not. */
export type Match = 'sure' | 'guess' | undefined;

/** Stands for `{session}` in a glob's regex. */
export const SESSION_MARK = 'HOOKCTLSESSION';

/** The tools that run a shell line, from their input's `command`. */
export const SHELL_TOOLS = 'Bash|PowerShell|Monitor';
export const WRITING_TOOLS = 'Edit|Write|NotebookEdit';
export const FILE_TOOLS = `Read|${WRITING_TOOLS}`;
