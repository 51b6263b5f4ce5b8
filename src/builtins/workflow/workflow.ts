import type { EventChains, Scope } from '../../model/plan.js';
import { commandFor } from '../../store/scope.js';
import { forgetFirstTime, isFirstTime } from '../../store/sessions.js';
import { describePatterns } from '../calls/describe.js';
import { GuardedStateFile, type StateFile } from '../state.js';
import { builtinsIn } from '../steps.js';
import { type RunPosition, stateOf, successors, type WorkflowRules, type WorkflowState } from './machine.js';

export interface Run {
  state: RunPosition;
  /** Every state entered so far. */
  visited: string[];
  /** Why the last call that matched a state did not enter it. */
  remark?: string;
}

const NEW_RUN: Run = { state: null, visited: [] };

const label = ({ id, description }: WorkflowState) => `${id} (${description.replace(/\.$/, '')})`;

/** One workflow in one session. The dispatcher and the CLI share it. Change it only under `withSessionLock`. */
export class Workflow {
  private readonly file: StateFile<Run>;

  constructor(
    readonly id: string,
    readonly rules: WorkflowRules,
    private readonly place: { scope: Scope; sessionDir: string; isOnlyOne: boolean },
  ) {
    this.file = new GuardedStateFile(
      place.sessionDir,
      `workflow-${id}`,
      ({ state, visited }) =>
        Array.isArray(visited) && (state === null || rules.states.some((each) => each.id === state)),
    );
  }

  static allIn(chains: EventChains, scope: Scope, sessionDir: string): Workflow[] {
    const found = builtinsIn(chains, 'workflow');
    return found.map(
      ({ id, options }) => new Workflow(id, options, { scope, sessionDir, isOnlyOne: found.length === 1 }),
    );
  }

  /** Undefined while it is idle. A workflow with no `start` never is. */
  read(): Run | undefined | 'damaged' {
    const run = this.file.read() ?? (this.rules.start ? undefined : NEW_RUN);
    return run;
  }

  begin(): Run {
    this.reset();
    this.file.write(NEW_RUN);
    return NEW_RUN;
  }

  /** Ends the run. False when there was none on record. */
  reset(): boolean {
    const existed = this.file.read() !== undefined;
    this.file.remove();
    forgetFirstTime(this.place.sessionDir, `lost-${this.id}`);
    return existed;
  }

  /** For the user, once, when the run's record is damaged or gone. */
  lossNotice(): string[] {
    if (this.read() !== 'damaged' || !isFirstTime(this.place.sessionDir, `lost-${this.id}`)) return [];
    return [
      `hookctl: the workflow "${this.id}" has lost its state, so its steps are denied until \`${this.command('reset')}\`.`,
    ];
  }

  remark(run: Run, remark: string): void {
    this.file.write({ ...run, remark });
  }

  /** Enters states in turn, and says where that leaves the run. A state with no `next` ends it. */
  advance(run: Run, path: readonly WorkflowState[]): string {
    const last = path.find(({ next }) => next.length === 0);
    if (last) {
      this.file.remove();
      return `The workflow "${this.id}" is complete: it ended with state ${label(last)}.`;
    }
    const visited = [...new Set([...run.visited, ...path.map(({ id }) => id)])];
    const moved = { state: path.at(-1)?.id ?? run.state, visited };
    this.file.write(moved);
    return this.describe(moved);
  }

  /** The state that `enter` would move to, or why it may not. */
  entrance(run: Run, id: string): WorkflowState | string {
    const state = stateOf(this.rules, id);
    if (!state) return `There is no state ${id}. ${this.describe(run)}`;
    if (state.when.length > 0)
      return `State ${label(state)} is entered only when this has succeeded: ${describePatterns(state.when)}.`;
    const isInOrder = run.state === id || successors(this.rules, run.state).includes(state);
    return isInOrder ? state : this.outOfOrder(run, state);
  }

  outOfOrder(run: Run, state: WorkflowState): string {
    return `State ${label(state)} cannot be entered now. ${this.describe(run)}`;
  }

  command(words: string): string {
    return commandFor(this.place.scope, `workflow ${words}${this.place.isOnlyOne ? '' : ` --workflow ${this.id}`}`);
  }

  /** Whether `hookctl workflow`, with these options, means this workflow. */
  isMeant(named: string | undefined, user: boolean): boolean {
    return user === (this.place.scope.kind === 'user') && (named ? named === this.id : this.place.isOnlyOne);
  }

  howToEnter(state: WorkflowState): string {
    return state.when.length > 0 ? describePatterns(state.when) : `running \`${this.command(`enter ${state.id}`)}\``;
  }

  position({ state }: Run): string {
    const current = stateOf(this.rules, state);
    return current ? `in state ${label(current)}` : 'at its start';
  }

  /** Where the run is and what may follow, in words for the model. */
  describe(run: Run | undefined | 'damaged'): string {
    const name = `The workflow "${this.id}"`;
    if (!run) return `${name} has not been started.`;
    if (run === 'damaged') {
      const again = this.rules.start ? ', and start it again' : '';
      return `${name} has a damaged record, or one from before its states were changed. Run \`${this.command('reset')}\`${again}.`;
    }
    const current = stateOf(this.rules, run.state);
    const ahead = successors(this.rules, run.state).map((state) => `${label(state)}, by ${this.howToEnter(state)}`);
    const only =
      current?.allow && `Besides that, only this is allowed: ${describePatterns(current.allow) || 'nothing'}.`;
    return [`${name} is ${this.position(run)}.`, `What may follow: ${ahead.join('; or ')}.`, only]
      .filter(Boolean)
      .join(' ');
  }
}
