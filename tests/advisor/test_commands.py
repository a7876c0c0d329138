import json
import re
from unittest.mock import create_autospec

import huggingface_hub
import pytest
from typer.testing import CliRunner

from almanac_cli.main import build_cli
from almanac_contracts.errors import BadInputError
from almanac_gateway.wiring import Wiring
from tests.advisor.scripted import FIELD
from tests.support.fields import BUILT_IDEA


@pytest.fixture
def almanac(monkeypatch, advisor, library, brain):
    for name, part in {"advisor": advisor, "library": library, "brain": brain}.items():
        monkeypatch.setattr(Wiring, name, part)

    def run(*arguments, typed=None):
        result = CliRunner().invoke(build_cli(), arguments, typed, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


def test_chat_shows_each_card_and_can_be_taken_up_again(almanac):
    messages = [BUILT_IDEA, "x" * 5000, "score it", "list projects", "search for bees", "page 2"]
    messages += ["write bolder", "go for tiny titan", "compare my ideas", "/quit"]
    first = almanac("chat", "--field", FIELD, typed="\n".join(messages))
    for shown in ("ECHO", "the limit is 4,000", "feasibility", "Hive Ear", "Night Tales", "4B"):
        assert shown in first
    second = almanac("chat", re.search(r"--session=\S+", first)[0], typed="make a plan\n")
    assert "To submit" in second


def test_traces_are_written_and_pushed(almanac, visitor, tmp_path, monkeypatch):
    visitor.say(BUILT_IDEA)
    with pytest.raises(BadInputError, match="nothing was pushed"):
        almanac("traces", "export", str(tmp_path), "--push", "me/traces")

    visitor.advisor.memory.share_trace(visitor.id, True)
    hub = create_autospec(huggingface_hub.HfApi)
    monkeypatch.setattr(huggingface_hub, "HfApi", hub)
    almanac("traces", "export", str(tmp_path), "--push", "me/traces")

    row = json.loads((tmp_path / "traces.jsonl").read_text("utf-8"))
    assert (row["message"], row["verdict"]) == (BUILT_IDEA, "echo")
    card = huggingface_hub.DatasetCard((tmp_path / "README.md").read_text("utf-8"))
    assert card.data["configs"][0]["data_files"] == "traces.jsonl"
    assert hub().upload_folder.call_args.kwargs["allow_patterns"] == ["traces.jsonl", "README.md"]


def test_traces_never_overwrite_someone_elses_readme(almanac, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(BadInputError, match="another folder"):
        almanac("traces", "export", str(tmp_path))
    assert (tmp_path / "README.md").read_text() == "mine"
