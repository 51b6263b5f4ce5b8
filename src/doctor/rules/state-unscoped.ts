import { type HookCode, hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

const ONCE_A_SESSION =
  /\b(once|one time) (per|a|each|in a|for each) session|\b(marker|flag|already)\b.{0,50}\bthis session|\bfirst (prompt|message|edit|call) (of|in) (the|a|each) session|\bsession (briefing|greeting|primer)\b|세션당|每个?会话|セッション.{0,4}[1一][回度]/i;
const KNOWS_SESSION = /session[-_]?id|conversation_?id|transcript_?path|ppid/i;
const OWN_PID = /\$\$|\$\{?BASHPID|\bos\.getpid\(\)|\bprocess\.pid\b/;
const MARKER = /marker|flag|lock|sentinel|stamp|seen|once|shown|warned|reminded|notified|greet|brief|sent\b/i;
const TESTS_FILE =
  /-[fe] "?\$\{?(\w+)|\b(?:existsSync|path\.exists|path\.isfile)\((\w+)\)|\b(\w+)\.(?:exists|is_file)\(\)/g;
const AT_EDGE = /^Session(Start|End)$/;
const FIX = 'Put the "session_id" of the input in the name of the file.';

function filesTested({ bare }: Code) {
  return [...bare.matchAll(TESTS_FILE)].map(({ 1: a, 2: b, 3: c, index }) => ({ name: a ?? b ?? c ?? '', index }));
}

const writes = ({ bare }: Code, name: string) =>
  new RegExp(
    `(\\btouch |> *)"?\\$\\{?${name}\\b|(writeFileSync|open|Path)\\(${name}\\b|\\b${name}\\.(touch|write_text)`,
  ).test(bare);

const removes = ({ bare }: Code, name = '') =>
  new RegExp(`\\b(rm|remove|unlink|rmtree)(Sync)?[ (].*${name}|${name}\\.unlink\\(`).test(bare);

/** A file that is looked for before it is written, under a name that is new in each run. */
function namedByPid(code: Code): CodeFlaw | undefined {
  const { bare } = code;
  if (!OWN_PID.test(bare)) return undefined;
  for (const { name, index } of filesTested(code)) {
    const [set, ...others] = bare.matchAll(new RegExp(`\\b${name} *=(?!=)(.*)`, 'g'));
    const path = set?.[1] ?? '';
    const isFallback = /:-\$\$|\|\||\bor\b|\?\?/.test(path);
    if (!set || others.length > 0 || !OWN_PID.test(path) || isFallback) continue;
    const between = bare.slice(set.index + set[0].length, index);
    if (index < set.index || between.includes(name) || removes(code, name)) continue;
    const problem = `names ${name} after its own process id, which is new in each run, so it never finds what an earlier run left`;
    return { start: set.index, problem, fix: FIX };
  }
  return undefined;
}

/** A marker that is said to last one session, but that nothing ties to one. */
function sharedBySessions(code: Code, { hook, all }: HookCode, others: readonly HookCode[]): CodeFlaw | undefined {
  // There, the words only say when the hook runs.
  if (AT_EDGE.test(hook.event)) return undefined;
  if (!all.some(({ text }) => ONCE_A_SESSION.test(text)) || all.some(({ bare }) => KNOWS_SESSION.test(bare)))
    return undefined;
  const marker = filesTested(code).find(({ name }) => MARKER.test(name) && writes(code, name) && !removes(code, name));
  if (!marker || OWN_PID.test(code.bare)) return undefined;
  const mayReset = others.some(
    (other) =>
      AT_EDGE.test(other.hook.event) &&
      other.own.some((each) => /\b(rm|remove|unlink|rmtree)(Sync)?[ (]/.test(each.bare) && MARKER.test(each.bare)),
  );
  if (mayReset) return undefined;
  const problem = `means to act once a session, but the file ${marker.name} is not named after the session, so one session silences the next`;
  return { start: marker.index, problem, fix: FIX };
}

export const stateUnscoped = defineRule({
  id: 'state-unscoped',
  // A marker for "once a session" has no session id in its name, or has the hook's process id, which is new in each run.
  description: 'A file of state does not belong to one session',
  check: (context) =>
    hookCodes(context)
      .filter(isFirstOfPeers)
      .flatMap((hookCode) =>
        hookCode.own.flatMap((code) =>
          warningsIn(hookCode.hook, code, [namedByPid(code) ?? sharedBySessions(code, hookCode, hookCodes(context))]),
        ),
      ),
});
