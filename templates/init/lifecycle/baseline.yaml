# A whole session, from its start to the wrap-up of each turn.
# The scripts in .hookctl/hooks are yours to edit. They write to .hookctl/logs.

version: 3

# Blocks ruinous shell commands.
extends: [hookctl:guard]

clients:
  claude:
    mode: merge
    settings:
      permissions:
        # So that /wrap-up needs no approval.
        allow: [Skill(wrap-up), Edit(/.hookctl/notes.md), Edit(/.hookctl/traces/**)]
    # To pin the model, and have model-check warn of any other:
    # pins: { model: opus }

hooks:
  # At the start, and again after compaction.
  rules:
    use: inject
    with: { file: .hookctl/rules.md }
  recall:
    use: recall
    with: { notes: .hookctl/notes.md }

  # With each prompt.
  wrap-up-reminder:
    on: UserPromptSubmit
    run: node .hookctl/hooks/wrap-up-reminder.mjs
    expect: { output: wrap-up }

  # Before a tool call.
  subagent-limits:
    on: PreToolUse
    match: Agent
    run: node .hookctl/hooks/subagent-limits.mjs --at-once 3 --per-turn 8
    after: [guard-delete, guard-disk, guard-git]
    onFailure: block
    clients: [claude, codex]
    expect:
      file: .hookctl/logs/{session}/subagents.jsonl
      contains: '"event":"request"'
  subagent-advice:
    on: PreToolUse
    match: Agent
    run: node .hookctl/hooks/subagent-advice.mjs
    after: subagent-limits
    expect:
      file: .hookctl/logs/{session}/advice.jsonl
      contains: '"advice":"[^"]'

  # After a tool call.
  command-audit:
    on: [PostToolUse, PostToolUseFailure]
    match: Bash
    run: node .hookctl/hooks/command-audit.mjs
    expect:
      file: .hookctl/logs/{session}/commands.jsonl

  # Around a subagent.
  subagent-usage:
    on: [SubagentStart, SubagentStop]
    run: node .hookctl/hooks/subagent-usage.mjs
    clients: [claude, codex]
    expect:
      on: SubagentStart
      file: .hookctl/logs/{session}/subagents.jsonl

  # At the end of a turn, in this order.
  notify:
    on: Stop
    run: node .hookctl/hooks/notify.mjs
    timeout: 10s
    expect: { file: .hookctl/logs/notifications.log }
  unreviewed-changes:
    on: Stop
    run: node .hookctl/hooks/unreviewed-changes.mjs
  model-check:
    on: Stop
    run: node .hookctl/hooks/model-check.mjs
    clients: claude
  turn-usage:
    on: Stop
    run: node .hookctl/hooks/turn-usage.mjs
    clients: claude
    expect:
      file: .hookctl/logs/{session}/usage.jsonl
      contains: '"output":[1-9]'
  wrap-up:
    use: wrap-up
    with:
      traces:
        - .hookctl/traces/{session}/summary
        - .hookctl/traces/{session}/memory
      fresh: 900s
      # A turn that only answers a question needs no wrap-up.
      when:
        - { path: "**" }
        - { command: "^git (commit|push)( |$)" }
      reason: Run /wrap-up, which is the skill in .claude/skills/wrap-up/SKILL.md.
