// What GitHub's page "SARIF support for code scanning" marks as required, on doctor's real output.
import { expect, test } from 'vitest';
import { lineHash } from '../../src/doctor/reporters/line-hash.ts';
import { reportSarif } from '../../src/doctor/reporters/sarif.ts';
import { CATALOG } from '../../src/doctor/rules/index.ts';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const text = expect.stringMatching(/^\S.{0,1023}$/s);
const fromOne = expect.toSatisfy((number) => Number.isInteger(number) && number >= 1);
const DEAD = hooksOf({ PreToolUse: ['true'] }, 'bash');

/** The places of a log's results, once it is known to have all that is required. */
function placesIn(log) {
  expect(log).toMatchObject({ $schema: text, version: '2.1.0', runs: [{ tool: { driver: { name: text } } }] });
  const [{ tool, results }] = log.runs;
  return results.map((result) => {
    expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
      id: result.ruleId,
      shortDescription: { text },
      fullDescription: { text },
      help: { text },
    });
    const region = { startLine: fromOne, startColumn: fromOne, endLine: fromOne, endColumn: fromOne };
    expect(result).toMatchObject({
      message: { text },
      locations: [{ physicalLocation: { artifactLocation: { uri: text }, region } }],
      partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^[\da-f]+:[1-9]\d*$/) },
    });
    const { artifactLocation, region: found } = result.locations[0].physicalLocation;
    return { id: result.ruleId, uri: artifactLocation.uri, ...found, ...result.partialFingerprints };
  });
}

const places = (box, ...args) => placesIn(JSON.parse(box.hookctl('doctor', '--sarif', ...args).stdout));

test('a result covers its line, and keeps its fingerprint when the line moves', () => {
  const box = sandbox({ [SETTINGS]: DEAD });
  const [before] = places(box);
  expect(before).toMatchObject({
    uri: SETTINGS,
    startLine: 5,
    endLine: 5,
    endColumn: '        "matcher": "bash",'.length + 1,
  });
  box.write({ [SETTINGS]: { model: 'opus', ...DEAD } });
  expect(places(box)).toEqual([{ ...before, startLine: 6, endLine: 6 }]);
});

test('a finding with no line, with no file, or in a file that does not exist is complete too', () => {
  const box = sandbox({ [BASELINE]: 'hooks:\n  a: { on: Stop, run: "true" }\n' });
  const findings = box.findings();
  const lineless = findings.filter(({ line }) => !line);
  expect(lineless.map(({ file }) => file && box.exists(file))).toEqual(
    expect.arrayContaining([true, false, undefined]),
  );
  expect(places(box).map(({ uri }) => uri)).toEqual(
    findings.flatMap((each) => each.places ?? each).map(({ file = BASELINE }) => file),
  );
});

test('every rule is complete, also for a finding with no file in a folder that has none', () => {
  const { root } = sandbox();
  const findings = Object.keys(CATALOG).map((id) => ({ id, severity: 'info', message: 'A message.' }));
  const found = placesIn(reportSarif([{ findings, mainFile: root }], root));
  expect(found.map(({ id, uri }) => [id, uri])).toEqual(findings.map(({ id }) => [id, '.']));
});

test("paths count from the repository's top, wherever doctor runs, and name no link", () => {
  const box = sandbox({ 'shared/settings.json': DEAD }).link(`app/${SETTINGS}`, 'shared/settings.json');
  box.git('init', '-q');
  for (const args of [['app'], [{ cwd: 'app' }], ['project/app', { cwd: '..' }]])
    expect(places(box, '--ci', ...args)).toMatchObject([{ uri: 'shared/settings.json' }]);
});

// The values are those in the tests of github/codeql-action.
test("a line's hash is the one that GitHub's upload action computes", () => {
  expect(lineHash([''], 1)).toBe('c129715d7a2bc9a3:1');
  expect([1, 4].map((line) => lineHash([' a', 'b', '  \t\tc', ' d'], line))).toEqual([
    '271789c17abda88f:1',
    'a23a3dc5e078b07b:1',
  ]);
  expect(lineHash('Lorem ipsum dolor sit amet.\n'.repeat(10).split('\n'), 6)).toBe('a7f2ff13bc495cf2:6');
});
