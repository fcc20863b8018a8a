"""What is done for speed changes no result, and leaves the caller's process as it was."""

from datetime import UTC, datetime

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from threadpoolctl import threadpool_info, threadpool_limits

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english import language
from graphmem_extraction.networks.layout import encoded
from graphmem_extraction.networks.pieces import message_pieces
from graphmem_extraction.networks.session import states_of, states_of_each


def test_the_mapped_identifier_ranks_languages_as_the_packed_one():
    packed = LanguageIdentifier.from_model_file(MODEL_FILE)
    for text in ("ich wohne seit mai in graz", "k8s pods oomkilled again", "東京に住んでいます", "?"):
        assert language._identifier().rank(text) == packed.rank(text)


def test_texts_that_are_encoded_side_by_side_keep_their_order_and_states():
    texts = [encoded(message_pieces("I live in Graz. " * (1 + n % 7) + str(n), "")) for n in range(70)]
    for text, states in zip(texts, states_of_each(texts), strict=True):
        np.testing.assert_array_equal(states, states_of(text))


def test_messages_are_read_together_as_they_are_one_by_one(extractor):
    turns = [
        ("user", "👍"),
        ("user", "My sister Lena lives in Lund.\nno idea why\nI work at Borel."),
        ("assistant", "Shall we use Postgres or SQLite?"),
        ("user", "the second one"),
        ("user", "She speaks Swedish."),
    ]
    at, reader = datetime(2025, 6, 18, tzinfo=UTC), extractor.reader()
    messages = [Message(id=f"m{n}", text=text, at=at, speaker=who) for n, (who, text) in enumerate(turns)]

    def stated(reading):
        return [(each.subject, each.predicate, each.value) for each in reading.statements]

    together = list(map(stated, reader.read(messages, [], Vocabulary())))
    alone = [stated(reader.read([each], messages[:n], Vocabulary())[0]) for n, each in enumerate(messages)]
    assert together == alone
    assert together[1]
    assert together[-1]


def test_reading_leaves_numpy_its_threads(extract):
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        assert extract("I live in Graz.").claims
        assert all(each in threadpool_info() for each in before)
