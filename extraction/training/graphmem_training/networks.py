"""The two networks, written once: for training and, through torch's exporter, for use."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertModel

from graphmem.assets.hub import model_file
from graphmem.embedding.pieces import PARTS, SHAPES, tokenizer
from graphmem.embedding.tuned import word_vectors
from graphmem_extraction import network

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_POINTER_WIDTH = 48


def halved() -> torch.autocast:
    """Products in 16 bits: four times as fast where the processor has them, and far slower elsewhere."""
    native = DEVICE == "cuda" or any(
        has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name
    )
    return torch.autocast(DEVICE, torch.bfloat16, enabled=native)


def pretrained(name: str, revision: str | None = None) -> BertModel:
    model_file(name, "model.safetensors", revision)
    folder = model_file(name, "config.json", revision).parent
    # On a CPU dropout takes a quarter of the time, and there is no time for enough epochs to need it.
    dropout = 0.1 * (DEVICE == "cuda")
    return BertModel.from_pretrained(
        folder,
        add_pooling_layer=False,
        dtype=torch.float32,
        attn_implementation="eager",
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )


@torch.no_grad()
def embed(bert: BertModel, texts: Sequence[str]) -> Tensor:
    """Unit vectors, as the default embedder gives them. They choose the hard negatives."""
    ids = [each.ids[:64] for each in tokenizer().encode_batch([text[:1000] for text in texts])]
    vectors = torch.zeros(len(texts), bert.config.hidden_size, device=bert.device)
    for rows in torch.tensor(list(map(len, ids))).argsort().split(64):
        batch = padded([ids[row] for row in rows]).to(bert.device)
        with halved():
            states = bert(batch, attention_mask=batch > 0).last_hidden_state.float()
        vectors[rows] = (states * (batch > 0)[..., None]).sum(1)
    return nn.functional.normalize(vectors)


def padded(rows: Sequence[Sequence[int]], fill: int = 0, length: int = 0) -> Tensor:
    whole = np.full((len(rows), length or max(map(len, rows))), fill)
    for into, row in zip(whole, rows, strict=True):
        into[: len(row)] = row
    return torch.from_numpy(whole)


class Encoder(nn.Module):
    """A BERT that is handed the base model's word vectors, with a part and a shape for each."""

    def __init__(self, bert: BertModel, layers: Sequence[int]) -> None:
        super().__init__()
        width, own = bert.config.hidden_size, bert.embeddings.word_embeddings.weight.detach()
        # Another model's layers expect its own word vectors, to which this is the nearest linear map.
        self.translate = nn.Linear(width, width, bias=False)
        self.translate.weight.data = torch.linalg.lstsq(torch.tensor(word_vectors()).float(), own).solution.T
        bert.embeddings.word_embeddings = None
        bert.encoder.layer = nn.ModuleList(bert.encoder.layer[index] for index in layers)
        self.bert, self.parts, self.shapes = bert, nn.Embedding(PARTS, width), nn.Embedding(SHAPES, width)
        nn.init.zeros_(self.parts.weight)
        nn.init.zeros_(self.shapes.weight)

    def forward(self, words: Tensor, parts: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        marked = self.translate(words) + self.parts(parts) + self.shapes(shapes)
        states = self.bert.embeddings(inputs_embeds=marked, token_type_ids=torch.zeros_like(parts))
        for layer in self.bert.encoder.layer:
            states = layer(states, attention_mask=None if mask is None else -1e4 * ~mask[:, None, None])
        return states


class Reader(nn.Module):
    """It gives logits, by the names in `network.READING` and `network.LINKING`."""

    outputs = (*network.READING, *network.LINKING)

    def __init__(self, bert: BertModel, layers: int) -> None:
        super().__init__()
        width, pointers = bert.config.hidden_size, 2 * len(network.POINTERS)
        self.encoder = Encoder(bert, range(layers))
        self.hidden = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 2 * width), nn.GELU())
        self.sizes = {
            "foreign": 1,
            "verdict": len(network.VERDICTS),
            "statement": 3,
            "category": len(network.CATEGORIES),
            "importance": 3,
            "changes": 1,
            "value": 3,
            "predicate": len(network.PREDICATES),
            "flags": len(network.FLAGS),
            "successor": 2,
            "asks": pointers * _POINTER_WIDTH,
            "offers": pointers * _POINTER_WIDTH,
        }
        self.heads = nn.Linear(2 * width, sum(self.sizes.values()))

    def forward(self, words: Tensor, parts: Tensor, shapes: Tensor, mask: Tensor | None = None) -> dict:
        states = self.heads(self.hidden(self.encoder(words, parts, shapes, mask))).float()
        found = dict(zip(self.sizes, states.split(list(self.sizes.values()), -1), strict=True))
        asks, offers = (
            found.pop(name).unflatten(-1, (-1, _POINTER_WIDTH)).transpose(1, 2) for name in ("asks", "offers")
        )
        # [SEP] has nearly the state of [CLS], which stands for none, so nothing may point at it.
        padding = -1e4 * ((parts == network.Part.SEPARATOR) | (False if mask is None else ~mask))
        return found | {
            "foreign": found["foreign"][:, 0],
            "verdict": found["verdict"][:, 0],
            "pointers": (asks @ offers.transpose(2, 3)).float() / _POINTER_WIDTH**0.5
            + padding[:, None, None],
            "successor": found["successor"].transpose(1, 2) + padding[:, None],
        }

    @staticmethod
    def finish(name: str, logits: Tensor) -> Tensor:
        return logits.sigmoid() if name in ("foreign", "changes", "flags") else logits.softmax(-1)


class Reranker(nn.Module):
    """It gives the log odds that a text answers a question."""

    outputs = ("score",)

    def __init__(self, bert: BertModel, layers: int) -> None:
        super().__init__()
        width, depth = bert.config.hidden_size, bert.config.num_hidden_layers
        self.encoder = Encoder(bert, torch.linspace(0, depth - 1, layers).round().int().tolist())
        # The pretrained model tells the question from the text by their types.
        types = bert.embeddings.token_type_embeddings.weight.detach()
        self.encoder.parts.weight.data[1:] = types[1] - types[0]
        self.heads = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))

    def forward(self, words: Tensor, parts: Tensor, shapes: Tensor, mask: Tensor | None = None) -> dict:
        return {"score": self.heads(self.encoder(words, parts, shapes, mask)[:, :1])[:, 0].float()}

    @staticmethod
    def finish(name: str, logits: Tensor) -> Tensor:
        return logits
