# A hook can break when any file is changed or deleted, so both run on every commit.
- id: hookctl-doctor
  name: hookctl doctor
  description: Find dead and broken hooks of coding agents
  language: node
  entry: hookctl doctor --ci
  pass_filenames: false
  always_run: true

- id: hookctl-apply-check
  name: hookctl apply --check
  description: Check that the generated files match the baseline
  language: node
  entry: hookctl apply --check
  pass_filenames: false
  always_run: true
