import json

import pytest
from typer.testing import CliRunner

from almanac_cli.evaluation.probe_file import read_probes
from almanac_cli.evaluation.verdicts import Answer, Trial, report
from almanac_cli.main import build_cli
from almanac_contracts.errors import BadInputError
from almanac_gateway.wiring import Wiring
from almanac_search.verdict.examples import Probe
from tests.support.fields import BUILT_IDEA, RECORDS

LINE = '{"idea": "a café map", "label": "echo", "echoes": ["a"]}'


def test_the_figures_of_four_known_answers():
    def trial(echoes, verdict, score, cited):
        probe = Probe(idea="x", label="echo" if echoes else "unwritten", echoes=echoes)
        answer = Answer(verdict, score, frozenset(cited))
        return Trial(probe, answer, answer, answer, answer)

    figures = report(
        "all",
        [
            trial(["a"], "echo", 0.95, "abc"),
            trial(["d"], "unwritten", 0.25, "abc"),
            trial([], "unwritten", 0.35, "abc"),
            trial([], "unclear", 0, ""),
        ],
    )
    assert figures.almanac.model_dump() == pytest.approx(
        {"accuracy": 0.5, "auc": 0.75, "top_three": 0.5, "calibration_error": 1.15 / 4}
    )
    assert figures.cosine_best_accuracy == 0.75


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_probe_file_from_windows_reads_like_a_clean_one(tmp_path, encoding):
    (tmp_path / "p").write_bytes(f"{LINE}\r\n\r\n".encode(encoding))
    assert read_probes(tmp_path / "p", {"a"}) == [Probe.model_validate_json(LINE)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no ideas"),
        (f"{LINE}\n{{oops".encode(), "line 2: Invalid JSON"),
        (LINE.replace('"echo"', '"built"').encode(), "line 1: label"),
        (LINE.replace('["a"]', '["z"]').encode(), "no page with the id 'z'"),
    ],
)
def test_a_bad_probe_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "p").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        read_probes(tmp_path / "p", {"a"})


def test_eval_measures_a_users_own_field(home, embedder, test_cache, monkeypatch):
    (home / "cache").symlink_to(test_cache)
    monkeypatch.setattr(Wiring, "embedder", embedder)
    Wiring().builder.build("mine", [r.model_copy(update={"id": r.title}) for r in RECORDS])
    probes = [
        {"idea": BUILT_IDEA, "label": "echo", "echoes": ["Receipt Reader"]},
        {"idea": "schedule the tug boats of a harbour", "label": "unwritten"},
    ]
    (home / "probes").write_text("\n".join(map(json.dumps, probes)))
    command = ["eval", "--no-brain", "--field", "mine", "--probes", str(home / "probes")]
    (figures,) = json.loads(CliRunner().invoke(build_cli(), [*command, "--json"]).stdout)
    assert (figures["ideas"], figures["almanac"]["accuracy"]) == (2, 1)
    assert figures["reader"]["calibration_error"] != figures["search"]["calibration_error"]
    table = CliRunner().invoke(build_cli(), command).stdout
    assert all(row in table for row in ("cosine at 0.5", "+ reader", "marked sure"))
