"""The policy's `blank_secrets`. Every secret here is made up at random when the tests run."""

import json
import random
import string

import pytest

from graphmem import ConflictError, Extraction, Memory, Policy, SentenceTransformerEmbedder
from graphmem.text.secrets import holds_secret
from graphmem.writing.blanking import blank_text

ON, OFF = Policy(), Policy(blank_secrets=False)
BLANK = "\u2588"
RANDOM = random.Random(19)


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(alphabet, k=length))


TOKEN, CARD = f"ghp_{made_up(36)}", "4111111111111111"
PEM = "-----BEGIN {0} KEY-----\n{1}\n{1}\n-----END {0} KEY-----".format("OPENSSH PRIVATE", made_up(64))
SECRETS = [
    TOKEN,
    f"sk-proj-{made_up(48)}",
    f"sk-ant-api03-{made_up(93)}AA",
    f"AIza{made_up(35)}",
    f"hf_{made_up(34, string.ascii_letters)}",
    f"sk_live_{made_up(24)}",
    f"AKIA{made_up(16, string.ascii_uppercase)}",
    f"gmk_{made_up(12, '0123abc')}_{made_up(64, '0123abc')}",
    f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.{made_up(43)}",
    PEM,
    CARD,
    "5555 5555 5555 4444",
    "3782-822463-10005",
]


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:6])
def test_a_secret_is_blanked_wherever_it_stands_and_nothing_else_is(secret):
    for frame in ("{}", "Zoë 🙂 sent {}. Thanks!", "Use this ({}), ok?", "这是{}。", '{{"a": "x\\n{}\\n"}}'):
        assert blank_text(ON, frame.format(secret)) == frame.format(BLANK * len(secret))


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("The password for the wifi is {}.", "hunter2"),
        ('{{"password": "{}"}}', "correct horse"),
        ("DB_PASSWORD={} in prod", "swordfish"),
        ("Authorization: Bearer {}", made_up(40)),
        ("My API key for staging is {}, keep it safe", made_up(32, "0123456789abcdef")),
        ("my key is {}", f"a1B{made_up(29)}"),
        ("postgres://ana:{}@db.internal/shop", made_up(14)),
        ("It starts {} and so on", PEM[:100]),
        ("card {} 12/27", "4242 4242 4242 4242"),
        ("My card number is {}", "4532 1234 5678 9011"),
        ("The wifi password is {}", "Sunflower"),
        ("Password:\n{}", "Sunflower"),
        ("**Password:** {}", "tulip"),
        ("The password for mail.borel.io is {}, thanks", "tulip"),
        ("I changed my password to {}.", "marzipan"),
        ("{} is my password", "hunter22"),
        ("my passphrase is {}", "correct horse battery staple"),
        ("my token is {}", "abc123XYZ"),
        ("I reset my password, the new one is {}", "Maple#Street5"),
        ("| db | password | {} |", "p9Lk2mQ7x"),
        ("https://example.org/data?api_key={}&city=Graz", made_up(32, "0123456789abcdef")),
        ("bolt://user:{}@host", "pw"),
        ("My PIN is {} and the door code is 4821", "7402"),
    ],
)
def test_the_words_around_it_give_a_secret_away(frame, secret):
    assert blank_text(ON, frame.format(secret)) == frame.format(BLANK * len(secret))
    assert holds_secret(frame.format(secret))
    assert not holds_secret(frame.format(BLANK * len(secret)))


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password, and the new password is too short.",
        "My passport number ends in 42. The token limit is 4096, so max_tokens=2000.",
        "Order 4111111111111112 shipped at 1767225600000. Call +43 660 123 4567.",
        "The primary key is 550e8400-e29b-41d4-a716-446655440000.",
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b.",
        "The secret is patience. See https://example.org/docs/token/refresh-guide-for-version-2025",
        "My order number is 4111111111111111, and the passcode for the garage is 4821.",
        "I fixed the token refresh in 3f786850e387550fdab836ed7e6dc881de23001b.",
        "The password hash is argon2id19, and the URL is postgres://user:password@localhost/db",
        "My password manager is Bitwarden. The password is required.",
        "def login(password: str):\n    token = jwt.encode(user2)\n    password = request.form['password']",
        "postgres://user:${DB_PASSWORD}@host and API_KEY=<your-key-here>",
        "We use scikit-learn for task-scheduling-in-2025-and-later.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert blank_text(ON, text) == text


class Witness:
    """An extractor and an embedder that keep all that they are shown."""

    def __init__(self):
        self.seen, self.model = [], SentenceTransformerEmbedder()
        self.name, self.embed_query = self.model.name, self.model.embed_query

    def extract(self, messages, context):
        self.seen += [message.text for message in (*messages, *context.recent)]
        return [Extraction() for _ in messages]

    def embed_documents(self, texts):
        self.seen += texts
        return self.model.embed_documents(texts)


