import subprocess
import time
from contextlib import suppress

import httpx
import pytest

import plait
from plait.setup.knowledge import settings_of
from support.documents import write
from support.real_services import free_port, installed, llama_server

pytestmark = pytest.mark.real
FIND = {"id": "find", "type": "retrieve", "knowledge": "docs", "query": "退货 returns"}
DOCUMENTS = {"售后.md": "退货 returns take seven days.", "tea.md": "Green tea wants water at 80 degrees."}


@pytest.fixture
def bucket():
    """The address of moto's S3 server, which has the bucket `ours`."""
    port = free_port()
    command = [installed("PLAIT_S3_SERVER"), "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(httpx.TransportError):
                    httpx.put(f"http://127.0.0.1:{port}/ours", trust_env=False).raise_for_status()
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


async def test_llama_server_embeds_a_base_and_its_tokens_are_counted(library):
    with llama_server("--embeddings", "--pooling", "mean") as url:
        embedding = {"provider": "local", "model": "smol", "price": 2}
        library.configure({"providers": {"local": {"base_url": url}}}, embedding=embedding)
        library.write(DOCUMENTS)
        result = await library.run(FIND)

    first = result.outputs["find"]["chunks"][0]
    assert first["source"] == "docs/售后.md" and first["vector"] > 0.5
    assert result.usage.input_tokens > 20
    assert result.usage.cost_usd == pytest.approx(result.usage.input_tokens * 2e-6)


async def test_one_project_indexes_into_a_bucket_and_another_searches_it(library, bucket, tmp_path_factory):
    options = {"endpoint": bucket, "region": "us-east-1", "allow_http": "true"}
    options |= {"access_key_id": "${S3_KEY_ID}", "secret_access_key": "${S3_SECRET}"}
    keys = {".env": "S3_KEY_ID=testing\nS3_SECRET=not-a-real-secret\n"}
    write(library.root, keys)
    library.configure(uri="s3://ours/plait", options=options)
    library.write(DOCUMENTS)
    assert (await library.index()).is_whole
    assert "plait/docs" in httpx.get(f"{bucket}/ours", trust_env=False).text

    library.configure(uri="s3://ours/plait", options=options, sources=None)
    elsewhere = tmp_path_factory.mktemp("reader")
    write(elsewhere, keys | {"plait.yaml": (library.root / "plait.yaml").read_text()})
    async with plait.Project(elsewhere) as reader:
        bases = await reader.connections.knowledge()
        found = await bases.search(settings_of(elsewhere, None, []), "docs", "退货")

    assert [hit.source for hit in found.hits] == ["docs/售后.md"]
