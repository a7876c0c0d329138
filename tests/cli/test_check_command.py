import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from almanac_cli.main import build_cli
from almanac_contracts.errors import BadInputError, UnknownFieldError
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_gateway.wiring import Wiring
from tests.gateway.callers import RECEIPTS, cites_the_receipt_scanner
from tests.support.fields import BUILT_IDEA
from tests.support.models import SMOLLM


@pytest.fixture
def check(monkeypatch, prebuilt, embedder):
    monkeypatch.setenv("ALMANAC_HOME", str(prebuilt))
    monkeypatch.setenv("ALMANAC_BRAIN_MODEL", SMOLLM)
    monkeypatch.setattr(Wiring, "embedder", embedder)
    return lambda *arguments, **options: CliRunner().invoke(
        build_cli(), ["check", *map(str, arguments)], catch_exceptions=False, **options
    )


@pytest.fixture
def batch(check, tmp_path):
    def run(content):
        (tmp_path / "ideas.txt").write_bytes(content)
        done = check("--batch", tmp_path / "ideas.txt", "--field", "small", "--json")
        return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]

    return run


def test_a_person_is_shown_the_page_its_link_and_the_notice(check):
    shown = check(RECEIPTS).stdout
    assert shown.startswith("ECHO")
    assert "https://huggingface.co/spaces/build-small-hackathon/receipt_scanner" in shown
    assert "partial snapshot" in shown


def test_json_is_all_that_standard_output_holds(check):
    assert cites_the_receipt_scanner(json.loads(check(RECEIPTS, "--json").stdout))


def test_the_pages_are_read_unless_it_is_quick(check):
    read_by = [
        json.loads(check(RECEIPTS, "--json", *q).stdout)["read_by"] for q in ([], ["--quick"])
    ]
    assert read_by == [["reader"], []]


def test_an_unclear_idea_is_a_verdict_like_any_other(check):
    done = check("")
    assert (done.exit_code, done.stdout.split(":")[0]) == (0, "UNCLEAR")


def test_the_operator_can_check_against_a_private_field(check):
    assert json.loads(check(BUILT_IDEA, "--field", "secret", "--json").stdout)["verdict"] == "echo"


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_batch_gives_one_line_for_each_line_however_it_was_saved(batch, start, end):
    ideas = [BUILT_IDEA, "", f"{BUILT_IDEA}\u2028in a café"]
    status, results = batch(start + "".join(idea + end for idea in ideas).encode())
    assert status == 0
    assert [result["verdict"] for result in results] == ["echo", "unclear", "echo"]
    assert results[0]["idea"] == BUILT_IDEA


def test_a_line_that_is_too_long_keeps_its_place_and_the_rest_go_on(batch):
    status, results = batch(f"{'x' * (MAX_IDEA_CHARS + 1)}\n{BUILT_IDEA}".encode())
    assert (status, results[0]["error"]["code"], results[1]["verdict"]) == (1, "too_large", "echo")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_batch_in_another_encoding_is_read(batch, encoding):
    _, (result,) = batch("a menu reader for a café".encode(encoding))
    assert result["idea"] == "a menu reader for a café"


def test_a_batch_can_come_from_standard_input(check):
    assert cites_the_receipt_scanner(
        json.loads(check("--batch", "-", "--json", input=RECEIPTS).stdout)
    )


def test_a_missing_file_or_field_is_named(check, tmp_path):
    with pytest.raises(BadInputError, match=r"ideas\.txt cannot be read"):
        check("--batch", tmp_path / "ideas.txt")
    with pytest.raises(UnknownFieldError, match="nowhere"):
        check(RECEIPTS, "--field", "nowhere")


def test_help_loads_no_heavy_library():
    script = "import sys, almanac_cli.main as m; m.build_cli(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    heavy = {"torch", "transformers", "llama_cpp", "gradio", "sklearn", "fastapi"}
    assert heavy.isdisjoint(loaded.decode().split())


def test_the_gateway_starts_without_what_only_a_build_or_a_judge_needs():
    script = "import sys, almanac_gateway.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert {"sklearn", "scipy.stats", "torch"}.isdisjoint(loaded.decode().split())
