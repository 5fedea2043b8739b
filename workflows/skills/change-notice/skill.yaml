version: 1
owner: operations
domain: operations
examples:
  - 发一份这周的变更公告
  - 通知大家今晚要停机维护
  - 帮我写上线通告
  - Announce this week's release
  - Tell everyone about tonight's maintenance
  - Write the notice for the migration
tools: [demo.publish_notice]
knowledge: [changes]
max_steps: 6
output_schema: {notice_id: string, impact: string}
success_criteria: [notice_id exists, impact exists]
brief: Notice ${output.notice_id} is published.
side_effect: write
