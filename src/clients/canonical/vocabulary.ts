import type { EventName } from '../../model/events.js';
import { isToolEvent, rulesOf } from '../../model/events.js';

const words = (text: string) => text.trim().split(/\s+/);

/** Present and former tools. Releases add more, so a name that is not here is not wrong for that alone. */
export const TOOL_NAMES = words(`
  Bash Edit Write Read Glob Grep Agent WebFetch WebSearch NotebookEdit Skill AskUserQuestion TodoWrite PowerShell
  EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop
  ToolSearch LSP Monitor SendMessage TeamCreate TeamDelete CronCreate CronDelete CronList ScheduleWakeup Workflow
  ListMcpResourcesTool ReadMcpResourceTool PushNotification RemoteTrigger Artifact
  ListAgents SendUserMessage ReadMcpResourceDirTool SetGoal ListPeers Brief ListMcpResources ReadMcpResource
ReadMcpResourceDir ProposeGoal Task MultiEdit LS NotebookRead TodoRead BashOutput KillShell KillBash SlashCommand`);

/** The known values that matchers are tried on, for events whose set may grow. The usual one is first. */
export const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  Notification: words(`
    permission_prompt idle_prompt auth_success elicitation_dialog elicitation_complete elicitation_response
    agent_needs_input`),
  SessionEnd: words('other clear resume logout prompt_input_exit bypass_permissions_disabled'),
  Interrupt: words('user session system'),
  InstructionsLoaded: words('session_start nested_traversal path_glob_match include compact'),
  StopFailure: words(`
    rate_limit authentication_failed billing_error invalid_request server_error max_output_tokens overloaded unknown
    model_not_found oauth_org_not_allowed account_on_hold verification_required cloud_credential_error`),
};

/** The values that an event's matchers are known to be tried on. */
export function knownSubjects(event: EventName): readonly string[] {
  if (isToolEvent(event)) return TOOL_NAMES;
  return rulesOf(event).values ?? ((Object.hasOwn(SUBJECTS, event) && SUBJECTS[event]) || []);
}
