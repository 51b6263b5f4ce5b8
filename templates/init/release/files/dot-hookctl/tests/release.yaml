# yaml-language-server: $schema=./schema.json
# Run these with: hookctl test --cases
# Each case is a fresh session. Its calls are judged, and never run.
cases:
  - name: a release goes through its steps, and then the turn may end
    steps:
      - { on: UserPromptSubmit, payload: { prompt: /release 1.2.0 } }
      - { command: npm test }
      - { tool: Edit, input: { file_path: CHANGELOG.md } }
      - { command: hookctl workflow enter 3 }
      - { command: git diff v1.1.0 }
      - { command: npm version 1.2.0 }
      - { command: npm publish }
      - { on: Stop }

  - name: no step is left out, and the review changes nothing
    steps:
      - { on: UserPromptSubmit, payload: { prompt: /release 1.2.0 } }
      - { command: npm version 1.2.0, expect: deny, by: release }
      - { command: npm test }
      - { command: hookctl workflow enter 3 }
      - { tool: Edit, input: { file_path: src/a.js }, expect: deny, by: release }

  - name: the agent cannot stop in the middle
    steps:
      - { on: UserPromptSubmit, payload: { prompt: /release 1.2.0 } }
      - { command: npm test }
      - { on: Stop, expect: block, by: release, says: not finished }

  - name: only what has passed the tests is published
    steps:
      - { command: npm test, fails: true }
      - { command: npm publish, expect: deny, by: tested-before-publish }
      - { command: npm test }
      - { command: sed -i s/a/b/ src/a.js }
      - { command: npm publish, expect: deny, by: tested-before-publish }
      - { command: npm test }
      - { command: npm publish }

  - name: tests that fail when they are run again stop the release
    steps:
      - { on: UserPromptSubmit, payload: { prompt: /release 1.2.0 } }
      - { command: npm test }
      - { command: hookctl workflow enter 3 }
      - { command: npm test, fails: true }
      - { command: npm version 1.2.0 }
      - { command: npm publish, expect: deny, by: tested-before-publish }
