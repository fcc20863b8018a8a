"""One person's memory, dated back from today, since the procedures and the library use the server's time."""

import json
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.cli import main


class Story:
    def __init__(self):
        self.today, self.days = datetime.now(UTC).replace(microsecond=0), None

    def ago(self, days):
        return self.today - timedelta(days=days)

    def clock(self):
        return datetime.now(UTC) if self.days is None else self.ago(self.days)

    def tell(self, memory):
        self.memory, self.namespace, self.ids = memory, memory.namespace, {}

        def state(subject, predicate, object, **options):
            self.ids[object] = memory.add_fact(subject, predicate, object, **options).added[0].id

        def move(city):
            home = {"subject": "user", "predicate": "lives_in", "object": city}
            return memory.add(f"I live in {city}.", id=city.lower(), facts=[home]).added[0].id

        self.days = 400
        self.ids["Porto"] = move("Porto")
        state("user", "lives_in", "Coimbra", valid_to="2015-01-01")
        state("user", "likes", "green tea")
        state("user", "owns", "kayak")
        self.days = 300
        memory.access(self.ids["green tea"])
        self.days = 100
        state("user", "plays", "chess")
        state("user", "speaks", "Czech")
        memory.pin(self.ids["Czech"])
        self.days = 20
        state("user", "has_sister", "Zoë")
        state("Zoë", "resides in", "Paris")
        state("Paris", "lives_in", "Nice")
        self.ids["Borel"] = memory.add_fact("Borel", "employs", "Zoë").added[0].id
        self.ids["marriage"] = memory.add_fact("Bo", "married_to", "Zoë").added[0].id
        memory.alias("Zoë", "Dr Weiß")
        self.days = 3
        self.ids["Graz"] = move("Graz")
        state("user", "likes", "jazz")
        self.days = 2
        memory.weaken(self.ids["jazz"], "wrong")
        memory.access(self.ids["green tea"])
        memory.access(self.ids["Graz"])
        state("user", "owns", "bicycle", valid_from=self.ago(60))
        state("user", "works_at", "Helix", valid_from=self.ago(-30))
        self.days = 0
        memory.decay_tick()
        self.days = None


@pytest.fixture(scope="session")
def story(server):
    """Tests only read it."""
    told = Story()
    with Memory(f"story-{uuid.uuid4().hex}", clock=told.clock) as memory:
        told.tell(memory)
        yield told


@pytest.fixture
def run(capsys):
    """Runs `graphmem ARGUMENTS`. Gives what it printed, parsed if JSON, or its message if it should fail."""

    def run(*arguments, code=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            main([str(each) for each in arguments])
        out, error = capsys.readouterr()
        assert exit.value.code == code, error
        if code:
            assert out == ""
            return error
        return json.loads(out) if "--json" in arguments else out

    return run
