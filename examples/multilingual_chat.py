"""A German and a Japanese chat, read by a language model and searched in any language.

    export GRAPHMEM_LLM_MODEL=... GRAPHMEM_LLM_URL=...
    GRAPHMEM_HOME=multilingual python examples/multilingual_chat.py

A database has one embedding model, so give this example a home of its own.
"""

import sys

from graphmem import LLMExtractor, Memory, SentenceTransformerEmbedder

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHATS = {
    "Jonas": {
        "2025-01-10": "Ich wohne seit 2019 in Köln und spiele Cello.",
        "2025-04-02": "Wir sind nach Leipzig gezogen.",
        "2025-06-20": "Mit dem Instrument habe ich aufgehört, jetzt lerne ich Spanisch.",
    },
    "花子": {
        "2025-02-03": "大阪に住んでいます。そばアレルギーがあります。",
        "2025-05-12": "先月、札幌に引っ越しました。",
    },
}
QUESTIONS = {
    "Jonas": ("Wo wohnt Jonas?", "Which language is he studying?"),
    "花子": ("どこに住んでいますか", "Worauf ist sie allergisch?"),
}


def main(prefix: str = "example-multilingual") -> None:
    extractor = LLMExtractor.from_environment()
    if extractor is None:
        sys.exit("Set GRAPHMEM_LLM_MODEL and GRAPHMEM_LLM_URL to a model that reads German and Japanese.")
    with Memory(prefix, extractor=extractor, embedder=SentenceTransformerEmbedder(EMBEDDER)) as root:
        for speaker, chat in CHATS.items():
            memory = root.for_namespace(f"{prefix}-{speaker}")
            memory.add_many(
                {"content": text, "speaker": speaker, "at": day, "id": day} for day, text in chat.items()
            )
            for fact in sorted(
                memory.facts(include_history=True), key=lambda fact: (fact.valid_from, fact.text)
            ):
                until = f" to {fact.valid_to:%Y-%m}" if fact.valid_to else ""
                print(f"{fact.text}, from {fact.valid_from:%Y-%m}{until}")
            for question in QUESTIONS[speaker]:
                hits = memory.search(question, top_k=1, kind="fact")
                print(f"  {question} -> {hits[0].text if hits else 'nothing'}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
