"""A small MCP server for the examples: a shop, a notice board, a calendar and a linter, none of them real."""

import ast
import json
from datetime import datetime
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("demo", log_level="WARNING")
READ_ONLY = ToolAnnotations(read_only_hint=True)
ORDERS = {
    "A1001": [
        {"sku": "POT-7", "name": "紫砂茶壶", "price": 268},
        {"sku": "CUP-2", "name": "青瓷茶杯", "price": 45},
    ],
}
STOCK = [
    {"sku": "POT-7", "name": "紫砂茶壶 clay teapot", "in_stock": 12},
    {"sku": "CUP-2", "name": "青瓷茶杯 celadon cup", "in_stock": 0},
]


def keep(ledger: str, entry: dict[str, Any]) -> int:
    """Adds a line to a file under .plait, and gives its number."""
    path = Path(".plait", f"demo-{ledger}.jsonl")
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(entry), file=file)
    return len(path.read_bytes().splitlines())


@server.tool(annotations=READ_ONLY)
def stock(product: str = "") -> dict[str, Any]:
    """Tells how many of a product are in stock. Without a name, it lists every product."""
    return {"products": [item for item in STOCK if product.lower() in item["name"]]}


@server.tool(annotations=READ_ONLY)
def get_order(order_id: str) -> dict[str, Any]:
    """Looks up an order and its items."""
    if order_id not in ORDERS:
        raise ToolError(f"There is no order {order_id}. Try A1001.")
    return {"order_id": order_id, "items": ORDERS[order_id]}


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def refund(order_id: str, sku: str, amount: float) -> dict[str, Any]:
    """Pays back up to the price of one item."""
    price = next((item["price"] for item in get_order(order_id)["items"] if item["sku"] == sku), 0)
    if not 0 < amount <= price:
        raise ToolError(f"A refund for {sku} must be above 0 and at most {price}.")
    payment = {"order_id": order_id, "sku": sku, "amount": amount}
    keep("refunds", payment)
    return payment


@server.tool()
def publish_notice(title: str, body: str, impact: str) -> dict[str, str]:
    """Publishes a notice of a change. `impact` says who is affected."""
    if not impact.strip():
        raise ToolError("A notice must say who is affected.")
    return {"notice_id": f"N{keep('notices', {'title': title, 'body': body, 'impact': impact})}"}


@server.tool()
def book_interview(candidate_id: str, interviewer_id: str, start: str, minutes: int = 60) -> dict[str, str]:
    """Books an interview on a working day."""
    if datetime.fromisoformat(start).weekday() > 4:
        raise ToolError(f"{interviewer_id} does not interview at weekends.")
    booking = {"candidate": candidate_id, "interviewer": interviewer_id, "start": start, "minutes": minutes}
    return {"booking_id": f"B{keep('interviews', booking)}"}


@server.tool(annotations=READ_ONLY)
def lint(code: str) -> dict[str, list[str]]:
    """Finds syntax errors, unused imports and bare excepts in Python code."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError as error:
        return {"problems": [f"Line {error.lineno}: {error.msg}"]}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    problems = []
    for node in nodes:
        if isinstance(node, ast.alias) and (node.asname or node.name.partition(".")[0]) not in {*used, "*"}:
            problems.append((node.lineno, f"{node.name} is imported and never used"))
        elif isinstance(node, ast.ExceptHandler) and node.type is None:
            problems.append((node.lineno, "a bare except hides every error"))
    return {"problems": [f"Line {line}: {words}" for line, words in sorted(problems)]}


if __name__ == "__main__":
    server.run()
