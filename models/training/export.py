"""Writes a checkpoint's averaged weights as the two .onnx files of the default method."""

import argparse
import io
import json
import math
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch.utils.flop_counter import FlopCounterMode

import network


def to_onnx(
    model: torch.nn.Module, example: torch.Tensor, axes: dict[str, dict[int, str]]
) -> onnx.ModelProto:
    """`axes` names the input, then the outputs, with the free axes of each."""
    names = list(axes)
    buffer = io.BytesIO()
    torch.onnx.export(
        model.eval(),
        (example,),
        buffer,
        input_names=names[:1],
        output_names=names[1:],
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    return onnx.load_from_string(buffer.getvalue())


def store_as_half(model: onnx.ModelProto) -> None:
    """Halves the file. ONNX Runtime folds the casts when it loads, and computes in 32 bits."""
    for weight in model.graph.initializer:
        if len(weight.dims) == 4:
            name = weight.name
            half = numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(numpy_helper.from_array(half, f"{name}_half"))
            cast = helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)


def save_with_half_weights(model: onnx.ModelProto, file: Path) -> None:
    store_as_half(model)
    onnx.checker.check_model(model)
    onnx.save(model, file)


def line_network_onnx(model: torch.nn.Module) -> onnx.ModelProto:
    axes = {
        "image": {0: "images", 2: "rows", 3: "columns"},
        "row_scores": {0: "images", 2: "cells_down", 3: "cells"},
        "column_scores": {0: "images", 3: "cells"},
    }
    return to_onnx(model, torch.zeros(1, 1, 128, 384), axes)


def multiply_adds(model: torch.nn.Module, example: torch.Tensor) -> int:
    with FlopCounterMode(display=False) as counter:
        model(example)
    return int(counter.get_total_flops()) // 2


def export(checkpoint: Path, folder: Path, ez_odds_factor: float = 1) -> None:
    saved = torch.load(checkpoint, map_location="cpu")
    saved["tracer"]["average"]["column_scores.bias"][0] += math.log(ez_odds_factor)
    folder.mkdir(parents=True, exist_ok=True)
    example, costs = torch.zeros(1, 1, 128, 384), {}
    for name, model in (("locator", network.locator()), ("tracer", network.tracer())):
        model.load_state_dict(saved[name]["average"])
        save_with_half_weights(line_network_onnx(model), folder / f"default_{name}.onnx")
        costs[f"default_{name}.onnx"] = round(multiply_adds(model, example) / example.numel())
    facts = {"steps": saved["step"], "multiply_adds_per_pixel": costs}
    (folder / "default.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("folder", type=Path)
    export(**vars(parser.parse_args()))
