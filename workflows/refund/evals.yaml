# `plait eval` runs these. The example's model is scripted, so the scores show how evals work, and no more.
evals:
  decisions:
    data:
      - id: cracked_pot
        complaint: 茶壶到货时壶嘴已经裂了，茶杯没有问题。
        paid: [POT-7]
      - id: changed_mind
        complaint: 东西都完好，只是不喜欢这个颜色。
        paid: []
      - id: no_such_order
        order_id: A9999
        error: There is no order A9999
    # The order is really looked up. The payment is a write, so it is never sent: this stands in for it.
    answers:
      review: approve
      each_item[0]/pay: {result: POT-7}
      each_item[1]/pay: {result: CUP-2}
    scorers:
      - type: exact
        actual: ${outputs.refunds}
        expected: ${row.paid}
      - type: fails
