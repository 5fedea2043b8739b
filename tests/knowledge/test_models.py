"""Embedding models: converted, downloaded, hosted, and missing."""

import json
import math
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from plait_resources.knowledge.encoders import hosted
from plait_resources.knowledge.encoders.files import ModelFiles
from plait_resources.knowledge.encoders.local import LocalEmbedder, Reranker
from plait_resources.knowledge.entries import DEFAULT_EMBEDDING, DEFAULT_RERANKER
from support.documents import tiny_model, write
from support.examples import copy_examples, plait, replace_in

KEY = "sk-not-a-real-key-0123456789abcdef"


class Service(BaseHTTPRequestHandler):
    """Embeds by counting two words, in OpenAI's protocol and Gemini's. It has no models to download."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        texts = body.get("input") or [one["content"]["parts"][0]["text"] for one in body["requests"]]
        self.server.received.append((self.path, texts))
        vectors = [[text.count("cat") + text.count("kitten"), text.count("tea"), 0.1] for text in texts]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)][::-1]
        counted = {"data": data, "usage": {"prompt_tokens": len(texts), "total_tokens": len(texts)}}
        answer = counted if "input" in body else {"embeddings": [{"values": one} for one in vectors]}
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.reply(status, answer if status == 200 else {"error": {"message": f"Not with {KEY}"}})

    def do_GET(self):
        self.server.received.append((self.path, dict(self.headers)))
        self.reply(404, {})

    def reply(self, status, answer):
        self.send_response(status)
        self.send_header("content-length", str(len(data := json.dumps(answer).encode())))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("OUR_KEY", KEY)
    monkeypatch.setattr(hosted, "PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.received, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def use(library, service, api="openai", batch=2, **more):
    providers = {"ours": {"api": api, "base_url": f"{service.url}/v1", "api_key": "${OUR_KEY}"}}
    library.configure(
        {"providers": providers}, embedding={"provider": "ours", "model": "m", "batch": batch, **more}
    )


def test_a_converted_model_computes_what_bert_does(tmp_path):
    weights = tiny_model(tmp_path)

    def dense(value, name):
        return value @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def normal(value):
        return (value - value.mean(-1, keepdims=True)) / value.std(-1, keepdims=True)

    words, places, kinds = (
        weights[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type")
    )
    value = normal(words[[1, 3, 5, 2]] + places[:4] + kinds[0])
    q, k, v = (
        dense(value, f"attention.self.{n}").reshape(4, 2, 16).swapaxes(0, 1)
        for n in ("query", "key", "value")
    )
    shares = np.exp(q @ k.swapaxes(1, 2) / 4)
    attended = (shares / shares.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(4, 32)
    value = normal(value + dense(attended, "attention.output.dense"))
    wide = dense(value, "intermediate.dense")
    value = normal(value + dense(wide * (1 + np.vectorize(math.erf)(wide / 2**0.5)) / 2, "output.dense"))
    for pooling, expected in (({}, value.mean(0)), ({"pooling_mode_cls_token": True}, value[0])):
        write(ModelFiles(".", tmp_path).folder(), {"1_Pooling/config.json": json.dumps(pooling)})
        vector = LocalEmbedder(ModelFiles(".", tmp_path)).query("Refund cat")
        assert vector @ expected / np.linalg.norm(expected) > 0.9999


@pytest.mark.parametrize(
    ("api", "path"), [("openai", "/v1/embeddings"), ("gemini", "/v1/models/m:batchEmbedContents")]
)
async def test_a_provider_embeds_in_batches_and_no_text_twice(library, service, api, path):
    use(library, service, api)
    library.write({"a.md": "tea", "b.md": "cat", "c.md": "tea tea"})
    service.statuses = [429]
    assert (await library.index()).is_whole
    assert {place for place, _ in service.received} == {path}
    assert max(len(texts) for _, texts in service.received) == 2
    service.received.clear()
    library.write({"d.md": "tea"})
    assert (await library.sources("kitten"))[0] == "b.md"
    assert service.received == [(path, ["kitten"])]


@pytest.mark.parametrize(
    ("api", "price", "cost"),
    [("openai", 1e6, 1), ("openai", None, None), ("gemini", 1e6, None), ("gemini", 0, 0)],
)
async def test_a_run_counts_what_its_embeddings_cost(library, service, api, price, cost):
    use(library, service, api, price=price)
    library.write({"a.md": "tea", "b.md": "cat", "c.md": "tea tea"})
    find = {"id": "find", "type": "retrieve", "knowledge": "docs", "query": "cat"}
    first = await library.run(find)
    sent = sum(len(texts) for _, texts in service.received)
    assert first.usage.input_tokens == (sent if api == "openai" else 0) and sent > 3
    assert (await library.run(find)).usage.cost_usd == cost


async def test_while_a_provider_fails_keywords_work_and_say_so_and_then_vectors_follow(library, service):
    use(library, service)
    library.write({"a.md": "tea"})
    await library.index()
    library.write({"b.md": "cat"})
    service.statuses = [401] * 20
    report = await library.index()
    assert [file.status for file in report.files] == ["ready", "partial"] and "OUR_KEY" in report.notes[0]
    found = await library.call("search", "cat")
    assert found.hits[0].source == "docs/b.md" and found.notes[0].startswith("Only keywords were searched.")
    assert KEY not in str([report, found])
    service.statuses = []
    assert (await library.sources("kitten"))[0] == "b.md"
    assert (await library.index()).is_whole


async def test_only_indexing_downloads_and_it_says_so_and_a_failure_leaves_keywords(library, service):
    library.configure(embedding=None)
    library.write({"a.md": "七天无理由退货"})
    settings = {
        **os.environ,
        "HF_ENDPOINT": service.url,
        "HF_HOME": str(library.root / ".hub"),
        "NO_PROXY": "*",
    }

    def command(*words):
        line = [sys.executable, "-m", "plait", "knowledge", *words]
        return subprocess.run(line, cwd=library.root, env=settings, capture_output=True, encoding="utf-8")

    searched = command("search", "docs", "退货")
    assert "docs/a.md" in searched.stdout and "has not been downloaded" in searched.stderr
    assert service.received == []
    indexed = command("index", "docs")
    assert f"Downloading {DEFAULT_EMBEDDING}" in indexed.stderr and "the hub answered 404" in indexed.stderr
    assert (indexed.returncode, indexed.stdout.splitlines()[-1]) == (1, "1 partial; 1 chunk.")
    assert all(DEFAULT_EMBEDDING in path for path, _ in service.received)


@pytest.mark.real
@pytest.mark.timeout(900)
def test_the_default_model_is_downloaded_and_finds_english_from_chinese(tmp_path):
    examples = copy_examples(tmp_path)
    replace_in(examples / "plait.yaml", "230 MB.\n    embedding: none\n", "230 MB.\n")
    assert plait(examples, "knowledge", "index", "handbook")["embedded"] == 10
    [best, *_] = plait(examples, "knowledge", "search", "handbook", "可以寄到新加坡吗")["chunks"]
    assert best["heading"] == "Shipping › Overseas orders"
    assert plait(examples, "run", "support/workflow.yaml")["status"] == "succeeded"


@pytest.mark.real
@pytest.mark.timeout(900)
def test_published_models_agree_with_their_own_figures(tmp_path):
    def fetched(name):
        (files := ModelFiles(name, tmp_path)).download()
        return files

    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    # The scores on the model's card.
    scores = Reranker(fetched("cross-encoder/ms-marco-MiniLM-L6-v2")).scores(
        "How many people live in Berlin?", texts
    )
    assert scores == pytest.approx([8.607, -4.320], abs=0.3)
    first, second = Reranker(fetched(DEFAULT_RERANKER)).scores("柏林有多少人？", texts)
    assert first > 0 > second
    converted, exported = (
        LocalEmbedder(fetched(f"{owner}/all-MiniLM-L6-v2")).passages(texts)
        for owner in ("sentence-transformers", "Xenova")
    )
    assert (converted * exported).sum(axis=1).min() > 0.98
