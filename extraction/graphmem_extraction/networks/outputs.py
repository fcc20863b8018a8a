"""What the network's outputs stand for. The order is that of the shipped weights."""

# Two open classes, whose words the reader points at: any verb, and any attribute ("my locker code is").
VERB, ATTRIBUTE = "<verb>", "<attribute>"
_LISTED = """
    lives_in address lives_with stays_at located_in comes_from born_in grew_up_in visited visits time_zone
    name goes_by age birthday pronouns phone_number email speaks is is_a married_to engaged_to dates
    has_partner has_mother has_father has_sister has_brother has_child has_friend has_colleague has_pet
    works_at works_as works_on works_in manager manages on_team member_of salary studies studies_at learns
    knows attends teaches commutes_by allergic_to diagnosed_with takes dose diet weight height doctor likes
    dislikes afraid_of prefers avoids supports owns has uses drives wears plays does watches reads listens_to
    eats drinks subscribes_to bought won experienced wants color insured_with banks_with pays_by price owes
    status priority on_plan owned_by assigned_to deadline scheduled_for version hosted_on runs_on built_with
    depends_on created_by considering rule
"""
PREDICATES = (VERB, ATTRIBUTE, *_LISTED.split())
FLAGS = ("may", "over", "not", "new", "past", "plan", "brief")
# Each is a span of the input. The first piece stands for the speaker, or for none.
POINTERS = ("subject", "scope", "relation")
POINTER_WIDTH = 48
# A pointer tells distances from the value apart up to this many pieces.
REACH = 24
OUTSIDE, BEGIN, INSIDE = range(3)

# What a message does to a stored fact.
VERDICTS = ("leaves", "confirms", "replaces", "ends", "corrects")
