"""Files that look like something simpler than they are."""

import json
import zipfile
from datetime import UTC, datetime

import pytest

from graphmem import InvalidInputError


def spoken(messages):
    return [(each.role, each.speaker, each.text) for each in messages]


def telegram(id, text, sender="Mira", **more):
    when = {"date": "2024-03-14T05:10:00", "date_unixtime": "1710407400"}
    return {"id": id, "type": "message", **when, "from": sender, "from_id": "user1", "text": text, **more}


@pytest.mark.parametrize("indent", [None, 1])
def test_telegram(saved, parsed, indent):
    messages = [
        telegram(1, "", type="service", action="create_group"),
        telegram(2, ["I'm ", {"type": "bold", "text": "not"}, " allergic to celery."]),
        telegram(3, "I live in Riga.", forwarded_from="Bo"),
        telegram(4, "", photo="a.jpg"),
        telegram(5, "Hi", sender=None, from_id="user2"),
    ]
    chat = {"name": "Dinner", "type": "private_group", "id": 7, "messages": messages}
    found = parsed(saved(json.dumps(chat, indent=indent)))
    assert spoken(found) == [
        ("user", "Mira", "I'm not allergic to celery."),
        ("tool", "forwarded", "I live in Riga."),
        ("user", "user2", "Hi"),
    ]
    assert (found[0].at.isoformat(), found[0].session) == ("2024-03-14T05:10:00-04:00", "Dinner")


def test_a_telegram_account_knows_its_owner_its_bots_and_namesakes(saved, parsed):
    group = [telegram(n, "Hi", from_id=f"user{n}") for n in (2, 3)] + [telegram(4, "Hi", "Ana")]
    chats = [
        {"name": "Dinner", "type": "private_group", "id": 7, "messages": group},
        {"name": "Bot", "type": "bot_chat", "id": 9, "messages": [telegram(1, "Hi", "Bot", from_id="user9")]},
    ]
    account = {"personal_information": {"user_id": 1}, "chats": {"list": chats}}
    assert [each[:2] for each in spoken(parsed(saved(json.dumps(account, indent=1))))] == [
        ("user", "Mira (user2)"),
        ("user", "Mira (user3)"),
        ("user", "user"),
        ("assistant", "Bot"),
    ]


def test_discord(saved, parsed):
    def message(id, type, content):
        author = {"id": "1", "name": "mira_k", "nickname": "Mira", "isBot": False}
        return {
            "id": id,
            "type": type,
            "timestamp": "2024-03-14T09:10:00+00:00",
            "content": content,
            "author": author,
        }

    messages = [
        message("1", "GuildMemberJoin", "Joined the server."),
        message("2", "Default", "I live in Porto."),
        message("3", "Reply", "I am a bot.") | {"author": {"id": "2", "name": "Dyno", "isBot": True}},
    ]
    export = {"guild": {"name": "Club"}, "channel": {"name": "general"}, "messages": messages}
    found = parsed(saved(json.dumps(export, indent=2)))
    assert spoken(found) == [("user", "Mira", "I live in Porto."), ("assistant", "Dyno", "I am a bot.")]
    assert found[0].session == "#general"

    del messages[1]["author"]
    with pytest.raises(InvalidInputError, match="In message 2: It has no author"):
        parsed(saved(json.dumps(export)))


@pytest.mark.parametrize(
    "stamp", ["13.06.18 21.25.15:", "13. 6. 2018. 21:25:15", "6/13/18, 9:25:15 PM:", "13/06/2018 21:25:15:"]
)
def test_whatsapp_without_brackets_or_a_dash(saved, parsed, stamp):
    found = parsed(saved(f"{stamp} a: m\n{stamp} Pam: Plan - June: go\n"))
    assert spoken(found) == [("user", "a", "m"), ("user", "Pam", "Plan - June: go")]
    assert found[0].at == datetime(2018, 6, 13, 21, 25, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["13.06.2018 21:25:15 INFO: up", "2018-06-13 21:25:15 db: up", "13.06.2018 21:25 Meeting: budget"]
)
def test_a_log_or_a_diary_is_no_chat(saved, parsed, text):
    assert [each.session for each in parsed(saved(text))] == ["notes"]


def test_whatsapp_with_dots_and_the_month_first(saved, parsed):
    assert parsed(saved("[06.13.18 21:25:15] a: m\n"))[0].at == datetime(2018, 6, 13, 21, 25, 15, tzinfo=UTC)


def test_telegram_with_only_unix_times(saved, parsed):
    said = {"id": 1, "type": "message", "date_unixtime": "1710407400", "from": "Bo", "text": ["I'm ", "in."]}
    (found,) = parsed(saved([{"name": "Bo", "messages": [said]}]))
    assert (found.text, found.at) == ("I'm in.", datetime(2024, 3, 14, 9, 10, tzinfo=UTC))


def test_a_person_s_words_to_claude_in_a_block_of_an_unknown_kind(saved, parsed):
    said = [{"sender": who, "text": "Hi", "content": [{"type": "novel"}]} for who in ("human", "assistant")]
    assert spoken(parsed(saved([{"uuid": "c", "chat_messages": said}]))) == [("user", "user", "Hi")]


