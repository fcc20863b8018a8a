"""The exports of chat apps, as files, folders and zips."""

import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from graphmem import InvalidInputError, limits
from graphmem.cli import main

ANDROID = """\
3/14/24, 09:09 - Messages and calls are end-to-end encrypted. Tap to learn more.
3/14/24, 09:10 - Mira: I live in Tallinn.
Note: by the sea.

3/14/24, 09:11 - Mira changed the group name to "Plan: June"
3/14/24, 09:12 - Mira: <Media omitted>
3/15/24, 22:00 - Jonas: I live in Bergen. <This message was edited>
"""
IOS = """\
[14/03/2024, 9:09:00\u202fAM] Friends: \u200eMessages and calls are end-to-end encrypted.
[14/03/2024, 9:10:00\u202fAM] ~\u202fMira: I live in Tallinn.
Note: by the sea.
\u200e[14/03/2024, 9:12:00\u202fAM] Mira: \u200eimage omitted
[15/03/2024, 10:00:00\u202fPM] Jonas: I live in Bergen. \u200e<This message was edited>
"""
SLACK = {
    "users.json": json.dumps(
        [
            {"id": "U1", "name": "mira", "tz": "Europe/Tallinn", "profile": {"real_name": "Mira Kask"}},
            {"id": "U2", "name": "jonas", "real_name": "Jonas Vik"},
        ]
    ),
    "channels.json": json.dumps([{"id": "C1", "name": "general"}]),
    "general/2024-03-14.json": json.dumps(
        [
            {"user": "U2", "subtype": "channel_join", "text": "<@U2> has joined", "ts": "1710300000.1"},
            {"user": "U1", "text": "I live in Tallinn.", "ts": "1710400000.1", "thread_ts": "1710400000.1"},
            {
                "user": "U2",
                "text": "<@U1> R&amp;D is in <#C1|general>",
                "ts": "1710400900.1",
                "thread_ts": "1710400000.1",
            },
            {
                "bot_id": "B1",
                "subtype": "bot_message",
                "username": "CI",
                "text": "Passed",
                "ts": "1710401000.1",
            },
        ]
    ),
}


def conversation(id, text):
    message = {"author": {"role": "user"}, "content": {"parts": [text]}, "create_time": 1736467200}
    return json.dumps(
        [{"id": id, "current_node": "m", "mapping": {"m": {"parent": None, "message": message}}}]
    )


CHATGPT = {
    "conversations-000.json": conversation("a", "One"),
    "conversations-001.json": conversation("b", "Two"),
    "user.json": '{"email": "ana@example.org"}',
    "file-123-letter.txt": "I live in Lagos.",
    "chat.html": "<html>",
    "__MACOSX/._user.json": b"\0\5",
}


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize("chat", [ANDROID, IOS, "\ufeff" + ANDROID.replace("\n", "\r\n")])
def test_whatsapp(saved, parsed, chat):
    assert [(each.speaker, each.at, each.text) for each in parsed(saved(chat))] == [
        ("Mira", at("2024-03-14T09:10"), "I live in Tallinn.\nNote: by the sea."),
        ("Jonas", at("2024-03-15T22:00"), "I live in Bergen."),
    ]


@pytest.mark.parametrize(
    ("stamps", "first"),
    [
        (["3/4/24, 09:10 -", "3/15/24, 09:10 -"], "2024-03-04T09:10"),
        (["3/4/24, 09:10 -", "15/4/24, 09:10 -"], "2024-04-03T09:10"),
        (["11/3/24, 09:10 -", "2/4/24, 09:10 -"], "2024-03-11T09:10"),
        (["03.04.24, 09:10 -"], "2024-04-03T09:10"),
        (["[3.4.2024 klo 9.10.00]"], "2024-04-03T09:10"),
        (["2024-04-03 12:10 a.\u00a0m. -"], "2024-04-03T00:10"),
        (["24/03/14 09:10 -", "24/03/15 09:10 -"], "2024-03-14T09:10"),
        (["[2024/4/3 \u4e0b\u53483:10:00]"], "2024-04-03T15:10"),
    ],
)
def test_the_whole_chat_settles_how_its_dates_are_written(saved, parsed, stamps, first):
    assert parsed(saved("".join(f"{stamp} Mira: Hi\n" for stamp in stamps)))[0].at == at(first)


def test_a_chat_that_does_not_settle_it_waits_for_the_users_word(saved, parsed):
    path = saved("3/4/24, 09:10 - Mira: Hi\n3/5/24, 09:10 - Jonas: Hi\n")
    with pytest.raises(InvalidInputError, match="--day-first or --month-first"):
        parsed(path)
    assert parsed(path, day_first=False)[0].at == at("2024-03-04T09:10")


def test_each_speaker_keeps_their_own_facts(memory, saved):
    with pytest.raises(InvalidInputError, match=r"nobody called 'Mia'.*Mira, Jonas"):
        memory.import_file(saved(ANDROID), me="Mia")
    report = memory.import_file(saved(ANDROID, "WhatsApp Chat with Jonas.txt"), me="mira")
    assert report.left_out == {"notice": 2, "attachment or deleted message": 1}
    homes = {(fact.subject, fact.object) for fact in memory.facts(predicate="lives_in")}
    assert homes == {("user", "Tallinn"), ("Jonas", "Bergen")}
    assert {each.session for each in memory.episodes()} == {"Jonas"}
    again = memory.import_file(saved(ANDROID))
    assert (again.episodes, again.skipped) == (0, 2)
    assert "under another speaker" in again.warnings[0]


