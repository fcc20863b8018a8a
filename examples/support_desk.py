"""A support desk with a schema of its own, and one namespace for each customer.

    python examples/support_desk.py

The billing and ticket systems state exact facts, customers write in their own words, and an agent who picks
up a ticket is briefed on what holds now.
"""

import sys

from graphmem import Memory, Policy, Predicate, Schema

SCHEMA = Schema(
    predicates={
        # A customer is on one plan at a time, so a new plan ends the old one.
        "on_plan": Predicate(cardinality="one", synonyms=("subscribed_to", "upgraded_to")),
        "assigned_to": Predicate(cardinality="one", inverse="handles"),
        "status": Predicate(cardinality="one", noun=True),
        "has_enabled": Predicate(cardinality="many", opposite="has_disabled"),
    }
)
# Plans never fade. Chatter about a ticket does, within weeks.
POLICY = Policy(half_life_days=20, predicate_half_life_days={"on_plan": float("inf")})

# The id of each event makes it safe to deliver twice. They need not arrive in order.
EVENTS = [
    ("billing-2", "Borel", "upgraded_to", "Enterprise", "2025-04-01"),
    ("billing-1", "Borel", "subscribed_to", "Starter", "2025-01-10"),
    ("audit-1", "Borel", "has_enabled", "SSO", "2025-04-02"),
    ("audit-2", "Borel", "has_enabled", "webhooks", "2025-04-05"),
    ("audit-3", "Borel", "has_disabled", "webhooks", "2025-05-04"),
    ("desk-1", "ticket 4411", "status", "open", "2025-05-03"),
    ("desk-2", "ticket 4411", "assigned_to", "Mira", "2025-05-03"),
    ("desk-3", "Tomas", "handles", "ticket 4411", "2025-05-05"),
    ("desk-4", "ticket 4411", "status", "escalated", "2025-05-05"),
]


def record(customer: Memory) -> None:
    keys = ("id", "subject", "predicate", "object", "valid_from")
    customer.add_facts(dict(zip(keys, event, strict=True)) for event in EVENTS)
    customer.add(
        "Our webhook deliveries time out after thirty seconds.",
        speaker="Ines",
        at="2025-05-03",
        session="ticket-4411",
        id="mail-1",
    )


def brief(customer: Memory) -> None:
    print("Now:")
    for text in sorted(fact.text for fact in customer.facts("Borel") + customer.facts("ticket 4411")):
        print(f"  {text}")
    (then,) = customer.facts("Borel", "on_plan", as_of="2025-02-15")
    print(f"Plan on the February invoice: {then.object}")
    (owner,) = customer.facts("ticket 4411", "assigned_to")
    print("Handled by:", ", then ".join(fact.object for fact in customer.history(owner.id)))
    (hit,) = customer.search(
        "What is going wrong?", top_k=1, kind="episode", where={"session": "ticket-4411"}
    )
    print(f"In their words: {hit.text}")


def main(desk: str = "example-desk") -> None:
    with Memory(desk, schema=SCHEMA, policy=POLICY) as memory:
        customer = memory.for_namespace(f"{desk}/borel")
        record(customer)
        brief(customer)


if __name__ == "__main__":
    main(*sys.argv[1:2])
