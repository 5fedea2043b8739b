"""What an answer's status means for its node."""

from plait_engine.tool_ports import HttpRequest

# A gateway's word that the server behind it did not answer; and 302, which may mean "done" or "sign in".
UNANSWERED = (302, 502, 504, 520, 524)
_SEE_OTHER = 303


def gives_value(status: int, request: HttpRequest) -> bool:
    return status < 300 or status == _SEE_OTHER or status in request.get("accept_status", ())
