"""What each plot draws."""

from xml.etree import ElementTree

import numpy as np
import pytest

from graphmem import Policy
from graphmem.analysis import plots
from graphmem.analysis.canvas import number


def marks(figure, *names):
    lines = (line for line in figure.axes[0].lines if line.get_label() in names)
    return [(line.get_label(), *line.get_xydata()[0]) for line in lines]


def rows(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]


def test_a_timeline_has_a_bar_for_each_interval(story):
    figure = plots.timeline(story.memory, "user", "resides_in")
    assert rows(figure) == ["Coimbra", "Porto", "Graz"]
    unknown, ended, current = figure.axes[0].containers
    assert [bar.get_label() for bar in (unknown, ended, current)] == ["start unknown", "ended", "current"]
    assert (ended[0].get_x(), ended[0].get_width()) == pytest.approx((number(story.ago(400)), 397), abs=1e-6)
    assert marks(plots.timeline(story.memory, "user", "likes"), "retracted") == [
        ("retracted", number(story.ago(3)), 1)
    ]
    assert rows(plots.timeline(story.memory, "Borel", "employs")) == ["Zoë"]


def test_a_long_timeline_keeps_its_latest_values(memory):
    memory.add_facts(
        {"subject": "Ana", "predicate": "age", "object": age, "valid_from": f"{1970 + age}-01-01"}
        for age in range(45)
    )
    figure = plots.timeline(memory, "Ana", "age")
    assert rows(figure) == [str(age) for age in range(5, 45)]
    assert "the latest 40 of 45" in figure.get_suptitle()


@pytest.mark.parametrize("curve", ["exponential", "fsrs"])
def test_a_curve_passes_through_the_strengths_that_the_memory_had(memory, clock, curve):
    memory.configure(policy=Policy(curve=curve))
    id = memory.add_fact("Ana", "likes", "tea").added[0].id
    events, seen = [("said", number(clock.now), 1.0)], []
    for cause, change in (
        ("used", memory.access),
        ("weakened", lambda id: memory.weaken(id, "unhelpful")),
        ("pinned", memory.pin),
        ("unpinned", memory.unpin),
        ("used", memory.access),
    ):
        clock.advance(days=10)
        seen.append((number(clock.now), memory.get(id).strength))
        clock.advance(days=10)
        events.append((cause, number(clock.now), pytest.approx(change(id).strength)))
    clock.advance(days=10)
    figure = plots.curve(memory, id)
    assert marks(figure, *{cause for cause, *_ in events}) == events
    curves = [line.get_xydata() for line in figure.axes[0].lines if len(line.get_xdata()) > 2]
    for (time, strength), points in zip(seen, curves, strict=False):
        assert np.interp(time, *points.T) == pytest.approx(strength, abs=1e-3)
    clock.advance(days=20)
    assert np.interp(number(clock.now), *curves[-1].T) == pytest.approx(memory.get(id).strength, abs=1e-3)


def test_a_curve_that_has_outgrown_its_trace_claims_no_beginning(memory, clock):
    id = memory.add_fact("Ana", "likes", "tea").added[0].id
    for _ in range(34):
        clock.advance(days=2)
        memory.access(id)
    assert [cause for cause, *_ in marks(plots.curve(memory, id), "said", "used")] == ["used"] * 32


def test_the_distribution_counts_each_memory_at_its_strength(story):
    everything = story.memory.facts(include_history=True, include_archived=True)
    facts, episodes, archived = plots.strengths(story.memory).axes[0].containers
    active = [fact.strength for fact in everything if not fact.archived]
    assert list(facts.datavalues) == list(np.histogram(active, 20, (0, 1))[0])
    stats = story.memory.stats()
    assert sum(episodes.datavalues) == stats.total.episodes - stats.archived.episodes
    assert sum(archived.datavalues) == stats.archived.facts + stats.archived.episodes > 0


def test_the_command_draws_any_text_and_any_date_in_each_format(run, memory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = "$\\frac{ <b>&\x00東京 $ " + "long " * 40
    id = memory.add_fact(odd, "likes", odd, valid_from="0001-01-01", valid_to="9999-01-01").added[0].id
    options = ("-n", memory.namespace, "--json")
    assert run("plot", "strength", *options) == {"file": "strength.png"}
    run("plot", "timeline", odd, "likes", "-o", "timeline.svg", *options)
    run("plot", "curve", id, "-o", "curve.PDF", *options)
    assert (tmp_path / "strength.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "curve.PDF").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "timeline.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["timeline", "Ana"], 2, "graphmem plot timeline SUBJECT PREDICATE"),
        (["strength", "-o", "x.gif"], 2, ".png, .svg or .pdf"),
        (["timeline", "Ana", "likes"], 3, "no fact of 'Ana'"),
        (["curve", "f-0"], 3, "no fact or episode"),
        (["strength"], 3, "holds nothing"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(run, memory, tmp_path, monkeypatch, arguments, code, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in run("plot", *arguments, "-n", memory.namespace, code=code)
    assert not list(tmp_path.iterdir())
