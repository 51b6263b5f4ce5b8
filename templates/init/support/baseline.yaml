# A customer support agent. The tools are those of an MCP server named "support": change the names to your server's.

version: 3

hooks:
  rules:
    use: inject
    with: { file: .hookctl/rules.md }

  # After compaction or resume, the agent is told which customers it has verified.
  recall:
    use: recall

  verify-first:
    use: gate
    with:
      block:
        tool: mcp__support__lookup_order|mcp__support__process_refund
      until:
        tool: mcp__support__get_customer
        result: { verified: true }
      same: [customer_id]
      reason: Verify the customer with get_customer before you look up an order or refund one.

  refund-limit:
    use: gate
    with:
      block:
        tool: mcp__support__process_refund
        input: { amount: { gt: 500 } }
      reason: A refund over 500 needs a person's approval. Do not split it. Call escalate_to_human instead.

  refund-total:
    use: gate
    with:
      block:
        tool: mcp__support__process_refund
        input: { amount: { lte: 500 } }
      limit: { sum: amount, max: 500, per: [customer_id] }
      reason: Refunds of over 500 in all for one customer need a person's approval. Call escalate_to_human instead.

  # Whoever takes the case over cannot see the conversation.
  complete-escalation:
    use: gate
    with:
      block:
        - { tool: mcp__support__escalate_to_human, input: { customer_id: { exists: false } } }
        - { tool: mcp__support__escalate_to_human, input: { root_cause: { exists: false } } }
        - { tool: mcp__support__escalate_to_human, input: { amount: { exists: false } } }
        - { tool: mcp__support__escalate_to_human, input: { recommended_action: { exists: false } } }
      reason: An escalation must carry customer_id, root_cause, amount (0 if none) and recommended_action.

  one-format:
    use: normalize
    match: mcp__support__.*
    with:
      dates: [created_at, ordered_at, refunded_on]
      dateOrder: mdy
      values:
        status: { "1": pending, "2": shipped, "3": delivered }
