import { RUNTIMES } from '../../clients/runtimes.js';
import type { EventName } from '../../model/events.js';
import { hookFindings } from '../analysis/client-checks.js';
import { type HookCode, hookCodes, looksUp } from '../analysis/hook-code.js';
import { hasArguments } from '../analysis/script-arguments.js';
import { type Code, READS_STDIN, type VariableRead } from '../analysis/scripts/code.js';
import { type UnsetVariable, unsetVariable } from '../analysis/unset-variables.js';
import { advisesPrefix, fallsToNothing, fallsToRunId, leavesWithout } from '../analysis/variable-fallbacks.js';
import { nameOf, placeIn, warningsIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { memoised } from '../context.js';
import { about, isDispatched, stepOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const ENV_FILE = 'CLAUDE_ENV_FILE';
const ONLY_DISPATCHED: UnsetVariable = {
  why: 'only hookctl sets, and the client runs this hook itself',
  fix: 'Give it "record: true" in the baseline, so that hookctl runs it.',
};
const SETS_UNSEEN =
  /\bsource +["$.~/<]|\beval +"?(\$\(|\$\{?\w*(vars|parsed|env|fields))|(^|[;&]|then)[ \t]*\. +\S|dotenv/im;
const INPUT_TEMPLATE = /\{\{ *(tool[._](input|name|response)[\w.]*|file_path) *\}\}/;

/** The variables that hooks put into the file of the agent's shell, with the hook that does so. */
const exported = memoised((context) => {
  const pairs = hookCodes(context).flatMap((hookCode) =>
    hookCode.own
      .filter(({ variables }) => variables.some(({ name }) => name === ENV_FILE))
      .flatMap(({ bare, variables }) =>
        [...bare.matchAll(/(?<=["'`]|\n)export ([A-Z]\w*)=/g)]
          // One that the hook only passes on is in the client's environment already.
          .filter(
            ([, name]) =>
              name !== 'PATH' && !name?.startsWith('CLAUDE_') && !variables.some((read) => read.name === name),
          )
          .map(([, name]) => [name, hookCode] as const),
      ),
  );
  return new Map(pairs);
});

function onlyForTools(name: string, { all, hook }: HookCode, context: DoctorContext): UnsetVariable | undefined {
  const setter = exported(context).get(name);
  if (setter?.hook.client !== hook.client || all.some(({ bare }) => bare.includes(ENV_FILE))) return undefined;
  return {
    why: `another hook puts in $${ENV_FILE}, from where it reaches the agent's commands and no hook`,
    fix: 'Put it under "env" in the settings, or have the hooks share a file.',
  };
}

/** Undefined when the variable may be set, on this event or on another that the code serves. */
function whyUnset(name: string, code: Code, hookCode: HookCode, context: DoctorContext): UnsetVariable | undefined {
  const { hook, all, events } = hookCode;
  const isSetHere =
    name in context.env || name in Object(hook.fields.env) || all.some(({ trace }) => trace?.assigned.has(name));
  // The dispatcher makes up for what a client lacks.
  const isSupplied =
    isDispatched(hook) &&
    !RUNTIMES[hook.client].speaksCanonical &&
    (!hook.usesDialect || name === 'CLAUDE_PROJECT_DIR');
  if (isSetHere || isSupplied) return undefined;
  if (name === 'HOOKCTL_CLIENT' && stepOf(hook)?.direct) return ONLY_DISPATCHED;
  const place = all.some(({ bare }) => SETS_UNSEEN.test(bare)) ? undefined : code.file ? 'script' : 'command';
  const explain = (event: EventName) => unsetVariable(name, { ...hook, event }, place);
  return events.every(explain) ? explain(hook.event) : onlyForTools(name, hookCode, context);
}

function isOptional(
  name: string,
  { field }: UnsetVariable,
  code: Code,
  hookCode: HookCode,
  context: DoctorContext,
): boolean {
  const { variables, file, bare } = code;
  if (field && !hookCode.isShared && leavesWithout(name, code)) return false;
  const getsNoArguments = hookCode.scripts.some((each) => each.file === file && !hasArguments(each));
  const isUnset = (other: string) =>
    /^\d$/.test(other) ? getsNoArguments : Boolean(whyUnset(other, code, hookCode, context));
  const isReal = (read: VariableRead) => !fallsToNothing(read, code, isUnset) && !fallsToRunId(read, code);
  const reads = variables.filter((read) => read.name === name);
  if (reads.some((read) => read.fallback === 'computed' && isReal(read))) return true;
  if (file && (hookCode.isShared || (field && looksUp(hookCode, field)))) return true;
  // Neither a constant nor doing nothing is a real fallback for a part of the input.
  if (field) return Boolean(file) && reads.some(({ isTested }) => isTested) && READS_STDIN.test(bare);
  return reads.some(({ fallback, isTested }) => fallback || (isTested && (file || name !== ENV_FILE)));
}

/** A bad substitution is a finding of its own. */
const firstReads = ({ variables, trace }: Code) =>
  variables
    .filter((read, index) => variables.findIndex(({ name }) => name === read.name) === index)
    .filter((read) => !trace?.badSubstitutions.some(({ start }) => start === read.start));

/** Placeholders that nothing fills in: the client's own in the wrong place, and those of other tools. */
function unfilledPlaceholders({ hook, command, own }: HookCode, context: DoctorContext): RuleFinding[] {
  const ofClient = hookFindings('variable-unset', hook, context);
  if (ofClient.length > 0) return ofClient;
  const fix = "Read the value from the JSON on stdin, as in jq -r '.tool_input.file_path'.";
  const [template] = INPUT_TEMPLATE.exec(command.code) ?? [];
  if (template) {
    const message = `${hook.name} has ${template}, which the client does not fill in, so the hook gets the literal text.`;
    return [{ severity: 'warning', message, fix, ...about(hook, 'command') }];
  }
  return own.flatMap((code) => {
    const [bad] = code.trace?.badSubstitutions ?? [];
    if (!bad || (!code.file && command.argv)) return [];
    const option = /^\$\{user_config\.(\w+)/.exec(bad.text)?.[1]?.toUpperCase();
    return {
      severity: code.file ? 'warning' : 'error',
      message: `${nameOf(hook, code)} has ${bad.text}, which the client does not fill in, so the shell fails with "bad substitution".`,
      fix: option ? `A plugin's hooks get that option as $CLAUDE_PLUGIN_OPTION_${option}.` : fix,
      ...placeIn(hook, code, bad.start),
    };
  });
}

/** A guard runs before the command does, so a variable in front of the command never reaches it. */
function deadBypasses({ hook, own }: HookCode): RuleFinding[] {
  if (hook.event !== 'PreToolUse') return [];
  return own.flatMap((code) => {
    const flaws = firstReads(code).flatMap(({ name, start }) =>
      advisesPrefix(name, code)
        ? {
            start,
            problem: `says to put ${name}=… before the command, but reads it from its own environment, which that does not change, so the bypass never works`,
            fix: `Look for ${name}= in the command's text, or say to set it before the client starts.`,
          }
        : [],
    );
    return warningsIn(hook, code, flaws);
  });
}

export const variableUnset = defineRule({
  id: 'variable-unset',
  // A hook reads a variable that the client does not set there, such as `$CLAUDE_TOOL_INPUT`, `$CLAUDE_SKILL_DIR`,
  // an editor's `${file}`, a bypass that stands before the agent's command,
  // `$HOOKCTL_CLIENT` in a direct hook, or one that another hook put in `$CLAUDE_ENV_FILE`. This also covers a
  // placeholder that nothing fills in, such as `${tool_input.file_path}`. A plugin's `${user_config.key}` works only in
  // `args`, so in a shell command write `$CLAUDE_PLUGIN_OPTION_KEY`.
  description: 'A hook reads a variable that the client does not set',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => [
      ...unfilledPlaceholders(hookCode, context),
      ...deadBypasses(hookCode),
      ...hookCode.own.flatMap((code) =>
        firstReads(code).flatMap(({ name, start, fallback }): RuleFinding | [] => {
          const unset = whyUnset(name, code, hookCode, context);
          if (!unset || isOptional(name, unset, code, hookCode, context)) return [];
          return {
            severity: code.file || fallback ? 'warning' : 'error',
            message: `${nameOf(hookCode.hook, code)} reads $${name}, which ${unset.why}, so it gets ${fallback ? 'its default every time' : 'an empty value'}.`,
            fix: unset.fix,
            ...placeIn(hookCode.hook, code, start),
          };
        }),
      ),
    ]),
});
