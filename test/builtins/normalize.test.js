import { expect, test } from 'vitest';
import { agentWith, bash, blocks, mcp, refusalOf } from './agent.js';

const NEW_YEAR = '2025-01-01T00:00:00Z';
const normalize = (options, match) => agentWith({ tidy: { use: 'normalize', match, with: options } });

/** What the model gets for each value of a date field, and what it is told besides. */
function datesOf(agent, values, env) {
  const tool_response = blocks(values.map((at) => ({ at })));
  const { output = tool_response, ...said } = agent.send('PostToolUse', { ...mcp('list'), tool_response }, { env });
  return { dates: JSON.parse(output[0].text).map(({ at }) => at), ...said };
}

test.each(['UTC', 'Pacific/Kiritimati', 'America/Los_Angeles'])('every form becomes one, in the time zone %s', (TZ) => {
  const forms = [
    1735689600,
    1735689600000,
    1735689600.25,
    '1735689600',
    '1735689600000000000',
    NEW_YEAR,
    '2025-01-01',
    '2025-01-01 00:00:00',
    '2025-01-01T00:00:00.123Z',
    '2025-01-01T05:30:00+05:30',
    '2024-12-31T16:00-0800',
    '01/01/2025',
    '1.1.2025 12:00 AM',
    'Wed, 01 Jan 2025 00:00:00 GMT',
    'January 1, 2025',
  ];
  expect(datesOf(normalize({ dates: 'at' }), forms, { TZ })).toEqual({ dates: forms.map(() => NEW_YEAR) });
});

test('an ambiguous date is left alone and reported, unless dateOrder settles it', () => {
  const given = ['02/03/2025', '13/02/2025'];
  const { dates, context, message } = datesOf(normalize({ dates: 'at' }), given);
  expect(dates).toEqual(['02/03/2025', '2025-02-13T00:00:00Z']);
  expect(context).toContain('at "02/03/2025" could be month first or day first');
  expect(message).toContain('Set "dateOrder"');
  expect(datesOf(normalize({ dates: 'at', dateOrder: 'dmy' }), given)).toEqual({
    dates: ['2025-03-02T00:00:00Z', '2025-02-13T00:00:00Z'],
  });
  expect(datesOf(normalize({ dates: 'at', dateOrder: 'mdy' }), given)).toMatchObject({
    dates: ['2025-02-03T00:00:00Z', '13/02/2025'],
    context: expect.stringContaining('is not a real date'),
  });
});

test('nothing is guessed', () => {
  const odd = [
    0,
    20250101,
    -5,
    '2025-02-30',
    '2025-01-01T25:00Z',
    '01/02/25',
    '1 Foo 2025',
    '2025-01-01 10:00 PST',
    'soon',
  ];
  const { dates, message } = datesOf(normalize({ dates: 'at', dateOrder: 'mdy' }), [...odd, null, '']);
  expect(dates).toEqual([...odd, null, '']);
  expect(message).toContain(`and ${odd.length - 5} more`);
});

test('only named fields change, at any depth, and every other byte stays', () => {
  const agent = normalize({ dates: ['at', 'order.day'], values: { status: { 2: 'shipped' }, paid: { true: 'yes' } } });
  const text = (date, status, paid) =>
    `{ "id": 12345678901234567890123, "price": 1.50, "cat": 1735689600, "day": 1735689600, "note": "\\"at\\": 1735689600",\n "order": [{"day" : ${date}, "at": [${date}], "status": ${status}, "paid": ${paid}}, {"status": "constructor"}, {"status": 3}] }`;
  const image = { type: 'image', data: 'AAAA' };
  const tool_response = [...blocks(text(1735689600, 2, true)), image, ...blocks('at: 1735689600')];
  expect(agent.send('PostToolUse', { ...mcp('list'), tool_response }).output).toEqual([
    ...blocks(text(`"${NEW_YEAR}"`, '"shipped"', '"yes"')),
    image,
    ...blocks('at: 1735689600'),
  ]);
  expect(agent.ran(mcp('list'), { at: NEW_YEAR })).toEqual({});
});

test("a shell command's JSON lines are rewritten within the shape that the client requires", () => {
  const { output } = normalize({ dates: 'at' }, 'Bash').ran(bash('list'), { stdout: '{"at":1735689600}\nend' });
  expect(output).toMatchObject({ stdout: `{"at":"${NEW_YEAR}"}\nend`, stderr: '', interrupted: false });
});

test.each([
  [{}, 'no field to change'],
  [{ dates: 'at', dateOrder: 'ymd' }, 'dateOrder is "ymd"'],
  [{ dates: 'a..b' }, '"a..b" is not a field'],
])('the options %j are a baseline error', (options, message) => {
  expect(refusalOf({ hooks: { tidy: { use: 'normalize', with: options } } })).toContain(message);
});
