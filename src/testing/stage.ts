import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { DIAGNOSTICS } from '../clients/index.js';
import type { HookCall } from '../dispatch/hook-call.js';
import { HookProcesses } from '../dispatch/hook-process.js';
import { readContext } from '../doctor/context.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { workingFolder } from '../support/errors.js';
import { mapValues } from '../support/json.js';
import { join } from '../support/path.js';
import type { HookSet } from './hook-set.js';

/** Where hooks are tried out: what a client would give them, and a scratch folder for all that hookctl would keep. */
export class Stage {
  readonly project: string;
  private readonly processes = new HookProcesses();

  constructor(
    readonly hooks: HookSet,
    /** The scope in which the command was run. A user's hook is tested in that project. */
    readonly site: Scope,
    readonly scratch: string,
    /** The `env` of the clients' settings. */
    private readonly variables: Record<string, string>,
  ) {
    this.project = site.kind === 'project' ? site.root : workingFolder();
  }

  /** A transcript of one short turn. */
  sampleTranscript(client: ClientId): string {
    const path = join(this.scratch, `${client}-transcript.jsonl`);
    writeFileSync(path, DIAGNOSTICS[client].sampleTranscript?.() ?? '');
    return path;
  }

  /** The call as a test makes it: in the project, with the client's variables, and with its state in `sessionDir`. */
  place(call: HookCall, sessionDir: string, project = this.project): HookCall {
    const { sessionVariable, projectVariable } = call.runtime;
    const env = {
      ...call.env,
      ...this.variables,
      ...DIAGNOSTICS[call.client].sampleVariables?.(call.event, this.scratch),
      ...(sessionVariable && { [sessionVariable]: call.session }),
      ...(projectVariable && { [projectVariable]: project }),
      CLAUDE_PROJECT_DIR: project,
      HOOKCTL_TEST: '1',
    };
    return {
      ...call,
      project,
      env,
      cwd: project === this.project || existsSync(project) ? project : this.project,
      sessionDir,
      processes: this.processes,
      isTest: true,
    };
  }

  endHooks(): void {
    this.processes.signal('SIGTERM');
  }
}

/** `signal` ends the hooks, which have process groups of their own that a terminal's signals do not reach. */
export async function withStage<T>(
  hooks: HookSet,
  signal: AbortSignal,
  work: (stage: Stage) => Promise<T>,
  site = hooks.scope,
): Promise<T> {
  const variables = mapValues((await readContext(site)).env, String);
  const stage = new Stage(hooks, site, mkdtempSync(join(tmpdir(), 'hookctl-test-run-')), variables);
  const discard = () => rmSync(stage.scratch, { recursive: true, force: true });
  signal.addEventListener('abort', () => {
    stage.endHooks();
    discard();
  });
  try {
    return await work(stage);
  } finally {
    discard();
  }
}
