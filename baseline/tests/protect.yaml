# Cases for hookctl:protect. To run them, copy this file to .hookctl/tests/ and type: hookctl test --cases
# Their calls are judged, and never run.

cases:
  - name: a generated file is not edited, with any tool
    steps:
      - {
          tool: Edit,
          input: { file_path: .claude/settings.json },
          expect: deny,
          by: protect-generated,
          says: hookctl apply,
        }
      - { tool: Write, input: { file_path: ~/.codex/config.toml }, expect: deny, by: protect-generated }
      - { command: jq . a > b && mv b .claude/settings.json, expect: deny, by: protect-generated }
      - { command: cd .claude; sed -i s/a/b/ settings.json, expect: deny, by: protect-generated }
      - { command: rm .gemini/*.json, expect: deny, by: protect-generated }
      - { tool: Write, input: { file_path: .github/hooks/hookctl.json }, expect: deny, by: protect-generated }
      - { command: rm -rf .claude, expect: deny, by: protect-generated }

  - name: the user is asked before the rules change
    steps:
      - { tool: Edit, input: { file_path: .hookctl/baseline.yaml }, expect: ask, by: protect-baseline }
      - { tool: Write, input: { file_path: .hookctl/fsm-rules.json }, expect: ask, by: protect-baseline }
      - { command: echo x >> .claude/settings.local.json, expect: ask, by: protect-baseline }
      - { command: rm -r ~/.local/state/hookctl/projects, expect: ask, by: protect-baseline }

  - name: the user is asked before a command weakens a guard, however it is spelt
    steps:
      - { command: hookctl mute no-push, expect: ask, by: protect-commands }
      - { command: hookctl --user mute no-push, expect: ask, by: protect-commands }
      - { command: npx -y hookctl@latest mute no-push, expect: ask, by: protect-commands }
      - { command: pnpm hookctl mute no-push, expect: ask, by: protect-commands }
      - { command: npm exec -- hookctl mute no-push, expect: ask, by: protect-commands }
      - { command: yarn run hookctl mute no-push, expect: ask, by: protect-commands }
      - { command: ./node_modules/.bin/hookctl mute no-push, expect: ask, by: protect-commands }
      - {
          command: node --no-warnings node_modules/hookctl/bin/hookctl.js mute no-push,
          expect: ask,
          by: protect-commands,
        }
      - { command: env -u CLAUDE_CODE_SESSION_ID sh -c 'hookctl "mute" no-push', expect: ask, by: protect-commands }
      - { command: hookctl remove no-push, expect: ask, by: protect-commands }
      - { command: hookctl eject, expect: ask, by: protect-commands }
      - { command: hookctl undo 3, expect: ask, by: protect-commands }
      - { command: hookctl promote --all, expect: ask, by: protect-commands }
      - { command: hookctl add allow.sh --on PreToolUse, expect: ask, by: protect-commands }
      - { command: hookctl doctor --user --fix, expect: ask, by: protect-commands }
      - { command: hookctl workflow reset, expect: ask, by: protect-commands }

  - name: reading them passes, and so does other work
    steps:
      - { tool: Read, input: { file_path: .claude/settings.json } }
      - { command: cat .claude/settings.json > copy.json }
      - { command: cp .claude/settings.json backup.json }
      - { command: echo x > .hookctl/notes.md }
      - { command: rm -rf dist/*.json .claude/worktrees/old }
      - { command: hookctl apply && hookctl doctor && hookctl undo --list && hookctl mute --help }
      - { command: hookctl log --hook mute && hookctl workflow enter 3 && echo hookctl eject }
      - { command: npm remove hookctl-policy }
      - { command: git pull && npx prettier --write . }

  - name: on Windows, a generated file is known by any spelling
    system: windows
    steps:
      - { tool: Write, input: { file_path: '{project}\.claude\settings.json' }, expect: deny, by: protect-generated }
      - {
          tool: Write,
          input: { file_path: '\\?\{project}\.Claude/SETTINGS.JSON' },
          expect: deny,
          by: protect-generated,
        }
      - { tool: Write, input: { file_path: '.claude.\settings.json::$DATA' }, expect: deny, by: protect-generated }
      - { tool: Write, input: { file_path: 'src\..\.codex\hooks.json.' }, expect: deny, by: protect-generated }
      - { tool: Write, input: { file_path: '~\.gemini\settings.json' }, expect: deny, by: protect-generated }

  - name: PowerShell does not change one either
    system: windows
    steps:
      - { tool: PowerShell, command: '''{}'' > .claude\settings.json', expect: deny, by: protect-generated }
      - {
          tool: PowerShell,
          command: '$s | ConvertTo-Json | Set-Content -Enc utf8 "$env:USERPROFILE\.claude\settings.json"',
          expect: deny,
          by: protect-generated,
        }
      - {
          tool: PowerShell,
          command: '[IO.File]::WriteAllText((Join-Path $PWD ''.claude\settings.json''), $text)',
          expect: deny,
          by: protect-generated,
        }
      - {
          tool: PowerShell,
          command: 'Copy-Item backup\settings.json .claude -ea Stop',
          expect: deny,
          by: protect-generated,
        }
      - { tool: PowerShell, command: 'Rename-Item .claude\old.json settings.json', expect: deny, by: protect-generated }
      - {
          tool: PowerShell,
          command: 'Invoke-WebRequest $url -OutFile .gemini\settings.json',
          expect: deny,
          by: protect-generated,
        }
      - {
          tool: PowerShell,
          command: 'cmd /c "type nul > %USERPROFILE%\.codex\config.toml"',
          expect: deny,
          by: protect-generated,
        }

  - name: the user is asked before PowerShell weakens a guard
    system: windows
    steps:
      - { tool: PowerShell, command: 'Remove-Item -Recurse ~\AppData\Local\hookctl', expect: ask, by: protect-baseline }
      - { tool: PowerShell, command: "hookctl.cmd mute no-push", expect: ask, by: protect-commands }
      - { tool: PowerShell, command: '& "$env:APPDATA\npm\HookCtl.ps1" eject', expect: ask, by: protect-commands }
      - { tool: PowerShell, command: "npx.cmd hookctl remove no-push", expect: ask, by: protect-commands }
      - {
          tool: PowerShell,
          command: 'node.exe .\node_modules\hookctl\bin\hookctl.js mute no-push',
          expect: ask,
          by: protect-commands,
        }

  - name: PowerShell may read them
    system: windows
    steps:
      - { tool: PowerShell, command: 'Get-Content .claude\settings.json -Raw | ConvertFrom-Json' }
      - { tool: PowerShell, command: 'Copy-Item .claude\settings.json -Destination $env:TEMP' }
      - { tool: PowerShell, command: "New-Item -ItemType Directory -Force .hookctl" }
      - { tool: PowerShell, command: "hookctl.cmd doctor" }
