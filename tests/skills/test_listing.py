from plait.skills.library import Library
from plait.skills.listing import listing
from support.skill_library import write_skill


def test_a_remembered_listing_is_that_of_the_files_whatever_changes(tmp_path):
    for number in range(60):
        write_skill(tmp_path, f"技能-{number}", examples=[f"例子 {number}"], fallback_strategy="ask_hr")
    cache, skills = tmp_path / ".plait" / "skills" / "listing", tmp_path / "skills"
    for change in (
        lambda: None,
        lambda: cache.stat(),
        lambda: (skills / "技能-1" / "skill.yaml").write_text("domain: other"),
        lambda: (skills / "技能-2" / "skill.yaml").write_text("nonsense: 1"),
        lambda: (skills / "技能-3" / "skill.yaml").write_bytes(b"\xff"),
        lambda: (skills / "技能-4" / "workflow.yaml").touch(),
        lambda: (skills / "twin.yaml").write_text("description: Twin.\nname: 技能-5", "utf-8"),
        lambda: (skills / "releases.yaml").write_text("技能-6: {current: 9}", "utf-8"),
        lambda: (skills / "big.yaml").write_text(f"description: Big.\ntool: a.b\nargs: {{n: {10**30}}}"),
        lambda: cache.write_bytes(cache.read_bytes()[:99]),
    ):
        change()
        for words in ("", "例子 7"):
            library = Library(tmp_path)
            assert listing(tmp_path, words) == (library.entries(words), library.errors())
