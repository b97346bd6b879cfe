"""Names beside tokens never cover one another."""

from itertools import combinations

import pytest

from tactics.picture.shapes import Tag, Token
from tactics.picture.trimmings import trimmed


@pytest.mark.parametrize("step", [(1, 0), (0, 1)])
@pytest.mark.parametrize("zoom", [18, 30, 90])
def test_six_guards_shoulder_to_shoulder_can_all_be_read(step, zoom):
    guards = tuple(
        Token((n * step[0], n * step[1]), (9, 9, 9), "", "standing", "bow", name=f"Guard {n}")
        for n in range(6)
    )
    tags = [shape for shape in trimmed(guards, zoom) if isinstance(shape, Tag)]
    assert [(tag.text, tag.at) for tag in tags] == [(each.name, each.at) for each in guards]
    places = [[at * zoom + by for at, by in zip(t.at, t.offset, strict=True)] for t in tags]
    assert all(abs(a[0] - b[0]) > 48 or abs(a[1] - b[1]) > 16 for a, b in combinations(places, 2))
