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

  - name: reading them passes, and so does other work
    steps:
      - { tool: Read, input: { file_path: .claude/settings.json } }
      - { command: cat .claude/settings.json > copy.json }
      - { command: cp .claude/settings.json backup.json }
      - { command: echo x > .hookctl/notes.md }
      - { command: rm -rf dist/*.json .claude/worktrees/old }
      - { command: git pull && npx prettier --write . }
