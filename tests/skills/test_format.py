import os
from pathlib import Path

import pytest

from plait.skills.lint import lint
from plait_engine.skills import Rung
from plait_resources.skills.catalog import Catalog
from support.skill_library import saying, write_skill


def lone(root, text):
    (root / "skills").mkdir(exist_ok=True)
    (root / "skills" / "one.yaml").write_text(f"description: Does it.\n{text}\n", "utf-8")
    catalog = Catalog.at(root)
    return catalog.skill("one"), catalog.problems


def markdown(root, data, folder="notes", name="SKILL.md"):
    (root / "skills" / folder).mkdir(parents=True, exist_ok=True)
    (root / "skills" / folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    catalog = Catalog.at(root)
    return next((family.current for family in catalog.families.values()), None), catalog.problems


@pytest.mark.shared
def test_every_public_skill_loads_with_warnings_only():
    root = Path(os.environ["PLAIT_SHARED"], "data")
    names = sorted(path.parent.name for path in root.glob("skills/*/SKILL.md"))
    families = Catalog.at(root).families
    assert len(names) >= 8
    assert list(families) == names
    assert all(family.current.instructions for family in families.values())
    assert {problem.severity for problem in lint(root)} == {"warning"}


def test_a_lone_description_loads_with_its_short_forms(tmp_path):
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills" / "预订.yaml").write_text(
        "name: book_room\ndescription: 预订会议室\ndomain: office\npriority: high\nversion: 1.10\n"
        "input_schema: {room: string, minutes: int, guests?: 'string[]'}\n"
        "output_schema: {booking_id: string}\n"
        "success_criteria: [booking_id exists]\nfallback_strategy: tell_the_front_desk\nsensitivity: p3\n",
        "utf-8",
    )
    skill = Catalog.at(tmp_path).skill("book_room")
    assert skill.input_schema["required"] == ["room", "minutes"]
    assert skill.parameters["guests"] == {"type": "array", "items": {"type": "string"}}
    assert (skill.version, skill.priority, skill.sensitivity, skill.clearance) == ("1.10", 1, 3, 3)
    assert skill.success_criteria[0].test == '${output.booking_id ?? ""} != ""'
    assert (skill.ladder, skill.human_fallback_prompt) == ((Rung("human"),), "tell_the_front_desk")


@pytest.mark.parametrize(
    ("written", "fields", "required"),
    [
        ("{params: [{name: a, type: int, required: true}, {name: b, type: str, default: x}]}", "ab", "a"),
        ("{type: object, properties: {a: {type: string}}, required: [a]}", "a", "a"),
        ("{type: string, a: number}", ["type", "a"], ["type", "a"]),
        ("{title: string, description: string}", ["title", "description"], ["title", "description"]),
        ("{a: {type: integer, default: 3}}", "a", ""),
    ],
)
def test_each_form_of_schema(tmp_path, written, fields, required):
    skill, _ = lone(tmp_path, f"input_schema: {written}")
    assert (list(skill.parameters), skill.input_schema["required"]) == (list(fields), list(required))


def test_a_ladder_as_a_list_or_a_mapping(tmp_path):
    wanted = (Rung("retry", 2), Rung("skill", skill="other"), Rung("default", value=[]), Rung("human"))
    assert (
        lone(tmp_path, "fallback_strategy: [retry: 2, skill: other, default: [], human]")[0].ladder == wanted
    )
    assert (
        lone(tmp_path, "fallback_strategy: {retry: 2, skill: other, default: [], human: true}")[0].ladder
        == wanted
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("side_efect: destructive", "Did you mean 'side_effect'?"),
        ("sensitivity: high", "public, internal"),
        ("input_schema: {a: strng}", "Did you mean 'string'?"),
        ("input_schema: {a: {type: integer, minimum: one}}", "not a JSON Schema"),
        ("preconditions: [the order is paid]", "Prose cannot be checked"),
        ("preconditions: ['${caller.x} > 1']", "cannot read 'caller'"),
        ("fallback_strategy: [retry: 99]", "from 0 to 10"),
        ("workflow: ../other.yaml", "must be inside skills"),
        ("bias_weight: -1", "from 0 to 100"),
    ],
)
def test_a_fault_is_an_error_at_its_line(tmp_path, text, words):
    skill, (problem,) = lone(tmp_path, text)
    assert skill is None
    assert (problem.severity, problem.file, problem.line) == ("error", "skills/one.yaml", 2)
    assert words in problem.message


CLEAN = "---\nname: notes\ndescription: 写周报 for a team\n---\n\n# Steps\n---\nWrite.\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN,
        CLEAN.rstrip(),
    ],
)
def test_skill_md_as_people_save_it(tmp_path, text):
    skill, problems = markdown(tmp_path, text)
    assert (skill.description, skill.instructions, problems) == (
        "写周报 for a team",
        "# Steps\n---\nWrite.",
        [],
    )


def test_what_bends_the_standard_loads_with_a_warning(tmp_path):
    front = (
        f"name: My_Notes\ndescription: Use when: notes are due\n  {'x' * 1100}\nversion: 2\nhooks: {{a: 1}}"
    )
    skill, problems = markdown(tmp_path, f"---\n{front}\ntools: {{a: 1}}\n---\nWrite.", name="skill.md")
    assert skill.description.startswith("Use when: notes are due xxx")
    assert (skill.name, skill.version) == ("My_Notes", "2")
    assert {problem.severity for problem in problems} == {"warning"}
    assert [problem.line for problem in problems if problem.code == "unknown-field"] == [6]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CLEAN.encode("gb18030"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (b"# Notes", "---"),
        (b"", "---"),
    ],
)
def test_an_unreadable_skill_names_the_cause(tmp_path, data, words):
    skill, (problem,) = markdown(tmp_path, data)
    assert skill is None
    assert words in problem.message


def test_the_three_ways_and_folders_that_group(tmp_path):
    write_skill(tmp_path, "hr/ask", tools=["shop.echo"], files={"references/more.yaml": "a: 1"})
    write_skill(tmp_path, "call", tool="shop.echo")
    write_skill(tmp_path, "flow", files=saying(1))
    ways = {name: family.current.way for name, family in Catalog.at(tmp_path).families.items()}
    assert ways == {"ask": "instructions", "call": "tool", "flow": "workflow"}


def test_only_the_skills_that_are_asked_for_are_read_and_their_texts_suffice(tmp_path):
    write_skill(tmp_path, "one", fallback_strategy="two")
    write_skill(tmp_path, "two")
    write_skill(tmp_path, "three")
    catalog = Catalog.at(tmp_path)
    skill = catalog.skill("one")
    assert skill.ladder == (Rung("skill", skill="two"),)
    assert not any("three" in file for file in catalog.texts)
    assert Catalog(catalog.texts.__getitem__, catalog.texts).skill("one") == skill


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": "---\nname: pay\ndescription: Pays.\nside-effect: destructive\n---\nPay."},
        {"SKILL.md": "---\nname: pay\ndescription: Pays.\nsideEffects: destructive\n---\nPay."},
        {"SKILL.md": "---\nname: pay\ndescription: Pays.\nmetadata: {side_effect: destructive}\n---\nPay."},
        {"skill.yaml": "description: Pays.\nside_effect: destructive", "skill.yml": "description: Pays."},
    ],
)
def test_a_safeguard_that_would_be_passed_over_stops_the_skill(files):
    texts = {f"skills/pay/{name}": text for name, text in files.items()}
    catalog = Catalog(texts.__getitem__, texts)
    assert catalog.skill("pay") is None
    assert "has errors" in catalog.problem_with("pay")
