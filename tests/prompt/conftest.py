import pytest


@pytest.fixture
def say(scripted, script):
    """Adds a message with scripted claims. A claim's `quote` may be given as its words."""

    def add(at, text, *claims, **options):
        def located(claim):
            words = claim.get("quote", text)
            return claim | {"quote": (text.index(words), text.index(words) + len(words))}

        return scripted.add(script.say(text, *map(located, claims)), at=at, **options)

    return add


class Claims:
    """Short ways to write what `say` takes."""

    @staticmethod
    def fact(predicate, object, subject="user", **more):
        return {"subject": subject, "predicate": predicate, "object": object, **more}

    @classmethod
    def note(cls, words, category="lasting", **more):
        return cls.fact("noted", words, category=category, quote=words, **more)

    @classmethod
    def on(cls, words, kind, **more):
        """A stop, a retraction or a follow of the note with these words."""
        return cls.fact("noted", words, kind=kind, **more)


@pytest.fixture
def claim():
    return Claims
