// Goes through shell code without running it, and keeps the shell's state on the way. The gates read the code through
// steps.ts, and doctor through trace.ts.

import { type AndOr, type Command, forEachChild, parse, type Redirected, type SyntaxNode } from 'unbash';
import { passesFailureOn } from './exit-status.js';
import type { ShellState } from './state.js';

export type Loop = Extract<SyntaxNode, { type: 'For' | 'While' | 'Select' | 'ArithmeticFor' }>;
export type ShellFunction = Extract<SyntaxNode, { type: 'Function' }>;

/** The way from a node down to one of its children. `index` is the child's place in a list or a pipeline. */
export interface Edge {
  parent: SyntaxNode;
  child: SyntaxNode;
  index: number;
}

/** A plain word holds nothing to walk, and a command may have thousands. */
function childrenOf(node: SyntaxNode): readonly SyntaxNode[] {
  if ('commands' in node) return node.commands;
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => {
    if (child.type !== 'Word' || child.parts) children.push(child);
  });
  return children;
}

/** `Place` is what a reader needs to know of the code around a node. */
export abstract class Walker<Place> {
  /** The first fault in the syntax. */
  error: { message: string; pos: number } | undefined;

  protected abstract placeOf(edge: Edge, outer: Place, state: ShellState): Place;

  /** The place inside the redirections of a group. */
  protected abstract group(node: Redirected, place: Place, state: ShellState): Place;

  /** Meets a command after its substitutions and assignments. */
  protected abstract command(node: Command, place: Place, state: ShellState): void;

  /** Calls `round` as often as the reader wants to see the loop's body. */
  protected abstract loop(node: Loop, place: Place, state: ShellState, round: (place: Place) => void): void;

  protected abstract definition(node: ShellFunction, place: Place, state: ShellState): void;

  protected walk(code: string, place: Place, state: ShellState): void {
    this.visit(parse(code), place, state);
  }

  protected visit(node: SyntaxNode, place: Place, outer: ShellState): void {
    const state = isSubshell(node) ? outer.fork() : outer;
    const children = childrenOf(node);
    const enter = (child: SyntaxNode, index = 0, shell = state, from = place) =>
      this.visit(child, this.placeOf({ parent: node, child, index }, from, state), shell);
    switch (node.type) {
      case 'Command':
        for (const child of children) {
          enter(child);
          // An assignment in front of a command lasts only for that command.
          if (child.type === 'Assignment' && child.pos > (node.name?.pos ?? -1))
            state.assign(child, node.name?.value === 'local');
        }
        this.command(node, place, state);
        break;
      case 'Redirected':
        for (const redirect of node.redirects) enter(redirect);
        this.visit(node.command, this.group(node, place, state), state);
        break;
      case 'Pipeline':
        for (const [index, child] of children.entries())
          enter(child, index, children.length > 1 ? state.fork() : state);
        break;
      case 'AndOr':
        walkAndOr(node, state, enter);
        break;
      case 'If':
      case 'Case': {
        const test = node.type === 'If' ? node.clause : node.word;
        const branches = children.filter((child) => child !== test).map((child) => () => enter(child));
        enter(test);
        state.either(branches, node.type === 'If' && node.else !== undefined);
        break;
      }
      case 'For':
      case 'While':
      case 'Select':
      case 'ArithmeticFor': {
        for (const word of (node.type === 'For' && node.wordlist) || []) enter(word);
        const round = (from: Place) => {
          for (const child of node.type === 'For' ? [node.body] : children) enter(child, 0, state, from);
        };
        state.either([() => this.loop(node, place, state, round)]);
        break;
      }
      case 'Function':
        state.functions = new Map(state.functions).set(node.name.value, node.body);
        this.definition(node, place, state);
        break;
      default:
        if (node.type === 'Script') this.error ??= node.errors?.[0];
        for (const [index, child] of children.entries()) enter(child, index);
    }
  }
}

const isSubshell = (node: SyntaxNode) =>
  node.type === 'Statement'
    ? node.background
    : /^(Subshell|CommandExpansion|ProcessSubstitution|Coproc)$/.test(node.type);

/** After `a && b && c`, the shell may be as any of the three has left it. */
function walkAndOr(
  { commands, operators }: AndOr,
  state: ShellState,
  enter: (child: SyntaxNode, index: number, state: ShellState) => void,
): void {
  let stops: ShellState[] = [];
  for (const [index, child] of commands.entries()) {
    const [before, after] = [operators[index - 1], operators[index]];
    // Nothing that such a handler does is left for a later command to see.
    enter(child, index, before === '||' && passesFailureOn(child) ? state.fork() : state);
    if (after !== before) {
      state.join(stops);
      stops = [];
    }
    if (after) stops.push(state.fork());
  }
}
