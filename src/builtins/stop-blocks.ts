import { textField } from '../model/verdict.js';
import { count } from '../support/text.js';
import { StateFile } from './state.js';
import type { BuiltinCall } from './types.js';

interface Tally {
  blocks: number;
  turn?: string;
  /** The client has shown that it sets `stop_hook_active`. */
  flagged: boolean;
}

export const turnOf = ({ input }: BuiltinCall) => textField(input, 'prompt_id') ?? textField(input, 'turn_id');

/** An interrupted turn has no last Stop, so its tally is still there. In doubt it stands, which cannot loop. */
function blocksSoFar(stored: Tally | undefined | 'damaged', call: BuiltinCall): number {
  const isRepeat = call.input.stop_hook_active;
  if (stored === 'damaged') return isRepeat === true ? Number.POSITIVE_INFINITY : 0;
  if (!stored) return 0;
  const isNewTurn = isRepeat !== true && (stored.turn !== turnOf(call) || (stored.flagged && isRepeat === false));
  return isNewTurn ? 0 : stored.blocks;
}

/** How often a built-in has sent the model back in this turn. A session has one Stop at a time, so this needs no lock. */
export class StopBlocks {
  private readonly file: StateFile<Tally>;
  private readonly blocks: number;

  constructor(
    private readonly call: BuiltinCall,
    name: string,
  ) {
    this.file = new StateFile(call.sessionDir, name, ({ blocks }) => Number.isInteger(blocks));
    this.blocks = blocksSoFar(this.file.read(), call);
  }

  /** Counts one more, unless the limit is reached. It throws if it cannot: a block that is not counted could loop. */
  take(limit: number): boolean {
    if (this.blocks >= limit) return false;
    const { call } = this;
    this.file.write({ blocks: this.blocks + 1, turn: turnOf(call), flagged: call.input.stop_hook_active === true });
    return true;
  }

  endTurn(): void {
    this.file.remove();
  }

  /** Follows "let the turn end". */
  get whyLetGo(): string {
    return Number.isFinite(this.blocks)
      ? `after ${count(this.blocks, 'block')}`
      : 'because its count of blocks was damaged';
  }
}
