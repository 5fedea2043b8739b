"""Public Dify exports, on scripted answers alone: none of their code is run, and no address is contacted.

Each expected path was read from the export's own edges and conditions.
"""

import os
import re
from pathlib import Path

import pytest

from support.exports import Imported

pytestmark = pytest.mark.shared


@pytest.fixture
def public(tmp_path):
    def import_it(start):
        [file] = Path(os.environ["PLAIT_SHARED"], "data", "dify").glob(f"{start}*.yml")
        return Imported(file, tmp_path)

    return import_it


def asked(run):
    """The nodes that reached outside."""
    return {event.path for event in run.events if type(event).__name__ == "StepStarted"}


def gives(**value):
    return {"result": value}


@pytest.mark.parametrize(
    ("inputs", "path", "last"),
    [
        ({"country": ""}, {"translation", "expert_suggestions", "imporve_translate"}, "expert_suggestions"),
        (
            {"country": "中国"},
            {"translation", "expert_suggestions_with_country", "imporve_translate"},
            "expert_suggestions_with_country",
        ),
    ],
)
async def test_a_translation_is_improved_with_the_advice_of_the_branch_that_ran(public, inputs, path, last):
    flow = public("translation_workflow")
    texts = {"source_text": "tea", "source_lang": "en", "target_lang": "zh"}
    run = await flow.run(texts | inputs, **{name: f"<{name}>" for name in path})
    assert asked(run) == path
    assert f"<{last}>" in str(run.messages("imporve_translate"))
    assert list(run.outputs.values()) == ["<imporve_translate>"]


async def test_a_search_reads_only_the_pages_that_answer_200(public):
    pages = ["https://a.example/", "https://b.example/"]
    run = await public("搜索大师").run(
        {"message": "茶"},
        llm_1="related",
        code=gives(result=["q1", "q2", "q3"]),
        searxng_搜索="links",
        code_2=gives(result=pages),
        http_request=[gives(status=404, body=""), gives(status=200, body="")],
        jina_reader="the page",
        llm_4="答",
    )
    searches = {f"iteration[{n}]/searxng_搜索" for n in range(3)}
    reads = {"iteration_2[0]/http_request", "iteration_2[1]/http_request", "iteration_2[1]/jina_reader"}
    assert asked(run) == {"llm_1", "code", *searches, "code_2", *reads, "llm_4"}
    assert run.request("iteration_2[1]/jina_reader")["args"]["url"] == pages[1]
    assert run.outputs == {"answer": "答"}


@pytest.mark.parametrize(
    ("empty", "clean", "single", "path", "outputs"),
    [
        (1, 0, 0, [], {}),
        (0, 0, 1, ["留图_原文内容抽取", "仿写"], {"answer": "仿写"}),
        (0, 1, 1, ["不留图_原文内容抽取", "image_search", "单图仿写配图"], {"answer": "单图仿写配图"}),
        (0, 1, 0, ["不留图_原文内容抽取", "是否单段落", "段落拆分_关键词生成"], None),
    ],
)
async def test_an_article_reaches_each_of_its_four_ends(public, empty, clean, single, path, outputs):
    article = {"reply": {"title": "t", "content": "c", "keywords": "k"}}
    answers = {name: name for name in ("本地爬虫", "仿写", "image_search", "image_search_2", "单图仿写配图")}
    run = await public("文章仿写").run(
        {"url": "https://a.example/", "clean_img": clean, "single_img": single},
        爬虫结果=gives(crawl_empty=empty),
        留图_原文内容抽取=article,
        不留图_原文内容抽取=article,
        是否单段落=gives(single_section="no"),
        段落拆分_关键词生成={"reply": {"sections": [{"a": 1}, {"a": 2}]}},
        字段拆分=gives(keywords="k", section="s"),
        仿写配图=["第一段", "第二段"],
        **answers,
    )
    each = [f"迭代[{n}]/{name}" for n in (0, 1) for name in ("字段拆分", "image_search_2", "仿写配图")]
    assert asked(run) == {"本地爬虫", "爬虫结果", *path, *(each if outputs is None else ())}
    assert (
        run.outputs == outputs
        if outputs is not None
        else re.findall("第.段", run.outputs["answer"]) == ["第一段", "第二段"]
    )


async def test_a_login_form_remembers_its_token(public):
    flow = public("Form")
    refused = await flow.run({"message": "hi"}, 登录=gives(is_login=0, user_token=""))
    assert "<form" in refused.outputs["answer"]
    accepted = await flow.run({"message": "{}"}, 登录=gives(is_login=1, user_token="t"))
    assert accepted.outputs == {"answer": "登录成功，我们聊点什么？", "memory": {"user_token": "t"}}
    later = await flow.run({"message": "hi", "memory": accepted.outputs["memory"]}, llm="你好")
    assert (asked(later), later.outputs["answer"]) == ({"llm"}, "你好")


async def test_a_game_waits_starts_and_judges_an_answer(public):
    flow = public("完蛋")
    state = {"status": "running", "game_level": 1, "question_id": 2, "question_type": 1}
    words = {"game_level_name": "第一章", "question_title": "题", "question_description": "…"}
    assert asked(await flow.run({"message": "hi"})) == set()
    begun = await flow.run({"message": "#开始"}, 获取问题和验证结果=gives(**state, **words, valid_pass=-1))
    assert begun.request("获取问题和验证结果")["args"]["status"] == "start"
    assert (begun.outputs["memory"], begun.outputs["answer"].startswith("## 第一章")) == (state, True)
    judged = await flow.run(
        {"message": "ab", "memory": state},
        llm问答="甲",
        问题倒序=gives(reversed_query="ba"),
        倒序问题的llm问答="乙",
        获取问题和验证结果=gives(**state, **words, valid_pass=0),
    )
    assert asked(judged) == {"llm问答", "问题倒序", "倒序问题的llm问答", "获取问题和验证结果"}
    places = [judged.outputs["answer"].index(part) for part in ("甲", "乙", "挑战失败", "第一章")]
    assert places == sorted(places)


async def test_a_researcher_asks_four_questions_and_then_writes_its_report(public):
    flow = public("Deep Researcher")
    models = {node.id: node.data for node in flow.plan.nodes.values() if node.data["type"] == "llm"}
    answers = {"维基百科搜索": "article"} | {
        node.id: gives(chunks=[]) for node in flow.plan.nodes.values() if node.data["type"] == "retrieve"
    }
    for name, data in models.items():
        wanted = data.get("output_schema", {}).get("properties", {})
        found = {key: ["x", "y"] if one["type"] == "array" else key for key, one in wanted.items()}
        answers[name] = {"reply": found or f"<{name}>"}
    history, memory, said = [], flow.plan.inputs["memory"]["default"], []
    for turn in range(5):
        inputs = {"message": f"m{turn}", "Research_Theme": "tea", "history": history, "memory": memory}
        run = await flow.run(inputs, **answers)
        said.append(run.outputs["answer"])
        history = [
            *history,
            {"role": "user", "content": f"m{turn}"},
            {"role": "assistant", "content": said[-1]},
        ]
        memory = memory | run.outputs["memory"]
    assert [f"Question{n}" in said[n - 1] for n in range(1, 5)] == [True] * 4
    assert [memory[key] for key in ("Language", "f1", "f2", "f3", "f4")] == ["m0", "m1", "m2", "m3", "m4"]
    assert asked(run) >= models.keys() - {"问题分解", "问题参数提取"} | {"迭代搜索4[1]/维基百科搜索"}
    assert "<结尾段>" in said[-1]
