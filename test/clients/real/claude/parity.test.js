// Each case runs before `hookctl init`, after it, and through the dispatcher, and must end the same way.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, recordAll, runs, trust } from '../../clients.js';

const prints = (reply) => `echo '${JSON.stringify(reply)}'`;
const specific = (hookEventName, fields) => prints({ hookSpecificOutput: { hookEventName, ...fields } });
const preTool = (fields) => specific('PreToolUse', fields);
const once = (command) => `grep -q '"stop_hook_active":true' || { ${command}; }`;
const TOUCH = [runs('touch made')];

/** `made` lists the files that exist afterwards, `told` the marks that reached the model, `turns` its requests. */
const CASES = {
  'a JSON deny': {
    PreToolUse: [preTool({ permissionDecision: 'deny', permissionDecisionReason: 'MARK1' })],
    told: ['MARK1'],
  },
  'exit 2': { PreToolUse: ['echo MARK1 >&2; exit 2'], told: ['MARK1'] },
  'the old decision field': { PreToolUse: [prints({ decision: 'block', reason: 'MARK1' })], told: ['MARK1'] },
  'a deny beside an allow': {
    PreToolUse: [preTool({ permissionDecision: 'allow' }), 'echo MARK1 >&2; exit 2'],
    told: ['MARK1'],
  },
  ask: { PreToolUse: [preTool({ permissionDecision: 'ask', permissionDecisionReason: 'MARK1' })], told: ['MARK1'] },
  allow: { PreToolUse: [preTool({ permissionDecision: 'allow' })], allow: '', made: ['made'] },
  'a permission request that is allowed': {
    PermissionRequest: [specific('PermissionRequest', { decision: { behavior: 'allow' } })],
    allow: '',
    made: ['made'],
  },
  'a permission request that is denied': {
    PermissionRequest: [specific('PermissionRequest', { decision: { behavior: 'deny', message: 'MARK1' } })],
    allow: '',
    told: ['MARK1'],
  },
  'added context': {
    SessionStart: ['echo MARK1'],
    UserPromptSubmit: ['echo MARK2', specific('UserPromptSubmit', { additionalContext: 'MARK3' })],
    PreToolUse: [preTool({ additionalContext: 'MARK4' }), 'echo MARK9'],
    PostToolUse: [specific('PostToolUse', { additionalContext: 'MARK5' })],
    made: ['made'],
    told: ['MARK1', 'MARK2', 'MARK3', 'MARK4', 'MARK5'],
  },
  'rewritten input': { PreToolUse: [preTool({ updatedInput: { command: 'touch other' } })], made: ['other'] },
  'rewritten output': {
    PostToolUse: [specific('PostToolUse', { updatedToolOutput: { stdout: 'MARK1', stderr: '', interrupted: false } })],
    made: ['made'],
    told: ['MARK1'],
  },
  'a deny voided by a stray line': {
    PreToolUse: [`echo hi; ${preTool({ permissionDecision: 'deny' })}`],
    made: ['made'],
  },
  'a guard that exits 1': { PreToolUse: ['echo MARK1 >&2; exit 1'], made: ['made'] },
  'a guard that fails closed': { PreToolUse: [{ command: 'exit 1', onFailure: 'block' }] },
  'a blocked prompt': { UserPromptSubmit: ['echo no >&2; exit 2'], turns: 0 },
  'continue: false': { PostToolUse: [prints({ continue: false, stopReason: 'enough' })], made: ['made'], turns: 1 },
  'a blocked Stop': { Stop: [once('echo MARK1 >&2; exit 2')], script: [], told: ['MARK1'] },
  'a missing Stop script': { Stop: ['sh missing.sh'], script: [], turns: 1 },
  async: {
    PreToolUse: [{ command: 'touch other; exit 2', async: true }],
    script: [runs('until [ -e other ]; do sleep 0.1; done; touch made')],
    allow: 'Bash',
    made: ['made', 'other'],
  },
  asyncRewake: {
    Stop: [{ command: '[ -e other ] || { touch other; echo MARK1 >&2; exit 2; }', asyncRewake: true }],
    script: [],
    made: ['other'],
    told: ['MARK1'],
  },
  if: {
    PreToolUse: [{ command: 'echo MARK1 >&2; exit 2', if: 'Bash(touch other*)' }],
    script: [runs('touch made'), runs('touch other')],
    made: ['made'],
    told: ['MARK1'],
    turns: 3,
  },
  'exec form': {
    PreToolUse: [{ command: 'sh', args: ['${CLAUDE_PROJECT_DIR}/guard.sh', '$HOME; MARK1'] }],
    told: ['MARK1'],
  },
  'variables exported at session start': {
    SessionStart: ['echo "export SEEN=MARK1" >> "$CLAUDE_ENV_FILE"'],
    script: [runs('printenv SEEN')],
    told: ['MARK1'],
  },
};

test.each(Object.keys(CASES))('%s works the same after init', async (name) => {
  const { script = TOUCH, allow, made = [], told = [], turns = 2, ...events } = CASES[name];
  const guard = '[ "$1" = \'$HOME; MARK1\' ] && echo "$1" >&2 && exit 2';
  const box = trust(sandbox({ [SETTINGS]: hooksOf(events), 'guard.sh': guard }));

  async function observe() {
    const result = await claude(box, script, { allow });
    const files = ['made', 'other'].filter(box.exists);
    files.forEach(box.remove);
    return {
      made: files,
      told: [...new Set(result.told.match(/MARK\d/g))].sort(),
      turns: result.requests.filter(({ kind }) => kind === 'main').length,
    };
  }

  expect(await observe()).toEqual({ made, told, turns });
  box.must('init');
  expect(await observe()).toEqual({ made, told, turns });
  recordAll(box);
  expect(await observe()).toEqual({ made, told, turns });
  expect(box.runs().length).toBeGreaterThan(0);
  const commands = Object.values(box.json(SETTINGS).hooks).flatMap((groups) =>
    groups.flatMap(({ hooks }) => hooks.map(({ command }) => command)),
  );
  expect(commands.filter((command) => !command.includes('.hookctl/run'))).toEqual([]);
});
