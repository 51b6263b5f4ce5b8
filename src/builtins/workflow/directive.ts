import type { SimpleCommand } from '../../shell/commands.js';
import type { ToolCall } from '../calls/match.js';
import type { Workflow } from './workflow.js';

/** A `hookctl workflow …` command that the agent runs. */
export interface Directive {
  verb: string;
  state: string;
  workflow?: string;
  session?: string;
  user: boolean;
}

const LAUNCHER = /(^|\/)(node|pnpm|yarn|bun)$/;
const HOOKCTL = /(^|\/)hookctl(\.js)?$/;

export function directiveOf({ words }: SimpleCommand): Directive | undefined {
  const [program = '', ...args] = LAUNCHER.test(words[0] ?? '') ? words.slice(1) : words;
  if (!HOOKCTL.test(program) || args.includes('--help') || args.includes('-h')) return undefined;
  const parts = args.flatMap((word) => /^(--\w+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const given = (option: string) => (parts.includes(option) ? parts[parts.indexOf(option) + 1] : undefined);
  const [noun, verb = 'status', state = ''] = parts.filter(
    (word, at) => !word.startsWith('-') && !['--workflow', '--session'].includes(parts[at - 1] ?? ''),
  );
  if (noun !== 'workflow') return undefined;
  return {
    verb,
    state,
    workflow: given('--workflow'),
    session: given('--session'),
    user: parts.includes('--user'),
  };
}

/** The directive for this run that a line begins with. One further on may never have been reached. */
export function leadingDirective({ line, call }: ToolCall, workflow: Workflow): Directive | undefined {
  const first = line?.error ? undefined : line?.commands.find(({ words, isShell }) => !isShell && words[0] !== 'cd');
  const directive = first && directiveOf(first);
  if (!directive || !call.session.startsWith(directive.session ?? '')) return undefined;
  return workflow.isMeant(directive.workflow, directive.user) ? directive : undefined;
}
