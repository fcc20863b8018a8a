"""A chat agent that remembers its user from one run to the next.

    python examples/chat_agent.py ana

It needs no LLM: `reply` answers from the memory alone. To use one, send it `prompt(...)` in place of `reply`.
"""

import sys
from uuid import uuid4

from graphmem import Memory


def prompt(memory: Memory, message: str) -> list[dict[str, str]]:
    """The messages for a chat model: what is known that bears on this one, and then the message."""
    known = memory.context(message)
    return [
        {"role": "system", "content": f"You are a helpful assistant.\n\n{known}"},
        {"role": "user", "content": message},
    ]


def reply(memory: Memory, message: str) -> str:
    if not message.endswith("?"):
        return "Noted."
    hits = memory.search(message, top_k=1, kind="fact")
    return f"As far as I know: {hits[0].text}." if hits else "I know nothing about you yet."


def main(user: str = "example-chat") -> None:
    session = uuid4().hex
    with Memory(user) as memory:
        print("Tell me about yourself, or ask me. /prompt TEXT shows what a model would get. Ctrl-D ends.")
        for message in filter(None, map(str.strip, sys.stdin)):
            if message.startswith("/prompt "):
                print(prompt(memory, message.removeprefix("/prompt "))[0]["content"])
                continue
            answer = reply(memory, message)
            turn = [{"role": "user", "content": message}, {"role": "assistant", "content": answer}]
            result = memory.add(turn, session=session)
            print(answer)
            for fact in result.added:
                print(f"  (learned: {fact.text})")
            for fact in result.ended:
                print(f"  (no longer: {fact.text})")


if __name__ == "__main__":
    main(*sys.argv[1:2])
