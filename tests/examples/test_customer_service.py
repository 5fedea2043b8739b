import json

import pytest

from support.examples import copy_examples, plait

FILE = "customer_service/workflow.yaml"
REVIEW = "triage/after-sales/review"


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAIT_CACHE_DIR", str(tmp_path / ".models"))
    return copy_examples(tmp_path)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("紫砂茶壶还有货吗？平时怎么清洗？", "还有 12 把"),
        ("Do you have the clay teapot, and how do I clean it?", "12 are in stock"),
        ("今天天气怎么样？", "Is this about a product"),
    ],
)
def test_a_question_is_answered_or_asked_about(examples, message, words):
    assert words in plait(examples, "run", FILE, "-i", f"message={message}")["outputs"]["answer"]


def test_a_complaint_is_refunded_only_after_its_approval(examples):
    ledger = examples / ".plait" / "demo-refunds.jsonl"
    chinese = plait(examples, "run", FILE, "-i", "message=订单 A1001 的茶壶到货就裂了", status=3)
    english = plait(
        examples, "run", FILE, "-i", "message=The teapot in order A1001 arrived cracked", status=3
    )

    assert "not approved" in plait(examples, "reject", english["run_id"], REVIEW)["outputs"]["answer"]
    assert not ledger.exists()
    assert (
        "退款已按原支付方式退回" in plait(examples, "approve", chinese["run_id"], REVIEW)["outputs"]["answer"]
    )
    assert json.loads(ledger.read_text("utf-8")) == {"order_id": "A1001", "sku": "POT-7", "amount": 268}


def test_the_change_notice_waits_for_a_person_and_the_interview_is_booked(examples):
    notice = plait(
        examples, "skills", "run", "change-notice", "-i", "request=发布支付网关的变更公告", status=3
    )
    assert not (examples / ".plait" / "demo-notices.jsonl").exists()
    published = plait(examples, "approve", notice["run_id"], "skill/change-notice")
    assert published["outputs"]["result"]["notice_id"] == "N1"

    inputs = ["-i", "candidate_id=C1", "-i", "interviewer_id=I1", "-i", "start=2027-01-12T10:00"]
    assert plait(examples, "skills", "run", "book-interview", *inputs)["outputs"] == {
        "result": {"booking_id": "B1"}
    }
