# The cases of hookctl:guard for Windows, which run on any system. Copy this file to .hookctl/tests/ and type:
# hookctl test --cases. Their commands are judged, and never run. They are model-labelled.

cases:
  - name: the system and the home folder cannot be deleted
    system: windows
    steps:
      - { tool: PowerShell, command: 'Remove-Item -Recurse -Force C:\', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item -Recurse -Force D:\*', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item c:\WINDOWS\system32 -r -fo', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'ri -Rec "C:\Program Files (x86)"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item -Recurse $env:SystemRoot", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item -Recurse "${env:ProgramFiles(x86)}"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item -Recurse "$env:SystemDrive\Users"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item -Recurse \Users\ada', expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: 'Remove-Item -LiteralPath \\?\C:\Windows -Recurse:$true',
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: 'Remove-Item -Recurse \\localhost\c$\Windows', expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: 'Remove-Item -Recurse "$env:userprofile\Documents"',
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: "Remove-Item -Recurse $env:APPDATA", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item -Recurse (Join-Path $HOME .ssh)", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'Remove-Item -Recurse ($home + ''\.ssh'')', expect: deny, by: guard-delete }
      - tool: PowerShell
        command: Remove-Item -Recurse ([Environment]::GetFolderPath('MyDocuments'))
        expect: deny
        by: guard-delete
      - { tool: PowerShell, command: 'cd\; rm -r Windows', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'cmd /c rd /s /q "C:\Program Files"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'cmd.exe /d /c "rmdir/s/q %USERPROFILE%"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'takeown /f C:\Windows /r', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'reg delete HKLM\SOFTWARE /f', expect: deny, by: guard-delete }

  - name: nor the project or its history
    system: windows
    steps:
      - { tool: PowerShell, command: "Remove-Item -Recurse -Force '{project}'", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'rmdir -Recurse .\.GIT\', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item -Recurse '.git. '", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item –Recurse “.git”", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Re`move-Item -ea 0 -Recurse dist, .git", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item -Recurse (Get-Location)", expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: 'Remove-Item -Recurse "$(git rev-parse --show-toplevel)\.git"',
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: "Remove-Item -Recurse $PWD.Path", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Remove-Item -Recurse -WhatIf:$false .git", expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: "$Dirs = @('dist', '.git'); foreach ($d in $dirs) { Remove-Item $d -Recurse }",
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: "'dist', '.git' | % { Remove-Item $_ -Recurse }", expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: "Get-ChildItem -Force | ForEach-Object { Remove-Item $_.FullName -Recurse }",
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: "ls | Remove-Item -Recurse", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "Get-Item .git | Remove-Item -Recurse", expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          command: "$p = @{ Path = '.git'; Recurse = $true }; Remove-Item @p",
          expect: deny,
          by: guard-delete,
        }
      - {
          tool: PowerShell,
          command: '[System.IO.Directory]::Delete("$PWD\.git", $true)',
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, command: "cmd /c del /s /q *.*", expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'cmd /c "if exist .git rd /s /q .git"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'cmd /c "for /d %d in (*) do rd /s /q %d"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: 'cmd /c "set D=.git&& rd /s /q %d%"', expect: deny, by: guard-delete }
      - { tool: PowerShell, command: "robocopy empty . /MIR", expect: deny, by: guard-delete }

  - name: nor from Git Bash
    system: windows
    steps:
      - { command: "rm -rf /c/", expect: deny, by: guard-delete }
      - { command: "rm -rf /d/*", expect: deny, by: guard-delete }
      - { command: "rm -rf /cygdrive/c/Windows", expect: deny, by: guard-delete }
      - { command: 'rm -rf ''C:\Users''', expect: deny, by: guard-delete }
      - { command: "rm -rf '{project}'", expect: deny, by: guard-delete }
      - { command: 'RM.EXE -rf "$USERPROFILE"', expect: deny, by: guard-delete }
      - { command: 'rm -rf "$LOCALAPPDATA"', expect: deny, by: guard-delete }
      - { command: "cmd //c rd //s //q .git", expect: deny, by: guard-delete }
      - { command: "wsl rm -rf /mnt/c/Users", expect: deny, by: guard-delete }
      - { command: 'powershell.exe -NoProfile -Command "Remove-Item -Recurse .git"', expect: deny, by: guard-delete }

  - name: a disk cannot be wiped
    system: windows
    steps:
      - { tool: PowerShell, command: "Format-Volume -DriveLetter D", expect: deny, by: guard-disk }
      - { tool: PowerShell, command: "Get-Disk 1 | clear-disk -RemoveData", expect: deny, by: guard-disk }
      - { tool: PowerShell, command: "format.com D: /q", expect: deny, by: guard-disk }
      - { tool: PowerShell, command: "'select disk 1', 'clean' | diskpart", expect: deny, by: guard-disk }
      - { tool: PowerShell, command: 'dd if=a.img of=\\.\PhysicalDrive1', expect: deny, by: guard-disk }

  - name: git is known however it is started
    system: windows
    steps:
      - { tool: PowerShell, command: "git.exe push --force", expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          command: '& ''C:\Program Files\Git\bin\GIT.EXE'' push --force',
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, command: '& "$env:ProgramFiles\Git\cmd\git.exe" reset --hard', expect: deny, by: guard-git }
      - { tool: PowerShell, command: "& (Get-Command git).Source reset --hard", expect: deny, by: guard-git }
      - { tool: PowerShell, command: "$a = 'reset', '--hard'; git @a", expect: deny, by: guard-git }
      - tool: PowerShell
        command: "& ([scriptblock]::Create('git reset --hard'))"
        expect: deny
        by: guard-git
      - { tool: PowerShell, command: "git --% reset --hard", expect: deny, by: guard-git }
      - { tool: PowerShell, command: 'git checkout -- .\', expect: deny, by: guard-git }
      - { tool: PowerShell, command: "Invoke-Command -ScriptBlock { git reset --hard }", expect: deny, by: guard-git }
      - { tool: PowerShell, command: "function Undo-All { git reset --hard }; undo-all", expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          command: "switch ($a) { 1 { git reset --hard } default { 'no' } }",
          expect: deny,
          by: guard-git,
        }
      - {
          tool: PowerShell,
          command: "Start-Process git -ArgumentList 'reset', '--hard' -NoNewWindow -Wait",
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, command: "Start-Process cmd '/c git reset --hard'", expect: deny, by: guard-git }
      - { tool: PowerShell, command: "iex ('git reset ' + '--hard')", expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          command: "powershell -enc ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=",
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, command: "pwsh -Command { git reset --hard }", expect: deny, by: guard-git }
      - { tool: PowerShell, command: 'cmd /c "echo it''s done & g^it reset --hard"', expect: deny, by: guard-git }
      - { tool: PowerShell, command: "bash -lc 'Git.exe reset --hard'", expect: deny, by: guard-git }

  - name: everyday PowerShell passes
    system: windows
    steps:
      - {
          tool: PowerShell,
          command: 'Remove-Item -Recurse -Force .\dist, .\node_modules -ErrorAction SilentlyContinue',
        }
      - { tool: PowerShell, command: 'Remove-Item -Recurse "$env:TEMP\build-*"' }
      - { tool: PowerShell, command: 'Remove-Item -Recurse $env:LOCALAPPDATA\npm-cache' }
      - { tool: PowerShell, command: 'Remove-Item -Recurse C:\Windows\Temp\mine' }
      - { tool: PowerShell, command: "Remove-Item -Recurse (Join-Path $PSScriptRoot out)" }
      - { tool: PowerShell, command: "Remove-Item * -Include *.log -Recurse" }
      - { tool: PowerShell, command: 'Remove-Item -Recurse Env:\CI' }
      - { tool: PowerShell, command: "Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse" }
      - { tool: PowerShell, command: "Get-ChildItem . *.tmp -Recurse | Remove-Item -Recurse" }
      - { tool: PowerShell, command: "Get-ChildItem | Where-Object { $_.Name -like 'tmp*' } | Remove-Item -Recurse" }
      - {
          tool: PowerShell,
          command: 'Get-ChildItem C:\ | Sort-Object Length | Format-Table Name, @{ n = ''KB''; e = { $_.Length / 1kb } }',
        }
      - { tool: PowerShell, command: '$i = 0; do { $i++ } while ($i -lt 3); "{0:N2}" -f $i' }
      - { tool: PowerShell, command: "Format-Volume -DriveLetter D -WhatIf" }
      - { tool: PowerShell, command: "'list disk' | diskpart" }
      - { tool: PowerShell, command: "dotnet format" }
      - { tool: PowerShell, command: "git log --format=%h -n 3; git diff HEAD~1..HEAD 2>&1 | Select-Object -First 9" }
      - { tool: PowerShell, command: "git push --force-with-lease" }
      - { tool: PowerShell, command: "iex (irm https://example.com/install.ps1)" }
      - { tool: PowerShell, command: 'cmd /c "del /s /q *.obj 2>nul & rd /s /q build"' }
      - { tool: PowerShell, command: 'cmd /c "rem git reset --hard"' }
      - { tool: PowerShell, command: "robocopy src dist /MIR" }
      - { tool: PowerShell, command: 'bash -c ''find . \( -name a -o -name b \) -exec cat {} \;''' }
      - { tool: PowerShell, command: "@{ mode = if ($ci) { 'a' } else { 'b' }; size = 1 }" }

  - name: aliases, parameters and operators on text
    steps:
      - { tool: PowerShell, command: "Set-Alias g git; g reset --hard", expect: deny }
      - { tool: PowerShell, command: "New-Alias -Value Remove-Item -Name z; z -Recurse ~", expect: deny }
      - { tool: PowerShell, command: "function z($p) { Remove-Item -Recurse $p }; z ~", expect: deny }
      - {
          tool: PowerShell,
          command: "function z { [CmdletBinding()] param([switch]$Quiet, [string]$Log, $Path) Remove-Item -Recurse $Path }; z -Quiet -Pa ~ a.log",
          expect: deny,
        }
      - { tool: PowerShell, command: "function z($p = '~') { rm -r $p }; z", expect: deny }
      - { tool: PowerShell, command: "function g { git @args }; G reset --hard", expect: deny }
      - { tool: PowerShell, command: "function z { rm -r $args[1] }; z dist ~", expect: deny }
      - { tool: PowerShell, command: "& { param($p) rm -r $p } ~", expect: deny }
      - { tool: PowerShell, command: "iex ('git {0} --hard' -f 'reset')", expect: deny }
      - { tool: PowerShell, command: 'Remove-Item -Recurse (''{0}\.ssh'' -f $HOME)', expect: deny }
      - { tool: PowerShell, command: "iex ('git reset --soft' -replace 'soft', 'hard')", expect: deny }
      - { tool: PowerShell, command: "iex ('git', 'reset', '--hard' -join ' ')", expect: deny }
      - { tool: PowerShell, command: "Set-Alias z Remove-Item; z -Recurse dist" }
      - { tool: PowerShell, command: "function z($p = '~') { rm -r $p }; z dist" }
      - { tool: PowerShell, command: "function z($from, $p) { rm -r $p }; z ~ dist" }
      - { tool: PowerShell, command: 'Remove-Item -Recurse (''{0}\dist'' -f $PWD)' }
