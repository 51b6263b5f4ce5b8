// A pin holds the value that the client sends, and not only a key in a file.
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { until } from '../../../support/tmux.js';
import { claudeTerminal, untilOnScreen } from '../../claude-terminal.js';
import { claude } from '../../clients.js';

const PINS = { clients: { claude: { pins: { effortLevel: 'high' } } } };
const USER = '~/.claude/settings.json';

const savedLevels = (box) =>
  Object.values((box.exists(USER) && box.json(USER).modelSettings) || {}).map(({ effortLevel }) => effortLevel);

async function effortSent(box) {
  const { requests } = await claude(box);
  return requests.findLast(({ kind }) => kind === 'main').output_config.effort;
}

async function chooseLowEffort(box) {
  const terminal = await claudeTerminal(box);
  terminal.type('/effort low');
  await untilOnScreen(terminal, '/effort low');
  terminal.press('Enter');
  return terminal;
}

test("/effort is reset under the user's pin, and promote keeps it", async () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': PINS });
  box.must('apply', '--user');
  const terminal = await chooseLowEffort(box);
  await until(() => savedLevels(box).length > 0);
  terminal.type('Go.');
  await untilOnScreen(terminal, 'Go.');
  terminal.press('Enter');
  await untilOnScreen(terminal, 'overrode the pin effortLevel');
  expect(terminal.screen().replace(/\s+/g, ' ')).toContain('from the next launch');
  expect(await effortSent(box)).toBe('high');

  const [model] = Object.keys(box.json(USER).modelSettings);
  box.must('promote', '--user', `modelSettings.${model}.effortLevel`);
  expect(await effortSent(box)).toBe('low');
  expect(savedLevels(box)).toEqual(['low']);
});

test("a project's pin outranks the level that /effort saves, so that is left alone", async () => {
  const box = sandbox().apply(PINS);
  await chooseLowEffort(box);
  await until(() => savedLevels(box).length > 0);
  expect(await effortSent(box)).toBe('high');
  expect(savedLevels(box)).toEqual(['low']);
  expect(box.findings().map(({ id }) => id)).not.toContain('pin-overridden');
});
