"""Any text at all, from any number of threads."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.core.claims import Source, logged
from graphmem.core.protocol import Context, Message
from graphmem.core.vocabulary import Vocabulary

NOW = datetime(2025, 6, 18, tzinfo=UTC)
PIECES = """I we she it they my our the a Ana Borel Graz Vim sister manager rent team name dog 's is was am
have not no longer used to moved switched quit sold like live work take replaced from for with in at on of as
by and but that who now back instead 7 kg v4 2019 yesterday until since March , : . ? ! " ( - one new last"""
texts = st.text(max_size=80) | st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join)


def messages(said):
    return [Message(id=str(number), text=text, at=NOW) for number, text in enumerate(said)]


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(said=st.lists(texts, min_size=1, max_size=6))
def test_every_claim_can_be_logged_and_lies_inside_its_text(extractor, said):
    found = extractor.extract(messages(said), Context(Vocabulary()))
    for text, extraction in zip(said, found, strict=True):
        for claim in extraction.claims:
            assert logged(claim, Source(NOW))
            assert 0 <= claim.span[0] < claim.span[1] <= len(text)


def test_a_fact_is_found_after_long_runs_with_no_sentence_in_them(read):
    noise = ["x" * 200_000, "." * 100_000, "1," * 5_000, "A " * 5_000, " " * 100_000, '"' * 20_000]
    assert read("\n".join([*noise, "I live in Graz."])) == ["user | lives_in | Graz"]


def test_threads_share_an_extractor(extractor):
    def cities(number):
        said = messages([f"I live in Graz{number}.", f"Ana lives in Oslo{number}."])
        return [
            claim.object for each in extractor.extract(said, Context(Vocabulary())) for claim in each.claims
        ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(cities, range(32))) == [[f"Graz{n}", f"Oslo{n}"] for n in range(32)]


def test_making_an_extractor_loads_no_model():
    program = (
        "import sys; from graphmem_extraction.extractor import SpacyExtractor; SpacyExtractor();"
        "print(sorted({'numpy', 'onnxruntime'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
