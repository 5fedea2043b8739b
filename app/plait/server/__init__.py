"""A project in service: `plait serve` and `plait mcp`. Only `api` and `site` need the extra `serve`."""

from importlib.util import find_spec

from plait_engine.errors import Invalid

# The defaults. They are here so that `--help` need not import a server.
PORT, MCP_PORT = 8420, 8421
REQUESTS_A_SECOND = 2000
BODY_MEGABYTES = 4
MOST_RUNS = 4000


def require_extra() -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "sse_starlette", "uvicorn"))):
        message = "Serving needs the extra 'serve'. In Plait's folder, run: pip install \".[serve]\""
        raise Invalid.because("missing-extra", message)
