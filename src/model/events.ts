/** What an event means. Baselines use Claude Code's names and rules for every client. */
export interface EventRules {
  /** The payload field that a matcher is tried on. Without one, matchers are ignored. */
  matchField?: string;
  /** Every value of that field, where the set is closed. */
  values?: readonly string[];
  /** What plain stdout becomes: context for the model, or text that the client wants as it is. */
  plain?: 'context' | 'text';
  /** The event takes `additionalContext`. */
  context?: true;
  /** Exit 2 and `decision: "block"` have an effect. */
  blocks?: true;
  /** A block makes the model continue, so a failure must never cause a block. */
  loops?: true;
  /** The client ignores `onFailure` here, although a hook can block. */
  ignoresFailure?: true;
  /** hookctl cannot merge this event's replies, so each of its hooks is standalone. */
  unmerged?: true;
  /** The event asks for permission, so a failed fail-closed hook denies it. `blocks` implies this. */
  guards?: true;
  /** The client's default timeout, when it is not 600. */
  timeoutSeconds?: number;
}

const TOOL = { matchField: 'tool_name' } as const;
const COMPACTION = { matchField: 'trigger', values: ['manual', 'auto'], plain: 'text' } as const;

/** In the order of a session, from start to end. */
const EVENTS = {
  Setup: { matchField: 'trigger', values: ['init', 'maintenance'], plain: 'context', context: true },
  SessionStart: {
    matchField: 'source',
    values: ['startup', 'resume', 'fork', 'clear', 'compact'],
    plain: 'context',
    context: true,
  },
  InstructionsLoaded: { matchField: 'load_reason' },
  UserPromptExpansion: { matchField: 'command_name', plain: 'context', context: true, blocks: true },
  PreSkillShellCommand: { ...TOOL, unmerged: true, guards: true },
  UserPromptSubmit: { plain: 'context', context: true, blocks: true, timeoutSeconds: 30 },
  PreToolUse: { ...TOOL, context: true, blocks: true },
  PermissionRequest: { ...TOOL, guards: true },
  PermissionDenied: { ...TOOL, unmerged: true },
  Elicitation: { matchField: 'mcp_server_name', unmerged: true, guards: true },
  ElicitationResult: { matchField: 'mcp_server_name', unmerged: true, guards: true },
  PostToolUse: { ...TOOL, context: true, blocks: true },
  PostToolUseFailure: { ...TOOL, context: true, blocks: true },
  PostToolBatch: { context: true, blocks: true },
  SubagentStart: { matchField: 'agent_type', context: true },
  SubagentStop: { matchField: 'agent_type', context: true, blocks: true, loops: true },
  TaskCreated: { blocks: true },
  TaskCompleted: { blocks: true, ignoresFailure: true },
  TeammateIdle: { unmerged: true, loops: true },
  MessageDisplay: { unmerged: true, timeoutSeconds: 10 },
  Notification: { matchField: 'notification_type' },
  ConfigChange: {
    matchField: 'source',
    values: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
    blocks: true,
  },
  CwdChanged: {},
  DirectoryAdded: { matchField: 'source', values: ['slash_command', 'register_repo_root'], unmerged: true },
  FileChanged: { matchField: 'file_path' },
  WorktreeCreate: { unmerged: true },
  WorktreeRemove: { unmerged: true },
  PreModelSwitch: { matchField: 'to_model', unmerged: true, guards: true, timeoutSeconds: 30 },
  PostModelSwitch: { matchField: 'to_model', unmerged: true, timeoutSeconds: 30 },
  PreCompact: { ...COMPACTION, blocks: true },
  PostCompact: COMPACTION,
  Interrupt: { matchField: 'source' },
  Stop: { context: true, blocks: true, loops: true },
  StopFailure: { matchField: 'error' },
  SessionEnd: { matchField: 'reason', timeoutSeconds: 1.5 },
} satisfies Record<string, EventRules>;

/** Stands for the name of an event that only one client has, or that is newer than hookctl. It exists only as a type. */
declare enum OtherEvent {
  Name = '',
}

/** An event as a baseline names it. A client's own name for an event is a plain string. */
export type EventName = keyof typeof EVENTS | OtherEvent;

/** For a name that comes from outside: any text may be an event. */
export const asEvent = (name: string) => name as EventName;

export const EVENT_NAMES = Object.keys(EVENTS).map(asEvent);

/** Events around a request to the model. A baseline may name them, although Claude Code has none of them. */
export const MODEL_EVENTS = ['BeforeModel', 'BeforeToolSelection', 'AfterModel'].map(asEvent);

export function isCanonicalEvent(name: string): name is keyof typeof EVENTS {
  return Object.hasOwn(EVENTS, name);
}

/** The rules of an event. An event that only another client has, or that is newer than hookctl, is passed through. */
export function rulesOf(event: EventName): EventRules {
  return isCanonicalEvent(event) ? EVENTS[event] : { unmerged: true };
}

/** The entries of a map by event. */
export function byEvent<T>(map: Readonly<Record<string, T>>): [EventName, T][] {
  return Object.entries(map) as [EventName, T][];
}

export function isToolEvent(event: EventName): boolean {
  return rulesOf(event).matchField === 'tool_name';
}

/** Whether the failure of a fail-closed hook denies on this event. */
export function failureBlocks(event: EventName): boolean {
  const { blocks, guards, loops, ignoresFailure } = rulesOf(event);
  return Boolean((blocks || guards) && !loops && !ignoresFailure);
}

/** Whether a guard denies on this event when hookctl fails to run it. A failure of hookctl never blocks a prompt. */
export function staysClosed(event: EventName): boolean {
  return event === 'PreToolUse' || Boolean(rulesOf(event).guards);
}
