"""Writes a sentence-transformers model as a folder that Kedge can load. Usage: convert_encoder.py NAME FOLDER"""

import sys
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer


class Tokens(torch.nn.Module):
    """The transformer alone, since Kedge does the pooling."""

    def __init__(self, transformer: torch.nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        # Kedge never pads, so there is no mask.
        states: torch.Tensor = self.transformer(input_ids=input_ids).last_hidden_state
        return states


def convert(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    model.save(str(folder), create_model_card=False)
    (folder / "onnx").mkdir(exist_ok=True)
    axes = {0: "passages", 1: "tokens"}
    torch.onnx.export(
        Tokens(model[0].get_submodule("auto_model")).eval(),
        (torch.ones((2, 8), dtype=torch.int64),),
        folder / "onnx" / "model.onnx",
        input_names=["input_ids"],
        output_names=["last_hidden_state"],
        dynamic_axes={"input_ids": axes, "last_hidden_state": axes},
        opset_version=14,
        dynamo=False,
    )


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
