// A pattern that was pasted from a web page or a word processor looks right and never matches. So each character that
// such a program puts in also stands for the one that it replaced.

const LOOK_ALIKES: [pasted: RegExp, plain: string][] = [
  [/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/, ' '],
  [/[\u00ad\u200b-\u200d\u2060\ufeff]/, ''],
  [/[\u2010-\u2015\u2212]/, '--?'],
  [/[\u2018\u2019]/, "'"],
  [/[\u201c\u201d]/, '"'],
];

/** A regex that also takes the plain forms. What is inside `[ ]`, or after a backslash, was meant. */
export function withPlainForms(source: string): string {
  return source.normalize().replace(/\\.|\[(?:\\.|[^\]])*\]|[^\0-\x7f]/gs, (part) => {
    const plain = part.length === 1 ? LOOK_ALIKES.find(([pasted]) => pasted.test(part))?.[1] : undefined;
    return plain === undefined ? part : `(?:${part}|${plain})`;
  });
}
