# yaml-language-server: $schema=./schema.json
# Run these with: hookctl test --cases
# Each case is a fresh session. Its calls are judged, and never run.
cases:
  - name: only a verified customer gets a refund
    steps:
      - { tool: mcp__support__process_refund, input: { customer_id: C-1, amount: 20 }, expect: deny, by: verify-first }
      - { tool: mcp__support__get_customer, input: { customer_id: C-1 }, result: { verified: true } }
      - { tool: mcp__support__process_refund, input: { customer_id: C-2, amount: 20 }, expect: deny, by: verify-first }
      - { tool: mcp__support__process_refund, input: { customer_id: C-1, amount: 20 } }

  - name: a check that fails opens nothing
    steps:
      - { tool: mcp__support__get_customer, input: { customer_id: C-1 }, result: { verified: false } }
      - { tool: mcp__support__lookup_order, input: { customer_id: C-1 }, expect: deny, by: verify-first }

  - name: a refund over 500 goes to a person
    steps:
      - { tool: mcp__support__get_customer, input: { customer_id: C-1 }, result: { verified: true } }
      - { tool: mcp__support__process_refund, input: { customer_id: C-1, amount: 500 } }
      - tool: mcp__support__process_refund
        input: { customer_id: C-1, amount: 500.01 }
        expect: deny
        by: refund-limit
        says: escalate_to_human

  - name: a refund cannot be split to get under the limit
    steps:
      - { tool: mcp__support__get_customer, input: { customer_id: C-1 }, result: { verified: true } }
      - { tool: mcp__support__process_refund, input: { customer_id: C-1, amount: 400 } }
      - { tool: mcp__support__process_refund, input: { customer_id: C-1, amount: 400 }, expect: deny, by: refund-total }

  - name: an escalation carries the whole case
    steps:
      - { tool: mcp__support__escalate_to_human, input: { customer_id: C-1 }, expect: deny, by: complete-escalation }
      - tool: mcp__support__escalate_to_human
        input: { customer_id: C-1, root_cause: Charged twice, amount: 750, recommended_action: Refund it }
