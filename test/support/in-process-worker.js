// The thread of in-process.js.
import { createRequire } from 'node:module';
import { runAsWorker } from 'synckit';

const require = createRequire(import.meta.url);
// Each command that handles signals adds its listeners.
process.setMaxListeners(0);

async function cli(args) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  }
  process.exitCode = 0;
  await require('../../dist/cli.cjs').main(args);
  return { code: process.exitCode, ...output };
}

async function dispatcher(argv, input) {
  const request = { argv, env: process.env, cwd: process.cwd(), stdin: Buffer.from(input) };
  const answer = await require('../../dist/dispatcher.cjs').dispatch({
    ...request,
    signal: new AbortController().signal,
  });
  const { code = 0, stdout = '', stderr = '', unable, failure } = answer;
  return { code, stdout: String(stdout), stderr: String(stderr), unanswered: unable ?? failure };
}

runAsWorker((bundle, args, env, input) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  return { cli, dispatcher }[bundle](args, input);
});
