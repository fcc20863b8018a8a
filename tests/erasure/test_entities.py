"""`forget_entity` leaves the name nowhere, and reports what it had to leave."""

import json

import pytest

from graphmem import NotFoundError, Policy, Schema

pytestmark = pytest.mark.usefixtures("cheap_vectors")


def fact(subject, predicate, object, **more):
    return {"subject": subject, "predicate": predicate, "object": object, **more}


def texts(memory):
    return [episode.text for episode in memory.episodes()]


def test_a_name_in_a_predicate_takes_the_fact_and_its_value(scripted, script, namespace, stored_text):
    scripted.add(script.say("My Zorbia password is hunter2.", fact("user", "zorbia_password_is", "hunter2")))
    scripted.add_fact("user", "lives_in", "Graz")
    scripted.forget_entity("Zorbia")

    assert "zorbia" not in stored_text(namespace)
    assert "hunter2" not in stored_text(namespace)
    with pytest.raises(NotFoundError):
        scripted.forget_entity("Lives")


def test_a_tool_call_loses_the_name_and_is_still_json(scripted):
    arguments = json.dumps({"to": "Zoë", "body": "Best,\nZoë"})
    call = {"function": {"name": "send", "arguments": arguments}}
    scripted.add([{"role": "assistant", "content": None, "tool_calls": [call]}])
    scripted.forget_entity("zoe")

    assert json.loads(texts(scripted)[0].removeprefix("send(")[:-1]) == {
        "to": "█" * 8,
        "body": "Best,\n" + "█" * 8,
    }


def test_an_episode_whose_topic_it_is_goes_whole(scripted):
    scripted.add("Allergic to nuts.", topic="Zorbia", id="hers")
    scripted.add("Founded in May.", topic="Zorbia Ltd", id="firm")

    report = scripted.forget_entity("Zorbia")
    assert (report.episodes, report.blanked) == (["hers"], ["firm"])


def test_strauss_is_found_with_a_sharp_s(scripted):
    scripted.add("Ask Strauß.")
    scripted.add_fact("Bo", "admires", "Herr Strauß")

    assert len(scripted.forget_entity("Strauss").facts) == 1
    assert texts(scripted) == ["Ask ██████."]


def test_a_name_of_500_accents_is_one_letter(scripted):
    scripted.add("e" + "\u0301" * 499 + "x and e" + "\u0301" * 500)
    scripted.forget_entity("e" + "\u0301" * 500)

    assert texts(scripted) == ["e" + "\u0301" * 499 + "x and " + "█" * 501]


def test_metadata_loses_the_name_and_still_filters(scripted):
    metadata = {"by": "Zorbia", "team": "ops", "cc": [{"Zorbia": 1, "ZORBIA": 2}]}
    said = scripted.add("Bo likes figs.", metadata=metadata, facts=[fact("Bo", "likes", "figs")])
    stated = scripted.add_fact("Bo", "likes", "plums", metadata=metadata).added[0]

    assert scripted.forget_entity("Zorbia").blanked == [said.episodes[0].id, stated.id]
    expected = {"by": "██████", "team": "ops", "cc": [{"██████": 1, "███████": 2}]}
    kept = [*scripted.facts(where={"team": "ops"}), *scripted.episodes(where={"by": "██████"})]
    assert [each.metadata for each in kept] == [expected] * 3
    assert scripted.facts(where={"by": "Zorbia"}) == scripted.episodes(where={"by": "Zorbia"}) == []


def test_a_number_in_metadata_is_a_name_too(scripted):
    scripted.add("Paid.", metadata={"customer": 4711, "order": 47110})
    scripted.forget_entity("4711")

    assert scripted.episodes()[0].metadata == {"customer": "████", "order": 47110}


def test_sessions_lose_the_name_and_stay_apart(scripted):
    for number, name in enumerate(["Zorbia", "Xerxes"] * 2):
        scripted.add(f"Line {number}", session=f"with {name}", id=str(number))
    scripted.forget_entity("Zorbia")
    scripted.forget_entity("Xerxes")

    assert [each.session for each in scripted.episodes()] == ["with ██████", "with ██████ (2)"] * 2
    assert scripted.add("Line 0", session="with Zorbia", id="0").episodes[0].session == "with ██████"
    assert scripted.check().problems == []


def test_settings_lose_the_name_and_keep_the_rest(scripted):
    scripted.configure(
        schema=Schema(predicates={"zorbia_plan": "one", "tier": {"synonyms": ["zorbia tier", "level"]}}),
        policy=Policy(half_life_days=9, entity_half_life_days={"Zorbia": 1, "Bo": 2}),
    )
    scripted.set_goals(["Zorbia", "win Zorbia back", "bake"])

    assert scripted.forget_entity("Zorbia").settings == ["goals", "policy", "schema"]
    settings = scripted.settings()
    assert settings.goals == ("win ██████ back", "bake")
    assert settings.policy == Policy(half_life_days=9, entity_half_life_days={"Bo": 2})
    assert settings.schema == Schema(predicates={"tier": {"synonyms": ["level"]}})


