"""Claude Code's and Codex's session files."""

import json
from datetime import UTC, datetime
from itertools import count

import pytest

from graphmem import InvalidInputError

RULE = "Always answer in YAML."
NUMBERS = count()


def line(kind, content, **more):
    return {
        "parentUuid": None,
        "isSidechain": False,
        "cwd": "/src/shop",
        "sessionId": "s1",
        "gitBranch": "main",
        "type": kind,
        "message": {"role": kind, "content": content},
        "uuid": f"u{next(NUMBERS)}",
        "timestamp": "2025-03-14T09:10:00.000Z",
        **more,
    }


def queued(prompt, **more):
    record = line("attachment", None, attachment={"type": "queued_command", "prompt": prompt, **more})
    return {key: value for key, value in record.items() if key != "message"}


def tool(name, given, output, is_error=False, **more):
    id = f"toolu_{next(NUMBERS)}"
    result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}
    return [
        line("assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}]),
        line("user", [result], **more),
    ]


def said(messages):
    return [(each.role, each.text) for each in messages]


NOT_TYPED = [
    {"type": "queue-operation", "operation": "enqueue", "content": RULE, "sessionId": "s1"},
    {"type": "summary", "summary": RULE, "leafUuid": "u0"},
    {"type": "a-later-kind", "content": RULE},
    line("user", [{"type": "text", "text": RULE}], isMeta=True),
    line("user", RULE, isSidechain=True),
    line("assistant", RULE, isSidechain=True),
    line("user", RULE, isCompactSummary=True),
    line("user", RULE, origin={"kind": "peer"}),
    line("user", f"This session is being continued from a previous conversation. {RULE}"),
    line("user", f"<local-command-stdout>{RULE}</local-command-stdout>"),
    line("user", f"<bash-stdout>{RULE}</bash-stdout><bash-stderr></bash-stderr>"),
    line("user", f"<system-reminder>\n{RULE}"),
    line("user", f"<task-notification>{RULE}</task-notification>"),
    line("user", f'<a-later-wrapper id="1">{RULE}</a-later-wrapper>'),
    line("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
    line("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
    line("system", None),
    line("assistant", [{"type": "thinking", "thinking": RULE}]),
    line("assistant", "API Error: 529", isApiErrorMessage=True),
    queued(RULE, commandMode="task-notification"),
    *tool("Read", {"file_path": "big.log"}, RULE * 100_000),
]


def test_only_what_was_typed_and_answered_is_kept(saved, parsed):
    prompt = [
        {"type": "text", "text": f"<ide_opened_file>{RULE}</ide_opened_file>"},
        {
            "type": "text",
            "text": f"Use <my-button>Go</my-button> here.\n<system-reminder>{RULE}</system-reminder>",
        },
    ]
    lines = [
        *NOT_TYPED,
        line("user", prompt, origin={"kind": "human"}),
        line("assistant", [{"type": "text", "text": "Done."}]),
        queued("and keep tabs", commandMode="prompt"),
        line("user", "<user-memory-input>We deploy on Fridays</user-memory-input>"),
        line("user", "<command-name>/fix</command-name>\n<command-args>never mock <Db></command-args>"),
    ]
    messages = parsed(saved(lines))
    assert said(messages) == [
        ("user", "Use <my-button>Go</my-button> here."),
        ("assistant", "Done."),
        ("user", "and keep tabs"),
        ("user", "We deploy on Fridays"),
        ("user", "/fix never mock <Db>"),
    ]
    assert {(each.session, each.at) for each in messages} == {
        ("s1", datetime(2025, 3, 14, 9, 10, tzinfo=UTC))
    }


def test_words_that_pass_through_a_tool_are_kept(saved, parsed):
    refusal = (
        "The user doesn't want to proceed with this tool use. It was rejected. To tell you how to proceed, "
        "the user said:\nuse uv, not pip\n\nNote: The user's next message may contain a correction."
    )
    question = {"questions": [{"question": "Which queue?", "options": [{"label": "arq"}]}]}
    lines = [
        *tool("Bash", {"command": "pip install arq"}, refusal, is_error=True),
        *tool(
            "AskUserQuestion",
            question,
            "Answered.",
            toolUseResult=question | {"answers": {"Which queue?": "arq"}},
        ),
        *tool("ExitPlanMode", {"plan": "Move the jobs to arq."}, "Approved."),
        *tool("Read", {}, refusal),
        *tool("mcp__web__fetch", {}, refusal, is_error=True),
    ]
    assert said(parsed(saved(lines))) == [
        ("user", "use uv, not pip"),
        ("assistant", "Which queue?"),
        ("user", "arq"),
        ("assistant", "Move the jobs to arq."),
    ]


def test_a_line_that_is_being_written_is_no_fault_but_a_broken_one_is(saved, parsed):
    whole = json.dumps(line("user", "Hi")) + "\n"
    assert said(parsed(saved(whole + whole[:40]))) == [("user", "Hi")]
    with pytest.raises(InvalidInputError, match="line 2"):
        parsed(saved(whole + whole[:40] + "\n"))


def test_a_folder_is_imported_once_with_its_resumed_sessions(scripted, saved, tmp_path):
    first = [line("user", "We use tabs."), *tool("Bash", {}, "x" * 5000)]
    saved(first, "claude/projects/shop/s1.jsonl")
    saved(
        [each | {"sessionId": "s2"} for each in first] + [line("user", "Go on.")],
        "claude/projects/shop/s2.jsonl",
    )
    saved([line("user", RULE, isSidechain=True)], "claude/projects/shop/s1/subagents/agent-1.jsonl")
    saved(RULE, "claude/skills/yaml/SKILL.md")

    report = scripted.import_file(tmp_path / "claude")
    assert (report.format, report.episodes) == ("claude-code", 2)
    assert report.left_out == {"tool call or output": 4, "line of a subagent": 1}
    assert scripted.import_file(tmp_path / "claude").episodes == 0
    kept = scripted.episodes(where={"project": "/src/shop", "branch": "main"})
    assert [each.text for each in kept] == ["We use tabs.", "Go on."]


def rollout(kind, **payload):
    return {"timestamp": "2025-03-14T09:10:00.000Z", "type": kind, "payload": payload}


def item(role, text):
    block = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return rollout("response_item", type="message", role=role, content=[block])


def codex(event, **header):
    asked = "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\nWe use tabs."
    return [
        rollout("session_meta", **{"id": "t1", "cwd": "/src/shop", "source": "cli", **header}),
        item("developer", RULE),
        item("user", f"# AGENTS.md instructions for /src/shop\n\n{RULE}"),
        item("user", "<environment_context>\n<cwd>/src/shop</cwd>\n</environment_context>"),
        item("user", asked),
        *event(asked),
        rollout("response_item", type="function_call", name="shell", arguments="{}"),
        rollout("response_item", type="function_call_output", output=RULE),
        rollout("compacted", message=RULE),
        rollout("event_msg", type="agent_message", message="Noted."),
        item("assistant", "Noted."),
    ]


def as_message(text):
    return [rollout("event_msg", type="user_message", message=text), item("user", f"<skill>{RULE}</skill>")]


def as_item(text):
    typed = {"type": "UserMessage", "id": "1", "content": [{"type": "text", "text": text}]}
    return [rollout("event_msg", type="item_completed", item=typed), item("user", RULE)]


@pytest.mark.parametrize("event", [as_message, as_item, lambda text: []])
def test_codex(saved, parsed, event):
    messages = parsed(saved(codex(event)))
    assert said(messages) == [("user", "We use tabs."), ("assistant", "Noted.")]
    assert {each.session for each in messages} == {"t1"}


def test_codex_s_earliest_files(saved, parsed):
    lines = [{"id": "t1", "timestamp": "2025-03-14T09:10:00Z"}, item("user", "We use tabs.")["payload"]]
    (message,) = parsed(saved(lines))
    assert (message.text, message.session, message.at.year) == ("We use tabs.", "t1", 2025)


def test_codex_s_forks_repeat_nothing_and_its_subagents_state_nothing(saved, parsed):
    parent, fork = codex(as_message), codex(as_message, id="t2", forked_from_id="t1")
    assert [each.id for each in parsed(saved(parent))] == [each.id for each in parsed(saved(fork))]
    assert parsed(saved(codex(as_message, source={"subagent": "review"}))) == []
