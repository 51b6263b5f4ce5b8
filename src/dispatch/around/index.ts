// The order of the wrappers, outermost first. An adapter's `wrappers` chooses those that its client needs.

import type { Wrappers } from '../../clients/types/runtime.js';
import type { HookCall } from '../hook-call.js';
import type { ChainWrapper, EntryWrapper } from '../work.js';
import { addEditNotices } from './agent-edits.js';
import { carryContext } from './carry-context.js';
import { debugReport } from './debug.js';
import { skipDuplicates } from './duplicates.js';
import { asGuest, leaveToFallbacks } from './guest.js';
import { handOver } from './handovers.js';
import { printHookOutput } from './hook-output.js';
import { cleanupLast, noteModule } from './hooks-module.js';
import { noteSettingsFolder } from './lost-settings.js';
import { addWaitingMessages } from './messages.js';
import { endOnce, startOnce } from './once.js';
import { recordPluginEvidence } from './plugin-evidence.js';
import { relayContext } from './relay.js';
import { repair } from './repair.js';
import { declineRepairs, withResident } from './resident.js';
import { capStopBlocks } from './stop-cap.js';
import { subfolderNotices, unlessUnwanted } from './subfolder.js';

const recordEvent: ChainWrapper = (work, next) => {
  work.recorder.event();
  return next(work);
};

export function entryWrappers({ runtime, guest }: HookCall): (EntryWrapper | undefined)[] {
  return [
    withResident,
    runtime.wrappers.recordsStderr && printHookOutput,
    debugReport,
    unlessUnwanted,
    guest && runtime.guest && asGuest(runtime.guest),
  ];
}

export function chainWrappers(wanted: Wrappers): (ChainWrapper | undefined)[] {
  return [
    declineRepairs,
    wanted.repairPlugin && startOnce,
    wanted.endOnce && endOnce,
    wanted.hooksModule && noteModule(wanted.hooksModule),
    wanted.repairPlugin && relayContext,
    wanted.stopCap && capStopBlocks,
    wanted.dropsContext && carryContext(wanted.dropsContext),
    repair,
    wanted.repairPlugin && noteSettingsFolder,
    leaveToFallbacks,
    handOver,
    addWaitingMessages,
    wanted.repairPlugin ? undefined : addEditNotices,
    subfolderNotices,
    recordEvent,
    wanted.hooksModule && recordPluginEvidence,
    wanted.duplicates && skipDuplicates(wanted.duplicates),
    wanted.hooksModule && cleanupLast,
  ];
}