def test_whatsapp_captions_and_nicknames(saved, parsed):
    said = [
        "Jan: \u200eVertrag 2.pdf (Datei angehängt)\nMein Vertrag",
        "Jan: IMG-20240314-WA0001.jpg (archivo adjunto)",
        "Jan: \u200eIMG-20240314-WA0002.jpg (Datei angehängt) Meine Katze",
        "Jan: Mein Hund \u200eBild weggelassen",
        "Jan: see plan.pdf (the new one)",
        'Rob "Bobby" Lee: Hi',
        'Rob "Bobby" Lee changed the subject from "A" to "Plan: June"',
    ]
    assert [
        each[1:] for each in spoken(parsed(saved("".join(f"14.03.24, 09:10 - {each}\n" for each in said))))
    ] == [
        ("Jan", "Mein Vertrag"),
        ("Jan", "Meine Katze"),
        ("Jan", "Mein Hund"),
        ("Jan", "see plan.pdf (the new one)"),
        ('Rob "Bobby" Lee', "Hi"),
    ]


@pytest.mark.parametrize("name", ["München".encode(), "Mu\u0308nchen".encode(), "München".encode("cp437")])
def test_a_name_in_a_zip_with_no_flag_for_its_encoding(tmp_path, parsed, name):
    path, stand_in = tmp_path / "slack.zip", "X" * len(name)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            f"{stand_in}/2024-03-14.json", '[{"ts": "1710407400.000100", "user": "U1", "text": "Hi"}]'
        )
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))
    assert [each.session for each in parsed(path)] == ["#München"]


def test_chatgpt_s_marks(saved, scripted):
    written = (
        'Try \ue200entity\ue202["city","Graz","Austria"]\ue201. \ue200cite\ue202turn0search3\ue201 It is '
        "\ue203small\ue204\u30103\u2020source\u3011, says \ue200url\ue202its site\ue202turn0search1\ue201."
    )
    message = {"author": {"role": "assistant"}, "content": {"parts": [written]}}
    path = saved([{"id": "c", "current_node": "m", "mapping": {"m": {"message": message}}}])
    scripted.import_file(path)
    assert [each.text for each in scripted.episodes()] == ["Try Graz. It is small, says its site."]

    raw = scripted.for_namespace(f"{scripted.namespace}-raw")
    raw.add(written, speaker="assistant", session="c", id="chatgpt:c:m")
    assert raw.import_file(path).skipped == 1


@pytest.mark.parametrize(
    ("heading", "topic"),
    [
        ("USER.md - Who I work for", None),
        ("USER.md - About Your Human", None),
        ("MEMORY.md - Long-term memory", None),
        ("IDENTITY.md - Who Am I?", "the assistant"),
        ("Marit.md: background", "Marit"),
    ],
)
def test_a_heading_that_starts_with_its_file_s_name(saved, parsed, heading, topic):
    assert [each.topic for each in parsed(saved(f"# {heading}\n\n- Lives in Ghent\n", "x.md"))] == [topic]


@pytest.mark.parametrize("tags", ["[heirloom, seeds]", "heirloom, seeds", '\n  - "#heirloom"\n  - seeds'])
def test_a_note_is_found_by_its_tag(saved, scripted, tags):
    paths = [saved(f"---\ntags: {tags}\n---\nSow in March.\n", "a.md"), saved("An old family ring.", "b.md")]
    scripted.import_file(paths)
    assert scripted.search("heirloom")[0].text == "Sow in March."
    assert [each.text for each in scripted.episodes(where={"tags": {"contains": "seeds"}})] == [
        "Sow in March."
    ]


DATED = {
    "csv": lambda dates: (
        "subject,predicate,object,date\n" + "".join(f"Ana,visited,Graz,{each}\n" for each in dates)
    ),
    "messages": lambda dates: [{"role": "user", "content": "Hi", "at": each} for each in dates],
    "notes": lambda dates: "".join(f"## {each}\n\nRain.\n\n" for each in dates),
}


@pytest.mark.parametrize("write", DATED.values(), ids=DATED)
def test_a_file_s_other_dates_show_the_order(saved, parsed, write):
    def month(*others):
        first, *_ = parsed(saved(write(["05/09/2022", *others])))
        return (getattr(first, "at", None) or first.valid_from).month

    assert (month("14/03/2021"), month("03/14/2021")) == (9, 5)
    for others in (["14/03/2021", "03/14/2021"], ["14/03/21"]):
        with pytest.raises(InvalidInputError, match="--day-first"):
            month(*others)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (
            {"messages": [{"sender_name": "Mira", "timestamp_ms": 1710407400000, "content": "Hi"}]},
            "timestamp_ms",
        ),
        ({"messages": [{"creator": {"name": "Mira"}, "text": "I live in Porto."}]}, "creator"),
        ({"messages": [{"type": "user", "content": "Hi"}, {"type": "gemini", "content": "Hi"}]}, "gemini"),
        ({"type": 7, "content": "Joined.", "author": {"username": "mira"}}, "unknown type 7"),
        ({"level": "info", "message": "I am listening", "time": "2024-03-14"}, "level"),
        ({"text": "I love it", "stars": 5, "sku": "1", "lang": "en", "verified": True}, "no speaker"),
        ({"text": "I am in Rome", "user": {"screen_name": "mira"}}, "screen_name"),
    ],
)
def test_an_unknown_layout_is_refused(saved, parsed, record, cause):
    with pytest.raises(InvalidInputError, match=f"Cannot tell .*{cause}.*--format messages"):
        parsed(saved([record]))


def test_an_unknown_layout_is_read_when_asked(saved, scripted):
    assert scripted.import_file(saved([{"level": "info", "message": "Up"}]), format="messages").episodes == 1
