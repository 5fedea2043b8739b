# 退款: a model weighs a complaint against each item of an order, and a person approves every payment.
workflow:
  id: refund
  description: Refunds the damaged items of an order, each after a person approves.
  inputs:
    order_id: {type: string, default: A1001}
    complaint: {type: string, default: 茶壶到货时壶嘴已经裂了，茶杯没有问题。}

  nodes:
    - id: order
      type: tool
      tool: demo.get_order
      args:
        order_id: ${trigger.order_id}

    - id: each_item
      type: loop
      over: ${order.items}
      max_iterations: 20
      output: ${pay} # an item that is not paid is left out
      nodes:
        - id: assess
          type: llm
          prompt: |
            商品：${item.name}
            顾客反馈：${trigger.complaint}
            只有损坏或发错的商品才退款。这件商品该退吗？
          output_schema:
            type: object
            required: [refund, reason]
            properties:
              refund: {type: boolean}
              reason: {type: string}

        - id: eligible
          type: condition
          if: ${assess.refund}
          then: [review]

        - id: review
          type: approval
          message: 为「${item.name}」退款？${assess.reason}
          data:
            amount: ${item.price}
          editable: true # the approver may change the amount
          then: [pay]

        # Plait refuses to run this file if any path reaches a destructive node without an approval.
        - id: pay
          type: tool
          tool: demo.refund
          side_effect: destructive
          args:
            order_id: ${trigger.order_id}
            sku: ${item.sku}
            amount: ${review.data.amount}

  outputs:
    refunds: ${each_item}
