"""Content is untrusted: each limit, at its edge and past it, and the paths that a ruleset may read."""

import os

import pytest

import ruleengine


def chain(depth):
    return "Unit:\n  u0: {}\n" + "".join(f"  u{n + 1}: {{extends: u{n}}}\n" for n in range(depth))


def calls(depth):
    pipeline = "  p{}: {{outputs: {{x: number}}, stages: [{{name: s, set: {}}}]}}\n".format
    return "pipelines:\n" + pipeline(0, 1) + "".join(pipeline(n, f"p{n - 1}().x") for n in range(1, depth))


def loops(depth):
    opened = "".join(f"{{name: s{n}, repeat: 1, stages: [" for n in range(depth))
    return f"- {opened}{{name: inner, add: 1}}{']}' * depth}"


def formula(text):
    return f"- {{name: s, add: '{text}'}}"


@pytest.mark.parametrize(
    ("where", "make", "inside", "outside", "named"),
    [
        ("content", chain, 63, 66, "64"),
        ("content", calls, 64, 66, "64"),
        ("stages", loops, 16, 17, "16"),
        ("stages", lambda n: formula("abs(" * n + "1" + ")" * n), 63, 65, "64"),
        ("stages", lambda n: formula("1" + " " * (n - 3) + "+1"), 10_000, 10_001, "10,000"),
        ("stages", lambda n: formula("+".join(["damage"] * n)), 500, 501, "500"),
        ("content", lambda n: f"Unit: {{imp: {{attack: sum(range({n}))}}}}", 400_000, 2_000_000, "limit"),
    ],
)
def test_either_side_of_a_limit(game, faults, where, make, inside, outside, named):
    assert game(**{where: make(inside)}).pipeline("hit")(unit={}).damage >= 1
    fault, *_ = faults(**{where: make(outside)})
    assert "limit" in fault.code and named in fault.message and fault.span


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("a: " + "[" * 100_000, "64 levels"),
        ("a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(70)), "64 levels"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)), "5,000,000"),
        ("a0: &a0 {k: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(30)), "5,000,000"),
        (b"#" * (32 * 2**20 + 1), "32 MB"),
    ],
    ids=["nesting", "nesting by alias", "alias bomb", "merge bomb", "size"],
)
def test_bombs(faults, content, named):
    [fault] = faults(content)
    assert fault.code == "limit" and named in fault.message


@pytest.mark.parametrize("text", ["unit.__class__", "__import__(1)", "unit.title.upper()", "(lambda: 1)()", "open(1)"])
def test_formulas_reach_no_python(faults, text):
    assert faults(stages=formula(text))[0].code in ("syntax", "unknown-name", "unknown-field", "type-mismatch")


@pytest.mark.parametrize("path", ["../../outside.yaml", "../link.yaml", "../notes.txt", "../pipe.yaml", "../linked"])
@pytest.mark.parametrize("key", ["content", "base"])
def test_paths_stay_on_the_projects_yaml(write, tmp_path, key, path):
    outside = write("outside.yaml", "format: 1")
    write("project/notes.txt", "format: 1")
    (tmp_path / "project/link.yaml").symlink_to(outside)
    (tmp_path / "project/linked").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "project/pipe.yaml")
    rules = write("project/rules/game.yaml", f"format: 1\n{key}: {path if key == 'base' else [path]}")
    with pytest.raises(ruleengine.RuleError) as raised:
        ruleengine.load(rules)
    assert raised.value.code == "bad-path" and raised.value.diagnostics[0].span.line == 2


def test_a_content_folder_with_no_files_is_an_error(write):
    write("content/notes.txt", "")
    write("rules/game.yaml", "{format: 1, content: [../content]}")
    with pytest.raises(ruleengine.RuleError, match=r"error\[no-file\]"):
        ruleengine.load("game")
