import asyncio

import pytest

from plait import Invalid
from plait.conversations import Conversation, message_input, reply_in
from support.served import refused

CHAT = """
inputs:
  message: string
  history: array
  memory: {type: object, default: {turns: 0, kept: 是}}
nodes:
  - id: note
    type: tool
    tool: read
    args: {name: "${trigger.message}", hold: "${trigger.message == 'slow'}"}
  - {id: check, type: set, value: "${1 / len(trigger.message)}"}
outputs:
  answer: "${note} #${trigger.memory.turns}"
  memory: {turns: "${trigger.memory.turns + 1}"}
"""


async def say(served, message, session="李雷", key=None, wait=30):
    headers = {"Idempotency-Key": key} if key else {}
    url = f"/v1/workflows/flow/sessions/{session}/turns?wait={wait}"
    return await served.caller.post(url, json={"message": message}, headers=headers)


async def test_a_session_keeps_its_history_and_memory_across_a_restart(served):
    served.write(CHAT)
    await served.start()
    assert (await say(served, "你好", key="first")).json()["reply"] == "你好 #0"
    assert (await say(served, "")).json()["status"] == "failed"
    await served.stop()
    await served.start()
    assert (await say(served, "other", "shop/韩梅梅")).json()["reply"] == "other #0"
    second = (await say(served, "再见")).json()
    assert served.project.trace(second["run_id"]).root.input == {
        "message": "再见",
        "history": [{"role": "user", "content": "你好"}, {"role": "assistant", "content": "你好 #0"}],
        "memory": {"turns": 1, "kept": "是"},
    }
    assert (await say(served, "你好", key="first")).json()["reply"] == "你好 #0"
    assert refused(await say(served, "changed", key="first")) == (409, "key-reused")
    turns = (await served.caller.get("/v1/workflows/flow/sessions/李雷/turns")).json()
    assert [(turn["message"], turn["reply"]) for turn in turns] == [
        ("你好", "你好 #0"),
        ("", None),
        ("再见", "再见 #1"),
    ]


async def test_a_session_takes_one_turn_at_a_time(served):
    served.write(CHAT)
    await served.start()
    answers = await asyncio.gather(*(say(served, "slow", wait=0) for _ in range(3)))
    assert sorted(answer.status_code for answer in answers) == [202, 409, 409]


async def test_a_model_gets_the_earlier_turns_from_python(served):
    served.script([{"match": ["我叫李雷", "幸会", "我是谁"], "text": "李雷"}, {"text": "幸会"}])
    served.write("""
        inputs: {question: string, history: array}
        nodes: [{id: talk, type: llm, messages: "${trigger.history}", prompt: "${trigger.question}"}]
    """)
    async with served.open() as project:
        conversation = Conversation(project, "flow.yaml", "s")
        for text in ("我叫李雷", "我是谁"):
            await conversation.say(text)
        assert [(turn.reply, turn.scripted) for turn in conversation.turns()] == [
            ("幸会", True),
            ("李雷", True),
        ]
        with pytest.raises(Invalid, match="fills in history"):
            conversation.say("x", {"history": []})
        with pytest.raises(Invalid, match="session id"):
            Conversation(project, "flow.yaml", "")


@pytest.mark.parametrize(
    ("inputs", "name"),
    [
        ("{a: string, message: {type: string, default: x}}", "message"),
        ("{a: string, b: {type: string, default: x}, n: integer}", "a"),
        ("{a: {type: string, default: x}}", "a"),
        ("{a: string, b: string}", None),
    ],
)
def test_which_input_takes_the_text(served, inputs, name):
    served.write(f"inputs: {inputs}\nnodes: [{{id: x, type: set, value: 1}}]")
    assert message_input(served.open().load("flow.yaml").plan) == name


def test_which_output_is_the_reply():
    assert reply_in({"answer": "a", "other": 1}) == reply_in({"text": "a", "memory": {}}) == "a"
    assert reply_in({"a": 1, "b": "二"}) == '{"a": 1, "b": "二"}'