def test_slack(zipped, parsed):
    found = parsed(zipped(SLACK), me="jonas")
    assert [(each.speaker, each.role, each.session, each.text) for each in found] == [
        ("Mira Kask", "user", "#general/1710400000.1", "I live in Tallinn."),
        ("user", "user", "#general/1710400000.1", "Mira Kask R&D is in #general"),
        ("CI", "assistant", "#general", "Passed"),
    ]
    assert found[0].at.isoformat(timespec="minutes") == "2024-03-14T09:06+02:00"


def test_slack_with_no_names_keeps_its_speakers_apart(memory, saved):
    day = [
        {"user": "U1", "text": "I live in Tallinn.", "ts": "1710400000.1"},
        {"user": "U2", "text": "I live in Bergen.", "ts": "1710400900.1"},
    ]
    assert "users.json" in memory.import_file(saved(json.dumps(day))).warnings[0]
    assert sorted(fact.text for fact in memory.facts()) == ["U1 lives in Tallinn", "U2 lives in Bergen"]


def test_claude_keeps_the_live_branch_and_sets_attachments_apart(saved, parsed):
    def message(uuid, parent, sender, text, **more):
        said = {"uuid": uuid, "sender": sender, "text": text, "created_at": "2025-01-05T10:00:00Z"}
        return said | {"parent_message_uuid": parent, **more}

    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Noted."}]
    messages = [
        message("typo", "root", "human", "I live in Kent."),
        message(
            "m", "root", "human", "I live in Ghent.", attachments=[{"extracted_content": "I live in Lagos."}]
        ),
        message("answer", "m", "assistant", "Hmm. Noted.", content=blocks),
    ]
    found = parsed(
        saved(json.dumps([{"uuid": "c", "chat_messages": messages}, {"uuid": "d", "chat_messages": []}]))
    )
    assert [(each.role, each.text) for each in found] == [
        ("tool", "I live in Lagos."),
        ("user", "I live in Ghent."),
        ("assistant", "Noted."),
    ]
    assert {(each.session, each.at) for each in found} == {("c", at("2025-01-05T10:00"))}


def test_chatgpt_as_a_zip_a_folder_or_several_files(scripted, saved, zipped, tmp_path):
    report = scripted.import_file(zipped(CHATGPT), source="export.zip")
    assert [(each.text, each.source) for each in scripted.episodes()] == [
        ("One", "export.zip/conversations-000.json"),
        ("Two", "export.zip/conversations-001.json"),
    ]
    assert report.ignored_files == [
        f"export.zip/{name}" for name in ("file-123-letter.txt", "user.json", "__MACOSX", "chat.html")
    ]
    paths = [saved(content, f"folder/{name}") for name, content in CHATGPT.items()]
    for given in (tmp_path / "folder", paths[:2]):
        again = scripted.import_file(given)
        assert (again.format, again.episodes, again.skipped) == ("chatgpt", 0, 2)


def test_a_zip_that_cannot_be_read_says_why_and_adds_nothing(scripted, saved, zipped, monkeypatch):
    def refused(path, cause):
        with pytest.raises(InvalidInputError, match=cause):
            scripted.import_file(path)

    refused(
        zipped(CHATGPT | {"conversations-002.json": '[{"id": "c", "mapp'}),
        "conversations-002.json stops being",
    )
    refused(zipped({"xl/workbook.xml": "<a/>"}), "Save a spreadsheet as CSV")
    refused(saved(zipped(CHATGPT).read_bytes()[:-40]), "damaged or cut short")
    refused(zipped({"notes.txt": b" " * 60_000_000}), "unpacks to 60,000,000 bytes")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    refused(zipped(CHATGPT), "the limit is 100")
    assert scripted.episodes() == []


DEEP = """
import resource, sys
from graphmem import InvalidInputError
from graphmem.transfer.files import bundles
from graphmem.transfer.json_records import json_records

resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
for path in sys.argv[1:]:
    try:
        with bundles(path, None) as (named,):
            print(*json_records(named.files[0]))
    except InvalidInputError as error:
        print(error)
"""


def test_deep_nesting_is_refused_in_little_memory(saved):
    deep = "[" * 100_000 + "]" * 100_000
    shapes = (deep, f'[{{"text": "a", "b": {deep}}}]', f'{{"results": {deep}}}', f'{{"a": {deep}}}')
    paths = [saved(shape, f"{number}.json") for number, shape in enumerate(shapes)]
    ran = subprocess.run([sys.executable, "-c", DEEP, *paths], capture_output=True, text=True, timeout=300)
    assert ["is nested" in line for line in ran.stdout.splitlines()] == [True] * 4, ran.stderr


def test_a_dry_run_shows_what_would_be_imported(memory, saved, capsys):
    with pytest.raises(SystemExit) as exit:
        main(["import", str(saved(ANDROID)), "--dry-run", "--namespace", memory.namespace])
    shown = capsys.readouterr().out
    assert exit.value.code == 0
    for part in (
        "whatsapp",
        "Mira (1), Jonas (1)",
        "2024-03-14 09:10 to 2024-03-15 22:00",
        "Jonas lives in Bergen",
    ):
        assert part in shown
    assert memory.namespaces(prefix=memory.namespace) == []
