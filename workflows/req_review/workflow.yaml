# 需求评审: split a user story, and plan for its risks if it has any.
workflow:
  id: req_review
  description: Finds the risks in a user story, and writes test cases for them.
  inputs:
    user_story:
      type: string
      default: 作为顾客，我希望用手机号和短信验证码登录，这样就不用记密码了。

  nodes:
    - id: parse
      type: llm
      input: ${trigger.user_story}
      prompt: 把用户故事拆成需求点和风险项，各不超过三条。
      # An answer that does not fit is asked for again.
      output_schema:
        type: object
        required: [requirements, risks]
        properties:
          requirements: {type: array, maxItems: 3, items: {type: string, maxLength: 60}}
          risks: {type: array, maxItems: 3, items: {type: string, maxLength: 60}}

    - id: risk_check
      type: condition
      if: len(${parse.risks}) > 0
      then: [generate]
      else: [skip_test]

    - id: generate
      type: llm
      input: ${parse.risks}
      prompt: 为每个风险项给出一条应对措施。
      max_tokens: 400

    - id: test
      type: llm
      input: ${generate}
      prompt: 为每条措施写一个测试用例。
      max_tokens: 400

    - id: skip_test
      type: set
      value: 未发现风险。

  outputs:
    requirements: ${parse.requirements}
    result: ${test ?? skip_test} # whichever branch ran
