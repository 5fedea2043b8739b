"""The small workflow of benchmarks/serving.py on LangGraph, with AsyncSqliteSaver, behind FastAPI."""

import asyncio
import socket
import sys
import uuid
from pathlib import Path
from typing import TypedDict

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    n: int
    double: int
    say: str


async def double(state):
    return {"double": state["n"] * 2}


async def large(state):
    return "say" if state["double"] >= 0 else END


async def say(state):
    return {"say": f"got {state['double']}"}


async def serve(folder: Path) -> None:
    graph = StateGraph(State).add_node(double).add_node(say)
    graph.add_edge(START, "double").add_conditional_edges("double", large)
    async with AsyncSqliteSaver.from_conn_string(str(folder / "graph.db")) as saver:
        compiled, app = graph.compile(checkpointer=saver), FastAPI()

        @app.post("/v1/workflows/small/runs")
        async def run(request: Request):
            options = {"configurable": {"thread_id": uuid.uuid4().hex}}
            state = await compiled.ainvoke((await request.json())["inputs"], options)
            return JSONResponse({"outputs": {"say": state["say"]}})

        bound = socket.create_server(("127.0.0.1", 0))
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{bound.getsockname()[1]}", file=sys.stderr, flush=True)
        await uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False)).serve([bound])


if __name__ == "__main__":
    asyncio.run(serve(Path(sys.argv[1])))
