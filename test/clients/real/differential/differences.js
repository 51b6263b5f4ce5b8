// The intended differences, by their names in docs/clients.md. Each takes out of a comparison the facts that it explains.
// One that needs a particular set-up explains only a row that names it in `differs`, and must then really occur.

const isReason = (fact) => fact.startsWith('told reason_');
const drop = (facts, pattern) => facts.filter((fact) => !pattern.test(fact));
/** Whether one of a row's hooks prints this field, at any depth, with a text that starts like this. */
const says = (endings, field, start = '') =>
  endings.some(({ stdout = '' }) => JSON.stringify(stdout).replaceAll('\\', '').includes(`"${field}":"${start}`));

/** Takes each fact of `others` out of `facts` once, so that how often a hook ran counts too. */
export function without(facts, others) {
  const left = [...facts];
  for (const fact of others) if (left.includes(fact)) left.splice(left.indexOf(fact), 1);
  return left;
}

/** What a block changes, on the events that can be blocked. */
const BLOCK_EFFECTS = {
  PreToolUse: { lost: /^(file made_|told context_)/, gained: /^told reason_/ },
  UserPromptSubmit: { lost: /^(file made_|requests |told context_)/, gained: /^requests 0$/ },
  Stop: { lost: /^requests /, gained: /^(told reason_|requests |ran Stop-.*"stop_hook_active":true)/ },
};

const ALWAYS = {
  'Every reason': ({ lost, gained }, { native }) => ({
    lost,
    gained: native.some(isReason) ? drop(gained, /^told reason_/) : gained,
  }),
  'Failures are shown': ({ lost, gained }) => ({ lost, gained: drop(gained, /^shown /) }),
  'Lost replies on Copilot CLI': ({ lost, gained }, { client, row }) => {
    const { event, owner, endings = [] } = client === 'copilot' ? row : {};
    const exits2 = endings.some(({ code }) => code === 2);
    if (owner !== 'claude')
      return { lost, gained: exits2 && event === 'PreToolUse' ? drop(gained, /^told reason_/) : gained };
    const blocker = endings.findIndex((ending) =>
      event === 'PreToolUse' ? says([ending], 'decision', 'block') : ending.code === 2,
    );
    const effect = blocker >= 0 && BLOCK_EFFECTS[event];
    const heard = exits2 || says(endings, 'additionalContext') ? drop(gained, /^told /) : gained;
    if (!effect) return { lost, gained: heard };
    // As after any denial on Copilot CLI, the call's later hooks do not run. Every other hook must.
    const isLater = (fact) => Number(/^ran PreToolUse-(\d+)/.exec(fact)?.[1]) > blocker;
    return { lost: drop(lost, effect.lost).filter((fact) => !isLater(fact)), gained: drop(gained, effect.gained) };
  },
  'Hooks after a question': ({ lost, gained }, { client, row }) => ({
    lost,
    gained:
      client === 'copilot' && says(row.endings ?? [], 'permissionDecision', 'ask') ? drop(gained, /^ran /) : gained,
  }),
  'Strictest answer': ({ lost, gained }, { client, row }) => {
    const answers = (row.endings ?? []).flatMap(({ stdout }) => stdout?.hookSpecificOutput?.decision?.behavior ?? []);
    const firstAllows =
      client === 'claude' && row.event === 'PermissionRequest' && answers.length > 1 && answers[0] === 'allow';
    if (!firstAllows) return { lost, gained };
    return {
      lost: drop(lost, /^file /),
      gained: drop(gained, answers.includes('deny') ? /^(told reason_|file other_)/ : /^file /),
    };
  },
};

/** For these the row gives the facts, as `differs: { name, lost, gained }` with a pattern for each side. */
const NAMED = [
  'Order',
  'Added variables',
  'Endless nesting',
  'Relative scripts',
  'Other settings',

  'Much context',
  'Late replies',
  'Endless Stop blocks',
  'Missing script on Gemini CLI',
];

/**
 * A headless run of a pinned client cannot show these: it ignores every field that hookctl does not know, and has no
 * /clear. test/dispatch/chain.test.js and test/clients/adapters.test.js have them, on payloads.
 */
const UNOBSERVABLE = ['Unknown fields beside a block', 'Context after /clear'];

export const DIFFERENCE_NAMES = [...Object.keys(ALWAYS), ...NAMED, ...UNOBSERVABLE];

function withoutNamed(difference, { name, ...patterns }) {
  if (!NAMED.includes(name)) throw new Error(`"${name}" is not an intended difference.`);
  const left = { ...difference };
  for (const [side, pattern] of Object.entries(patterns)) {
    left[side] = drop(difference[side], pattern);
    if (left[side].length === difference[side].length)
      throw new Error(`"${name}" did not occur: ${JSON.stringify(difference)}`);
  }
  return left;
}

export function unexplained(difference, context) {
  const { differs } = context.row;
  return Object.values(ALWAYS).reduce(
    (left, explain) => explain(left, context),
    differs ? withoutNamed(difference, differs) : difference,
  );
}
