import math
from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphmem import InvalidInputError, Policy
from graphmem.core.curves import FSRS_DIFFICULTY, FSRS_STABILITIES, growth_from_use, retained

SHAPES = [
    {"curve": "exponential"},
    {"curve": "linear"},
    {"curve": "stretched", "stretch": 0.6},
    {"curve": "fsrs"},
    {"curve": "custom", "curve_points": [(0.3, 0.9), (1, 0.5), (4, 0.2)]},
]
seeded = settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["curve"])
def test_cypher_and_python_agree(memory, namespace, clock, cypher, shape):
    memory.configure(policy=Policy(**shape, archive_below=0, predicate_half_life_days={"owns": math.inf}))
    facts = [
        {"subject": "Ana", "predicate": "likes", "object": str(n), "importance": n / 4} for n in range(5)
    ]
    added = memory.add_facts([*facts, {"subject": "Ana", "predicate": "owns", "object": "a hat"}]).added
    memory.weaken(added[1].id, "unhelpful")
    memory.pin(added[2].id)
    memory.add("Hello there.")
    start = clock.now

    @seeded
    @given(st.integers(-(10**6), 10**9))
    def agree(seconds):
        clock.set(start + timedelta(seconds=seconds))
        memory.decay_tick()
        rows = cypher(
            "MATCH (n:Namespace {namespace: $namespace}) "
            "MATCH ()-[m:FACT {space: n.space, archived: false}]->() "
            "RETURN m.id AS id, m.strength AS strength "
            "UNION MATCH (m:Episode {namespace: $namespace}) RETURN m.id AS id, m.strength AS strength",
            namespace=namespace,
        )
        computed = {
            each.id: each.strength for each in (*memory.facts(include_history=True), *memory.episodes())
        }
        assert {row["id"]: row["strength"] for row in rows} == pytest.approx(computed, abs=1e-12)

    agree()


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["curve"])
@seeded
@given(st.floats(0, 1e6), st.floats(0, 1e6))
def test_a_curve_starts_at_one_halves_on_time_and_never_rises(shape, earlier, longer):
    policy = Policy(**shape)
    assert (retained(policy, 0), retained(policy, 1)) == pytest.approx((1, 0.5))
    assert 0 <= retained(policy, earlier + longer) <= retained(policy, earlier) + 1e-15


@seeded
@given(stability=st.floats(0.5, 500), days=st.integers(1, 2000))
def test_fsrs_matches_the_package(stability, days):
    policy, then = Policy(curve="fsrs"), datetime(2025, 1, 1, tzinfo=UTC)
    now = then + timedelta(days=days)
    scheduler = fsrs.Scheduler(enable_fuzzing=False)
    card = fsrs.Card(1, fsrs.State.Review, stability=stability, difficulty=FSRS_DIFFICULTY, last_review=then)
    half_life = stability * FSRS_STABILITIES

    left = retained(policy, days / half_life)
    assert left == pytest.approx(scheduler.get_card_retrievability(card, now))
    reviewed, _ = scheduler.review_card(card, fsrs.Rating.Good, now)
    assert stability * growth_from_use(policy, half_life, left) == pytest.approx(reviewed.stability)


def test_all_bad_values_of_a_policy_are_reported_together(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text('half_life_days = -1\narchive_below = 2\ncurve = "wavy"\nhalflife = 3\nstretch = nan')
    with pytest.raises(InvalidInputError) as caught:
        Policy.from_toml(path)
    assert all(
        name in str(caught.value)
        for name in ("half_life_days", "archive_below", "curve", "halflife", "stretch")
    )

    path.write_text("half_life_days = 9\n[entity_half_life_days]\nAna = inf")
    assert Policy.from_toml(path) == Policy(half_life_days=9, entity_half_life_days={"Ana": math.inf})
