import click
import pytest
from click.testing import CliRunner

from maxent_sym.cli import spelling
from maxent_sym.cli.output import Program, emit, replacing
from maxent_sym.errors import InputError


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    old = tmp_path / "handout.tex"
    old.write_text("whole")

    @click.command()
    def write():
        with replacing(old) as draft:
            draft.write_text("ha")
            raise KeyboardInterrupt

    result = CliRunner().invoke(Program(commands=[write]), ["write"])
    assert (result.exit_code, result.output) == (130, "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def test_a_link_to_an_input_is_that_input(tmp_path):
    source, link = tmp_path / "die.toml", tmp_path / "out.txt"
    source.write_text("input")
    link.symlink_to(source)
    with pytest.raises(InputError, match="is an input"):
        emit("result", link, inputs=[source])
    emit("result", link)
    assert link.is_symlink()
    assert source.read_text() == "result\n"


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("cp1252", "dPsi/dlambda_12 <= sum_x P~(x) é \\u96e8"),
        ("gbk", "dΨ/dλ_12 ≤ Σ_x P~(x) é 雨"),
        ("utf-8", "∂Ψ/∂λ₁₂ ≤ Σ_x P̃(x) é 雨"),
    ],
)
def test_only_what_a_terminal_lacks_is_spelt_out(encoding, expected):
    written = "∂Ψ/∂λ₁₂ ≤ Σ_x P̃(x) é 雨".encode(encoding, spelling.error_handler())
    assert written.decode(encoding) == expected
