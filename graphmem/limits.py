"""The most that one call takes. Each is far above real use; docs/operations.md lists them."""

TEXT_CHARACTERS = 1_000_000
NAME_CHARACTERS = 10_000
ID_CHARACTERS = 1_000
QUERY_CHARACTERS = 100_000
MESSAGES_PER_ADD = 10_000
CHARACTERS_PER_ADD = 10_000_000
METADATA_CHARACTERS = 100_000
METADATA_DEPTH = 32
TOP_K = 1_000
GOALS = 100
# Of imported files. A record is a line of JSON Lines, or an item of a JSON list, such as one conversation.
RECORD_CHARACTERS = 100_000_000
RECORD_DEPTH = 100
FILES_PER_IMPORT = 200_000
UNPACKED_BYTES = 4_000_000_000
# Text packs to between a third and a twentieth of its size.
UNPACKED_RATIO = 200
