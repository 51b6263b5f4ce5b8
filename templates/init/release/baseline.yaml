# A release that goes through its steps in order. Type /release to begin; `hookctl workflow status` shows where it is.

version: 3

# Among other things, this asks you before the agent edits the workflow's rules.
extends: [hookctl:protect]

hooks:
  # The states are in this file. Change their commands to your project's.
  release:
    use: workflow
    with:
      rules: .hookctl/fsm-rules.json
      # The agent is sent back if it ends its turn in the middle of a release.
      mustFinish: true

  # A workflow is idle until it starts. This holds in a release and outside one.
  tested-before-publish:
    use: gate
    with:
      block: { command: ^npm publish }
      until: { command: "^npm (run )?test$" }
      # With the tests listed here, a later run that fails closes the gate again.
      resetBy: [{ path: "{src,lib,test}/**" }, { command: "^npm (run )?test$" }]
      reason: Publish only what has passed the tests. Start the release skill.

  # After compaction or resume, the agent is told which state the release is in.
  recall:
    use: recall
