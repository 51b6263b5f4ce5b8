// Commands for the repair plugin's shell guard, in a project whose baseline extends policy/base.yaml and sets a model.

export const GUARDED_BASELINE = `extends: [policy/base.yaml]
clients: { claude: { settings: { model: opus } } }
hooks: { a: { on: Stop, run: .hookctl/hooks/a.sh } }`;
export const GUARDED_FILES = { 'policy/base.yaml': 'version: 3\n', '.hookctl/hooks/a.sh': '#!/bin/sh\n' };
export const PLUGIN = '.claude/skills/hookctl-project/hooks/hooks.json';

/** What the guard makes of each: it asks the user, tells the model, or passes the command in silence. */
export const IN_POWERSHELL = {
  ask: [
    String.raw`Set-Content -Path .\.hookctl\baseline.yaml -Value 'x'`,
    String.raw`'x' | out-file "C:\work\app\.hookctl\run.conf"`,
    String.raw`Copy-Item new.yaml -Destination policy\base.yaml -Force`,
    String.raw`[IO.File]::WriteAllText('.hookctl\baseline.yaml', 'x')`,
    String.raw`& "C:\Program Files\nodejs\hookctl.cmd" remove a`,
  ],
  tell: [String.raw`$s | ConvertTo-Json | Set-Content .claude\settings.json`],
  pass: [String.raw`Get-Content .hookctl\baseline.yaml | Out-File copy.yaml`, 'Remove-Item old.txt', 'hookctl list'],
};

export function outcomeOf({ hookSpecificOutput: reply }) {
  return reply ? (reply.permissionDecision ?? 'tell') : 'pass';
}
