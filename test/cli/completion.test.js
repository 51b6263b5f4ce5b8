import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

/** Each prints what its shell offers for a command line. */
const ASK = {
  bash: (line) =>
    `source ./script; COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _hookctl; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: (line) => `source ./script; complete -C '${line}'`,
  // zsh completes only in a terminal, so the line is typed into one.
  zsh: (line) => `
      zmodload zsh/zpty; zpty shell zsh -fi
      zpty -w shell 'autoload -U compinit; compinit -uD; source ./script; hookctl() { print -rl -- $@ > typed; exit }; echo re""ady'
      zpty -r shell output '*ready*'
      zpty -w shell ${JSON.stringify(line)}$'\\t'
      while zpty -r shell output; do :; done; tail -n 1 typed`,
};

test.each(Object.keys(ASK))('completions work in %s', (shell) => {
  const box = sandbox();
  box.write({ script: box.must('completion', shell).stdout });
  const offered = (line) =>
    box.exec(shell, ['-c', ASK[shell](line)], { env: { TERM: 'xterm' } }).stdout?.split(/\s/)[0];
  expect(
    ['hookctl doc', 'hookctl apply --ch', 'hookctl init --client gem', 'hookctl completion fi'].map(offered),
  ).toEqual(['doctor', '--check', 'gemini', 'fish']);
});
