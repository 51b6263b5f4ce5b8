// The intended differences, by their names in docs/adopting.md. Each takes out of a comparison the facts that it explains.
// One that needs a particular set-up explains only a row that names it in `differs`, and must then really occur.

const isReason = (fact) => fact.startsWith('told reason_');
const drop = (facts, pattern) => facts.filter((fact) => !pattern.test(fact));

const ALWAYS = {
  'Every reason': ({ lost, gained }, { native }) => ({
    lost,
    gained: native.some(isReason) ? drop(gained, /^told reason_/) : gained,
  }),
  'Failures are shown': ({ lost, gained }) => ({ lost, gained: drop(gained, /^shown /) }),
  'Replies on Copilot CLI': ({ lost, gained }, { client, row }) => {
    if (client !== 'copilot' || row.owner !== 'claude') return { lost, gained };
    const blocks = (row.endings ?? []).some(({ stdout, code }) => code === 2 || /"block"/.test(JSON.stringify(stdout)));
    const isHeld = blocks && gained.some(isReason);
    // Of a call, prompt or turn that is now held back, what came after changes too.
    return isHeld
      ? { lost: drop(lost, /^(file|ran|requests|told) /), gained: drop(gained, /^(told|ran|requests) /) }
      : { lost, gained: drop(gained, /^told /) };
  },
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
