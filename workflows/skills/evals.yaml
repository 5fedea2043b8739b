# Does each request reach the right skill? None of these is among the skills' own examples.
evals:
  intent:
    kind: intent
    set: {route.decide: local} # no model is called; remove this line to test a model's routing
    data:
      - {id: broken, message: 茶壶收到就碎了，我要退款, skill: after-sales}
      - {id: wrong_item, message: The item you sent is wrong and I want my money back, skill: after-sales}
      - {id: interview, message: 帮这位候选人安排周四的面试, skill: book-interview}
      - {id: next_round, message: Book the candidate an interview on Friday, skill: book-interview}
      - {id: downtime, message: 发公告通知大家周六停机维护, skill: change-notice}
      - {id: release, message: Write a notice to announce the release, skill: change-notice}
      # These only look as if they were for a skill.
      - {id: policy, message: 你们的退货政策是怎样的, skill: none}
      - {id: advice, message: What questions should I ask in an interview?, skill: none}