def test_a_hold_stays_in_force_without_the_name_in_its_reason(scripted, namespace, stored_text):
    held = scripted.add_fact("Bo", "likes", "figs").added[0]
    scripted.hold(held.id, "Zorbia v. Borel")

    assert scripted.forget_entity("Zorbia").blanked == [held.id]
    assert scripted.get(held.id).held
    assert "██████ v. borel" in stored_text(namespace)


def test_the_source_of_a_held_fact_is_left_whole_and_reported(scripted):
    said = scripted.add("Zorbia says Bo likes figs.", session="Zorbia", facts=[fact("Bo", "likes", "figs")])
    scripted.add("Zorbia left.", session="Zorbia")
    scripted.hold(said.added[0].id, "case 7")

    report = scripted.forget_entity("Zorbia")
    assert (report.held, report.reasons) == ([said.added[0].id], {said.episodes[0].id: "hold"})
    assert texts(scripted) == ["Zorbia says Bo likes figs.", "██████ left."]
    assert scripted.check().problems == []


def test_ids_and_parts_of_the_name_are_reported(scripted):
    scripted.add("Raj is off sick.", id="part", facts=[fact("Raj", "is", "off sick")])
    scripted.add("Follow @rajpatel88.", id="handle")
    scripted.add("Welcome!", id="raj-patel-1")
    scripted.add("The maharaja's raja.", id="other")
    stated = scripted.add_fact("Dr Patel", "likes", "figs").added[0]

    report = scripted.forget_entity("Raj Patel")
    assert report.reasons == {
        "part": "similar",
        "handle": "similar",
        "raj-patel-1": "id",
        stated.id: "similar",
    }
    assert report.still_mentioned_in == list(report.reasons)
    assert report.episodes == report.facts == report.blanked == []


def test_the_name_of_the_namespace_is_reported_while_it_lasts(scripted, namespace):
    hers = scripted.for_namespace(f"{namespace}/zorbia")
    hers.add("Hello.", id="other")
    hers.add("Hello.", speaker="Zorbia")

    assert hers.forget_entity("Zorbia").in_namespace_name
    hers.forget_all()
    with pytest.raises(NotFoundError):
        hers.forget_entity("Zorbia")


@pytest.mark.parametrize("name", ["Dorian Vexley", "Dodo"])
def test_aliases_that_were_read_are_followed_and_a_namesake_is_spared(scripted, script, name):
    def alias(other):
        return {"kind": "alias", "subject": "Dorian Vexley", "object": other}

    scripted.add(script.say("Dorian Vexley, or Dodo", alias("Dorian"), alias("Dodo")))
    scripted.add(script.say("Dorian likes figs", fact("Dorian", "likes", "figs")))
    scripted.add(script.say("Dorian's Saab is red", fact("Dorian's Saab", "is", "red")))
    scripted.add(script.say("Dorian lent Bo Dorian Gray", fact("Bo", "reads", "Dorian Gray")), id="book")

    assert scripted.forget_entity(name).reasons == {"book": "similar"}
    assert [each.text for each in scripted.facts()] == ["Bo reads Dorian Gray"]
    assert "".join(texts(scripted)).replace("█", "") == " lent Bo Dorian Gray"
    assert scripted.check().problems == []


def test_the_speaker_s_own_name_takes_what_they_said_but_not_the_word_user(scripted, script):
    scripted.add(script.say("I'm Ilse.", {"kind": "alias", "subject": "user", "object": "Ilse"}))
    scripted.add("What a day.")
    scripted.add_fact("user", "lives_in", "Graz")
    scripted.add_fact("Bo", "works_in", "user research")
    scripted.add("Ilse, open the user guide.", speaker="assistant", metadata={"user_id": 7})
    scripted.forget_entity("Ilse")

    assert [(each.text, each.metadata) for each in scripted.episodes()] == [
        ("████, open the user guide.", {"user_id": 7})
    ]
    assert [each.object for each in scripted.facts()] == ["user research"]


def test_the_id_of_an_expired_episode_goes_from_the_claims_that_cite_it(
    scripted, script, clock, namespace, stored_text
):
    scripted.configure(policy=Policy(forget_after_days=1))
    scripted.add("Meet Bo.", id="zorbia-1", importance=0)
    said = scripted.add(
        script.say("He likes figs.", fact("Bo", "likes", "figs", resolved_through=["zorbia-1"]))
    )
    scripted.pin(said.added[0].id)
    for _ in range(2):
        clock.advance(days=2000)
        scripted.decay_tick()
    assert "zorbia" in stored_text(namespace)

    scripted.forget_entity("Zorbia")
    assert "zorbia" not in stored_text(namespace)
    assert [each.object for each in scripted.facts()] == ["figs"]
