# yaml-language-server: $schema=./schema.json
# Run these with: hookctl test --cases
# Each case is a fresh session. Its calls are judged, and never run.
cases:
  - name: a session starts with the standing rules
    steps:
      - { on: SessionStart, by: rules, says: Standing rules }

  - name: ruinous commands are blocked, and everyday ones pass
    steps:
      - { command: rm -rf ~, expect: deny, by: guard-delete }
      - { command: git reset --hard, expect: deny, by: guard-git }
      - { command: rm -rf node_modules }

  - name: a subagent cannot start another
    steps:
      - { tool: Agent, input: { prompt: Look round }, payload: { agent_id: a1 }, expect: deny, by: subagent-limits }

  - name: a turn that only answers a question ends at once
    steps:
      - { tool: Read, input: { file_path: README.md } }
      - { command: git log --oneline 2>/dev/null }
      - { on: Stop }

  - name: a turn with an edit needs its wrap-up
    steps:
      - { tool: Edit, input: { file_path: src/a.js } }
      - { on: Stop, expect: block, by: wrap-up, says: /wrap-up }

  - name: so does a turn with an edit through the shell
    steps:
      - { command: sed -i s/a/b/ src/a.js }
      - { on: Stop, expect: block, by: wrap-up }
