"""What the session files of coding agents have in common."""

import re
from collections.abc import Iterator

from graphmem import inputs
from graphmem.transfer.entries import LeftOut
from graphmem.transfer.files import InputFile
from graphmem.transfer.json_records import Found, Rejection, json_records
from graphmem.writing.chat_content import kind_of, listed, mapping

NOT_TYPED = LeftOut("line that no person typed")
TOOL_USE = LeftOut("tool call or output")
SUBAGENT = LeftOut("line of a subagent")
_TEXT_BLOCKS = ("text", "input_text", "output_text")
# What an agent or its editor puts among a person's words. A part that is not closed runs to the end.
_INSERTED = re.compile(
    r"<(system-reminder|ide_\w+|[\w-]+-hook|local-command-\w+|task-notification|teammate-message"
    r"|environment_context|user_instructions)(?: [^<>]*)?>(?:.*?</\1>|(?=\n).*)",
    re.DOTALL,
)
# Each release has new wrappers, all with a name of several words, which few elements that people type have.
_WRAPPER = re.compile(r"\s*<([a-z]+[-_][\w-]+)(?: [^<>]*)?>.*?</\1>\s*", re.DOTALL)


def records(file: InputFile) -> Iterator[Found]:
    """The agent may be in the middle of writing the last line."""
    held = None
    for found in json_records(file):
        if held:
            yield held
        held = found
    if held and not (isinstance(held, Rejection) and _is_unfinished(file)):
        yield held


def _is_unfinished(file: InputFile) -> bool:
    return any(not line.endswith("\n") for line in file.lines())


def texts(content: object) -> list[str]:
    blocks = (
        {"type": "text", "text": each} if isinstance(each, str) else mapping(each, "A block")
        for each in listed(content)
    )
    return [inputs.string(each.get("text") or "", "text") for each in blocks if kind_of(each) in _TEXT_BLOCKS]


def typed(text: str) -> str:
    """Of a block in a user's message, what the person wrote."""
    text, end = _INSERTED.sub("", text).strip(), 0
    while wrapper := _WRAPPER.match(text, end):
        end = wrapper.end()
    return "" if end == len(text) else text
