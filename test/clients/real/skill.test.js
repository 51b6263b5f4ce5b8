import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { DRIVERS, textIn } from '../clients.js';

const clients = Object.fromEntries(Object.keys(DRIVERS).map((client) => [client, {}]));

async function listings(box, client) {
  const { requests } = await DRIVERS[client].run(DRIVERS[client].prepare(box));
  const request = requests.findLast(({ kind = 'main' }) => kind === 'main');
  return textIn(request.body ?? request.messages).match(/^- hookctl\b|<name>hookctl\b/gm);
}

test.each(Object.keys(DRIVERS))("%s lists the skill once, from a project and from the user's scope", async (client) => {
  expect(await listings(sandbox().apply({ clients }), client)).toHaveLength(1);

  const box = sandbox({ '~/.config/hookctl/baseline.yaml': { clients } });
  box.must('apply', '--user');
  expect(await listings(box, client)).toHaveLength(1);
});
