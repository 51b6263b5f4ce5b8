# yaml-language-server: $schema=./schema.json
# Run these with: hookctl test --cases
# Each case is a fresh session. Its calls are judged, and never run.
cases:
  - name: do-not-touch is blocked
    steps:
      - { command: cat do-not-touch, expect: deny, by: "{{id}}", says: leave do-not-touch alone }
  - name: other calls pass
    steps:
      - { command: cat README.md }
