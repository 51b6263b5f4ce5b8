import { anchorUnloaded } from './anchor-unloaded.js';
import { approvesAll } from './approves-all.js';
import { baselineBroken } from './baseline-broken.js';
import { baselineUnapplied } from './baseline-unapplied.js';
import { changesDiscarded } from './changes-discarded.js';
import { changesMissed } from './changes-missed.js';
import { clientGap } from './client-gap.js';
import { compactionGap } from './compaction-gap.js';
import { conditionDead } from './condition-dead.js';
import { contextTooLong } from './context-too-long.js';
import { duplicateKey } from './duplicate-key.js';
import { ejectUnfinished } from './eject-unfinished.js';
import { entryDiscarded } from './entry-discarded.js';
import { eventMistaken } from './event-mistaken.js';
import { fieldIgnored } from './field-ignored.js';
import { fileDiscarded } from './file-discarded.js';
import { fileUnreadable } from './file-unreadable.js';
import { filesUntracked } from './files-untracked.js';
import { guardCannotBlock } from './guard-cannot-block.js';
import { guardGap } from './guard-gap.js';
import { guardOverreach } from './guard-overreach.js';
import { hookAppeared } from './hook-appeared.js';
import { hookFailing } from './hook-failing.js';
import { hookRecursion } from './hook-recursion.js';
import { hookUntrusted } from './hook-untrusted.js';
import { hookctlUnreachable } from './hookctl-unreachable.js';
import { hooksDisabled } from './hooks-disabled.js';
import { hooksMisplaced } from './hooks-misplaced.js';
import { hooksRace } from './hooks-race.js';
import { ignoreUnknown } from './ignore-unknown.js';
import { importMissing } from './import-missing.js';
import { inputMisread } from './input-misread.js';
import { layerChanged } from './layer-changed.js';
import { matcherDead } from './matcher-dead.js';
import { matcherIgnored } from './matcher-ignored.js';
import { neverRan } from './never-ran.js';
import { notChecked } from './not-checked.js';
import { orderUnenforced } from './order-unenforced.js';
import { outputMissing } from './output-missing.js';
import { pathPersonal } from './path-personal.js';
import { pathRelative } from './path-relative.js';
import { pathUnexpanded } from './path-unexpanded.js';
import { pathUnquoted } from './path-unquoted.js';
import { pinOverridden } from './pin-overridden.js';
import { pluginMissing } from './plugin-missing.js';
import { pluginNotOff } from './plugin-not-off.js';
import { programMissing } from './program-missing.js';
import { registeredTwice } from './registered-twice.js';
import { registrationMissing } from './registration-missing.js';
import { replyIgnored } from './reply-ignored.js';
import { replyMalformed } from './reply-malformed.js';
import { residentUse } from './resident-use.js';
import { restoreWithheld } from './restore-withheld.js';
import { scriptLineEnds } from './script-line-ends.js';
import { scriptMissing } from './script-missing.js';
import { scriptNotExecutable } from './script-not-executable.js';
import { scriptShebang } from './script-shebang.js';
import { settingIgnored } from './setting-ignored.js';
import { shellMismatch } from './shell-mismatch.js';
import { shellPitfall } from './shell-pitfall.js';
import { slowChain } from './slow-chain.js';
import { stateUnscoped } from './state-unscoped.js';
import { stateUnwritable } from './state-unwritable.js';
import { stopLoop } from './stop-loop.js';
import { subfolderLaunch } from './subfolder-launch.js';
import { syntaxError } from './syntax-error.js';
import { systemMismatch } from './system-mismatch.js';
import { timeoutIneffective } from './timeout-ineffective.js';
import { timeoutUnit } from './timeout-unit.js';
import { unregisteredScript } from './unregistered-script.js';
import { variableUnset } from './variable-unset.js';
import { vendorEdited } from './vendor-edited.js';
import { vendorOutdated } from './vendor-outdated.js';

/** Every rule. Findings of one severity are reported in this order. */
export const RULES = [
  filesUntracked,
  syntaxError,
  importMissing,
  baselineBroken,
  layerChanged,
  vendorEdited,
  vendorOutdated,
  ejectUnfinished,
  fileUnreadable,
  fileDiscarded,
  entryDiscarded,
  duplicateKey,
  hooksMisplaced,
  hooksDisabled,
  hookUntrusted,
  anchorUnloaded,
  subfolderLaunch,
  pinOverridden,
  settingIgnored,
  fieldIgnored,
  conditionDead,
  hookctlUnreachable,
  stateUnwritable,
  registrationMissing,
  restoreWithheld,
  hookFailing,
  replyMalformed,
  outputMissing,
  pluginMissing,
  pluginNotOff,
  unregisteredScript,
  hookAppeared,
  orderUnenforced,
  neverRan,
  matcherDead,
  matcherIgnored,
  eventMistaken,
  systemMismatch,
  pathUnexpanded,
  scriptMissing,
  scriptNotExecutable,
  pathUnquoted,
  pathRelative,
  pathPersonal,
  scriptLineEnds,
  scriptShebang,
  shellMismatch,
  programMissing,
  variableUnset,
  inputMisread,
  guardCannotBlock,
  approvesAll,
  guardGap,
  guardOverreach,
  changesDiscarded,
  changesMissed,
  shellPitfall,
  stateUnscoped,
  stopLoop,
  hookRecursion,
  replyIgnored,
  contextTooLong,
  timeoutUnit,
  timeoutIneffective,
  registeredTwice,
  hooksRace,
  compactionGap,
  slowChain,
  residentUse,
  clientGap,
  baselineUnapplied,
  ignoreUnknown,
  notChecked,
];

export type FindingId = (typeof RULES)[number]['id'];

/** What each finding means. */
export const CATALOG = Object.fromEntries(RULES.map(({ id, description }) => [id, description])) as Record<
  FindingId,
  string
>;
