# 客服问答: answer from the shop's handbook, and cite it.
workflow:
  id: support
  description: Answers a question from the shop's handbook, with citations.
  inputs:
    question:
      type: string
      default: 茶壶到货就破损了，退款多久能到账？

  nodes:
    - id: lookup
      type: retrieve
      knowledge: handbook # see plait.yaml
      query: ${trigger.question}
      top_k: 3

    - id: found
      type: condition
      if: len(${lookup.chunks}) > 0
      then: [answer]
      else: [no_answer]

    - id: answer
      type: llm
      system: 只根据资料回答，并在每句话后用 [1] 这样的编号注明出处。资料里没有的，就说不知道。
      prompt: |
        资料：
        ${lookup.text}

        问题：${trigger.question}
      max_tokens: 400

    - id: no_answer
      type: set
      value: 手册里没有相关内容，请联系人工客服。

  outputs:
    answer: ${answer ?? no_answer}
    sources: ${lookup.text}
