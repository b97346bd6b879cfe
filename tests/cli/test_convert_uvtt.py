"""`convert` to Universal VTT."""

from tactics.formats.load import open_file


def test_it_writes_the_map_reports_the_losses_and_keeps_the_old_file(run, tmp_path):
    out = tmp_path / "out.dd2vtt"
    out.write_text("old")
    found = run("convert", "warehouse", "-o", str(out), "--json").json
    assert any(line.startswith("Figures are left out") for line in found["lost"])
    assert (tmp_path / "out.dd2vtt.1.bak").read_text() == "old"
    board = open_file(out).scene.board
    assert board.walls and board.backdrop and board.width == found["width"]
