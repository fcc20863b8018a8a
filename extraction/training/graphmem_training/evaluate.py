"""An exported reader's scores on labelled chats, at several thresholds."""

from collections import defaultdict
from collections.abc import Sequence

from graphmem.embedding.tuned import TunedNetwork
from graphmem_extraction import decoding, network
from graphmem_extraction.stages import CHANGES, overlap
from graphmem_training import corpus
from graphmem_training.labels import Chat, Fact, Span, Turn
from graphmem_training.pairs import Pair

_THRESHOLDS = (0.3, 0.5, 0.7, 0.85, 0.95)


def _overlap(one: Span | None, other: Span | None) -> bool:
    return one == other or overlap(one, other)


def _is_right(value: decoding.Value, fact: Fact) -> bool:
    worded = value.predicates[0] in (network.VERB, network.NOUN) and fact.predicate not in network.PREDICATES
    return (
        _overlap(value.span, fact.value)
        and _overlap(value.subject, fact.subject)
        and (worded or value.predicates[0] == fact.predicate)
        and not {"not", "over"} & (value.flags ^ set(fact.flags))
    )


def _sure(value: decoding.Value) -> float:
    return value.probability * value.of_predicate


def _report(name: str, proposed: Sequence[tuple[float, bool]], found: Sequence[float]) -> None:
    """`proposed` has each proposal's probability and whether it is right, and `found` each label's best."""
    cells = []
    for threshold in _THRESHOLDS:
        right = [each for probability, each in proposed if probability >= threshold]
        recall = sum(each >= threshold for each in found) / max(len(found), 1)
        cells.append(f"{threshold}: {sum(right) / max(len(right), 1):.2f}/{recall:.2f}")
    print(f"{name:22}{len(found):5} labels; precision/recall at {'  '.join(cells)}", flush=True)


def reading(reader: TunedNetwork, chats: Sequence[Chat]) -> None:
    groups: dict[str, list[Turn]] = defaultdict(list)
    for chat in chats:
        source = corpus.source(chat)
        group = source if source in ("brief", "plain") else "written" if "-" in chat.id[:9] else "real"
        groups[group] += [turn for turn in chat.turns if turn.speaker != "assistant"]
    for group, turns in sorted(groups.items()):
        pieces = [network.message_pieces(turn.text, turn.before) for turn in turns]
        read = list(zip(turns, map(decoding.runs, pieces, reader.run(pieces, network.READING)), strict=True))
        runs, statements, values, facts = [], [], [], []
        for turn, found in read:
            labelled = [fact for each in turn.statements for fact in each.facts]
            proposed = [value for run in found for value in run.values]
            runs += [
                (run.probability, any(_overlap(run.span, s.span) for s in turn.statements)) for run in found
            ]
            values += [(_sure(each), any(_is_right(each, fact) for fact in labelled)) for each in proposed]
            for label in (each for each in turn.statements if each.importance > 1):
                statements.append(
                    max((r.probability for r in found if _overlap(r.span, label.span)), default=0)
                )
            for fact in (each for each in labelled if "may" not in each.flags):
                facts.append(max((_sure(each) for each in proposed if _is_right(each, fact)), default=0))
        _report(f"{group} statements", runs, statements)
        _report(f"{group} facts", values, facts)


def linking(reader: TunedNetwork, pairs: Sequence[Pair]) -> None:
    pieces = [pair.example().pieces for pair in pairs]
    weighed = list(
        zip(pairs, map(decoding.weighing, pieces, reader.run(pieces, network.LINKING)), strict=True)
    )
    for group, brief in (("brief", True), ("other", False)):
        some = [(pair, each) for pair, each in weighed if (pair.statement.kind == "?") == brief]
        for name, verdicts in (("changes", CHANGES), ("related", (*CHANGES, "follows", "confirms"))):
            scored = [
                (sum(map(each.verdicts.get, verdicts)), pair.verdict in verdicts) for pair, each in some
            ]
            _report(f"{group} {name}", scored, [probability for probability, right in scored if right])
