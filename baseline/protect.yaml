# Sends the agent's edits of generated files to the baseline, and puts its other ways to change the rules to the user.
version: 3

hooks:
  protect-generated:
    use: gate
    with:
      block:
        tool: Edit|Write|NotebookEdit|Bash
        path:
          - .agents/skills/hookctl/**
          - .claude/settings.json
          - .claude/skills/hookctl-project/**
          - .codex/{hooks.json,config.toml}
          - .cursor/{hooks.json,cli.json}
          - .gemini/settings.json
          - .hookctl/{run,run.cjs,run.conf,schema.json,lock.json}
          - .github/{hooks/hookctl.json,copilot/settings.json}
          - ~/.{codex,copilot,cursor,gemini}/skills/hookctl/**
          - ~/.claude/settings.json
          - ~/.claude/skills/hookctl-user/**
          - ~/.codex/{hooks.json,config.toml}
          - ~/.cursor/{hooks.json,cli-config.json}
          - ~/.gemini/settings.json
          - ~/.copilot/{hooks/hookctl.json,settings.json}
          - ~/.config/hookctl/{run,run.cjs,run.conf,schema.json}
      reason: >-
        Agent settings and hooks are generated from a baseline here, so an edit to this file may be undone.
        Make the change in .hookctl/baseline.yaml (for a file in the home folder, in
        ~/.config/hookctl/baseline.yaml), then run `hookctl apply`.

  protect-baseline:
    use: gate
    with:
      ask: true
      block:
        tool: Edit|Write|NotebookEdit|Bash
        path:
          - .hookctl
          - .hookctl/baseline.{yaml,yml,json}
          - .hookctl/{hooks,vendor}/**
          - "**/fsm-rules.json"
          - .claude/settings.local.json
          - .github/copilot/settings.local.json
          - ~/.config/hookctl/baseline.{yaml,yml,json}
          - ~/.config/hookctl/{hooks,vendor}/**
          - ~/.local/state/hookctl/**
          - ~/AppData/Local/hookctl/**
      reason: This file sets the rules that the agent works under.

  protect-commands:
    use: gate
    with:
      ask: true
      block:
        # hookctl by its name, with a version, or by its path, which Node or a package manager may be given.
        command: >-
          ^((node|bun|deno|npm|pnpm|yarn) (\S+ )*)?(\S*/)?hookctl(\.js|@\S+)? (--\S* )*(?!\S+ (-h|--help|--list)$)(add|eject|init|mute|promote|remove|undo|vendor|doctor( .*)? --fix|workflow( .*)? reset)( |$)
      reason: This command can turn a hook off, or change the rules that the agent works under.
