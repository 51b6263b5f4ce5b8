// The name of a layer in a git repository: git+URL#REF.

export const GIT_FORM = 'git+URL#REF, such as "git+https://example.com/acme/policy.git#v1"';
const ADDRESS = /^((https?|ssh|git):\/\/[\w[]|file:\/\/\/|\w[\w.-]*@\w[\w.-]*:)[^\p{C}]+$/u;
/** A tag, a branch or a commit, and none of git's expressions or options. */
const REF = /^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u;

export const isGitLayer = (name: string) => name.startsWith('git+');

/** An address as a browser, git or npm would take it. */
export const isAddress = (name: string) => /^([a-z]+:\/\/|git@|(github|gitlab|bitbucket):)/.test(name);

export function parseGitLayer(name: string): { url: string; ref: string } | { problem: string } {
  const [, url = '', ref] = /^git\+([^#]*)(?:#(.*))?$/s.exec(name) ?? [];
  if (!ADDRESS.test(url)) return { problem: `a layer from git is written as ${GIT_FORM}.` };
  if (/^https?:\/\/([^/@]*:[^/@]*|[^/@]{32,})@/.test(url))
    return {
      problem: "this address holds a credential, which would be committed. Leave that to git's credential helper.",
    };
  if (!ref || !REF.test(ref) || ref.includes('..'))
    return { problem: `a layer from git ends in a tag, a branch or a commit. Write "git+${url}#v1", for example.` };
  // npm lets a colon start the path, where git expects a port.
  return { url: url.replace(/^ssh:\/\/([^/:]+):(?!\d+\/)/, '$1:'), ref };
}
