"""What the training of both networks shares: the command line, batches, the loop and the export."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import word_vectors
from graphmem_training.networks import DEVICE, Reader, Reranker, halved, padded

_MASK, _MASKED, _LOWERED = 103, 0.03, 0.15
_CHECKPOINT_SECONDS = 300
T = TypeVar("T")


def options(
    description: str | None, out: Path, *, layers: int, epochs: float, rate: float
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("wild", type=Path, nargs="?", help="the folder of real text")
    parser.add_argument("--out", type=Path, default=out)
    parser.add_argument("--layers", type=int, default=layers)
    parser.add_argument("--epochs", type=float, default=epochs)
    parser.add_argument("--rate", type=float, default=rate)
    parser.add_argument("--share", type=float, default=1.0, help="train on this share of the chats")
    parser.add_argument("--checkpoint", type=Path, help="a file to save to, and to resume from")
    parser.add_argument("--start", type=Path, help="an exported network to go on from")
    random.seed(0)
    torch.manual_seed(0)
    return parser.parse_args()


def batches(examples: Sequence[T], size: int, length: Callable[[T], int]) -> Iterator[list[T]]:
    """Shuffled anew for ever, with examples of like length together."""
    while True:
        ordered = sorted(examples, key=lambda each: length(each) * random.uniform(0.95, 1.05))
        found = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        yield from random.sample(found, len(found))


@cache
def _word_vectors() -> Tensor:
    return torch.tensor(word_vectors()).float().to(DEVICE)


def run(model: nn.Module, texts: Sequence[Pieces]) -> dict[str, Tensor]:
    """In training a few pieces are masked, and some texts lose their capitals."""
    ids, parts, shapes = (
        padded([getattr(each, name) for each in texts]).to(DEVICE) for name in ("ids", "parts", "shapes")
    )
    mask = ids > 0
    if model.training:
        ids = ids.masked_fill((torch.rand(ids.shape, device=DEVICE) < _MASKED) & (ids > _MASK), _MASK)
        shapes = shapes - shapes % 3 * (torch.rand(len(ids), 1, device=DEVICE) < _LOWERED)
    return model(_word_vectors()[ids], parts, shapes, mask)


def fit(
    model: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, checkpoint: Path | None
) -> None:
    """AdamW, warmed up and then brought down in a straight line. What is new learns faster."""
    model.to(DEVICE).train()
    old = {each for name, each in model.named_parameters() if ".bert." in name or ".translate." in name}
    groups = [
        {"params": [each for each in model.parameters() if each in old], "lr": rate},
        {"params": [each for each in model.parameters() if each not in old], "lr": 5 * rate},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * steps + 1), 1 - step / (steps + 1))
    )
    saved = (model, optimiser, schedule)
    if checkpoint and checkpoint.exists():
        for each, state in zip(saved, torch.load(checkpoint, map_location=DEVICE), strict=True):
            each.load_state_dict(state)
    began = last_saved = time.monotonic()
    for step in range(schedule.last_epoch, steps):
        with halved():
            current = loss()
        current.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(
                f"step {step} of {steps}: {current.item():.3f}, {time.monotonic() - began:.0f} s", flush=True
            )
        if checkpoint and (time.monotonic() - last_saved > _CHECKPOINT_SECONDS or step == steps - 1):
            torch.save([each.state_dict() for each in saved], checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            last_saved = time.monotonic()
    model.eval()


class Finished(nn.Module):
    """A network as it is used: on one text, giving probabilities."""

    def __init__(self, model: Reader | Reranker) -> None:
        super().__init__()
        self.model = model

    def forward(self, words: Tensor, parts: Tensor, shapes: Tensor) -> tuple[Tensor, ...]:
        logits = self.model(words, parts, shapes)
        return tuple(self.model.finish(name, logits[name]) for name in self.model.outputs)


def export(model: Reader | Reranker, out: Path) -> None:
    """To ONNX, with its matrices in 8 bits."""
    marks, length = torch.zeros(1, 9, dtype=torch.long), torch.export.Dim("length", min=2, max=511)
    example = torch.zeros(1, 9, word_vectors().shape[1]), marks, marks.clone()
    program = torch.onnx.export(
        Finished(model).cpu().eval(),
        example,
        output_names=model.outputs,
        dynamic_shapes=[{1: length}] * 3,
        opset_version=20,
        verbose=False,
    )
    # The exporter notes where each operator came from, by the paths of this machine.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    for value in (*program.model.graph.inputs, *program.model.graph.outputs):
        value.metadata_props.clear()
    program.model.graph.metadata_props.clear()
    out.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        program.save(f"{folder}/whole.onnx")
        # Half of the range, since a processor without VNNI would overflow on more.
        quantize_dynamic(f"{folder}/whole.onnx", out, ["MatMul"], per_channel=True, reduce_range=True)


@torch.no_grad()
def start_from(model: Reader | Reranker, exported: Path) -> None:
    """The reverse of `export`. It leaves the matrices unnamed, but numbers them in the order of their use."""
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each))
        for each in onnx.load(exported).graph.initializer
    }
    rounded = [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]
    rounded.sort(key=lambda name: int(name.rpartition("_")[2]))
    matrices = [f"{name}.weight" for name, each in model.named_modules() if isinstance(each, nn.Linear)]
    for matrix, name in zip(matrices, rounded, strict=True):
        stored[f"model.{matrix}"] = (stored[f"{name}_quantized"] * stored[f"{name}_scale"]).T
    model.load_state_dict({name: stored[f"model.{name}"] for name in model.state_dict()})
