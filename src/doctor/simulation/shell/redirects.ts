import type { Redirection } from 'unbash';
import { inputOf } from '../tools/tool.js';
import { Unsupported } from '../world.js';
import { captured, documentOf, textOf } from './expand.js';
import type { Shell, Streams } from './state.js';

function inputFrom(redirect: Redirection, shell: Shell): string {
  if (redirect.type === 'HereDoc') {
    const text = redirect.delimiter?.quoted ? redirect.body.text : documentOf(redirect.body, shell);
    return redirect.operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
  }
  const [part] = redirect.target?.parts ?? [];
  if (part?.type === 'ProcessSubstitution') return captured(part.script, shell);
  const text = redirect.target ? textOf(redirect.target, shell) : '';
  if (redirect.type === 'HereString') return `${text}\n`;
  return inputOf([text], { process: shell.child(), world: shell.world, place: shell.place });
}

function outputTo(target: string, streams: Streams, { world }: Shell): Streams['stdout'] {
  if (target === '&1' || target === '/dev/stdout') return streams.stdout;
  if (target === '&2' || target === '/dev/stderr') return streams.stderr;
  if (target === '/dev/null' || target === '&-') return () => {};
  if (target.startsWith('&')) throw new Unsupported(`the descriptor ${target}`);
  return ({ text, place }) => world.started(['>', target, text], place);
}

export function redirected(redirects: readonly Redirection[], shell: Shell): Streams {
  const streams = { ...shell.streams };
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : undefined;
    if ((descriptor && (number ?? 3) > 2) || /^<[&>]/.test(operator)) throw new Unsupported('a further descriptor');
    if (redirect.type !== 'Redirect' || operator === '<') {
      streams.stdin = { text: inputFrom(redirect, shell) };
      continue;
    }
    const target = redirect.target ? textOf(redirect.target, shell) : '';
    const output = outputTo(operator === '>&' ? `&${target}` : target, streams, shell);
    if (number !== 2) streams.stdout = output;
    if (number === 2 || operator.startsWith('&')) streams.stderr = output;
  }
  return streams;
}