def test_no_secret_is_stored_embedded_or_read(server, namespace, stored_text, tmp_path):
    witness, fact = Witness(), {"subject": "user", "predicate": "uses"}
    metadata = {"ticket": "T-1", "deep": [{"password": "hunter2", "card": int(CARD)}], TOKEN: 1}
    (tmp_path / "notes.md").write_text(f"## {TOKEN}\n- Deploy with {TOKEN}\n")
    (tmp_path / "facts.csv").write_text(f"subject,predicate,object\nBo,pays_with,{CARD}\n")
    call = {"role": "assistant", "tool_calls": [{"name": "login", "arguments": {"with": f"\n{TOKEN}"}}]}

    with Memory(namespace, extractor=witness, embedder=witness) as memory:
        said = memory.add(f"My token is {TOKEN}.", metadata=metadata).episodes[0]
        memory.add([call, {"role": "tool", "content": CARD}])
        memory.add_many([{"content": TOKEN, "facts": [fact | {"object": TOKEN}]}])
        memory.add_fact("user", "has_password", "hunter2", scope=TOKEN, metadata=metadata)
        memory.add_facts([{"subject": TOKEN, "predicate": "opens", "object": int(CARD), "replaces": TOKEN}])
        memory.correct(memory.add_fact(**fact, object="Zed").added[0].id, object=TOKEN)
        memory.update(memory.add("A draft.").episodes[0].id, f"Now with {TOKEN}")
        memory.alias("the deploy key", TOKEN)
        memory.hold(said.id, f"It leaked {TOKEN}")
        memory.set_goals([f"Rotate {TOKEN}"])
        for name in ("notes.md", "facts.csv"):
            memory.import_file(tmp_path / name)

        assert said.text == f"My token is {BLANK * len(TOKEN)}."
        assert [each.id for each in memory.episodes(where={"ticket": "T-1"})] == [said.id]
        assert memory.check().problems == []
    everything = stored_text(namespace) + json.dumps(witness.seen).casefold()
    assert "deploy with" in everything
    assert [secret for secret in (TOKEN.casefold(), CARD, "hunter2") if secret in everything] == []


def test_each_write_says_that_it_blanked(scripted, tmp_path):
    (tmp_path / "facts.csv").write_text("subject,predicate,object\nBo,password,hunter2\n")
    assert scripted.add("Hello.", id="note").warnings == []
    results = [
        scripted.add("My password is hunter2"),
        scripted.add("Hello.", metadata={"api_key": TOKEN}),
        scripted.add_many([{"content": f"Pay with {CARD}"}]),
        scripted.add_fact("user", "wifi_password_is", "correct horse"),
        scripted.update("note", f"Use {TOKEN}"),
        scripted.import_file(tmp_path / "facts.csv"),
    ]
    assert [["blank_secrets=False" in each for each in result.warnings] for result in results] == [[True]] * 6
    assert "'note'" in results[4].warnings[0]


def test_it_can_be_turned_off_and_a_history_can_be_sent_again_once_it_is_on(scripted):
    scripted.configure(policy=OFF)
    assert scripted.add(f"Use {TOKEN}", id="a").episodes[0].text == f"Use {TOKEN}"
    scripted.configure(policy=ON)
    for _ in range(2):
        scripted.add_many({"content": f"Use {TOKEN}", "id": id} for id in "ab")
    assert [TOKEN in each.text for each in scripted.episodes()] == [True, False]


def test_an_id_whose_text_was_blanked_does_not_take_other_text(scripted):
    scripted.add("My password is hunter2", id="secret")
    scripted.add("I met Dorian at noon.", id="erased")
    scripted.forget_entity("Dorian")
    assert (
        scripted.add("I met Dorian at noon.", id="erased").episodes[0].text == f"I met {BLANK * 6} at noon."
    )
    for id, text in (("secret", "I am allergic to nuts."), ("erased", "I met Dorian at dusk.")):
        with pytest.raises(ConflictError, match="another text"):
            scripted.add(text, id=id)


def test_an_export_is_restored_word_for_word_with_a_warning(scripted, tmp_path):
    scripted.configure(policy=OFF)
    scripted.add(f"Use {TOKEN}", id="leak")
    scripted.configure(policy=ON)
    scripted.export_file(tmp_path / "leaky.jsonl")
    target = scripted.for_namespace(f"{scripted.namespace}-copy")
    (warning,) = target.import_file(tmp_path / "leaky.jsonl").warnings
    assert "secret in the episode 'leak'" in warning
    assert target.get("leak").text == f"Use {TOKEN}"
