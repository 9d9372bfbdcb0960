"""Turns Python values into the program's options and files."""

from __future__ import annotations

import inspect
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

File = Union[str, "os.PathLike[str]"]
Settings = Mapping[str, Any]
Array = Union[File, "ArrayLike"]
Inputs = Union[Array, Mapping[str, Array]]


class Call:
    """One call's options. Arrays and models become files in `folder`."""

    def __init__(self, folder: Path, experiment: File | Settings | None, settings: Settings | None):
        self.folder = folder
        self._numbers = itertools.count(1)
        self.text = ""
        self.options: list[str] = []
        if isinstance(experiment, Mapping):
            self.text = self.json(experiment)
            self.options.append("-")
        elif experiment is not None:
            name = os.fspath(experiment)
            self.options.append(f"./{name}" if name.startswith("-") else name)
        self.options += [f"--set={key}={self.json(each)}" for key, each in (settings or {}).items()]

    def json(self, value: object) -> str:
        """JSON is YAML, in which every string stays a string."""

        def plain(item: Any) -> object:
            if isinstance(item, os.PathLike):
                return os.fspath(item)
            if hasattr(item, "shape"):
                return self.file(item) if item.shape else item.item()
            return dict(item) if isinstance(item, Mapping) else list(item)

        return json.dumps(value, default=plain, ensure_ascii=False)

    def vary(self, key: str, values: Iterable[object]) -> None:
        steps = [values] if isinstance(values, str) else values
        self.options.append(f"--vary={key}=" + ",".join(self.json(step) for step in steps))

    def file(self, array: Any, name: str = "array") -> str:
        if isinstance(array, (str, os.PathLike)):
            return str(os.fspath(array))
        import numpy as np

        path = self.folder / f"{name}{next(self._numbers)}.npy"
        np.save(path, array.detach().cpu() if hasattr(array, "detach") else array)
        return str(path)

    def add_values(self, inputs: Inputs | None, labels: Array | None) -> None:
        if isinstance(inputs, Mapping):
            self.options += [f"--inputs={name}={self.file(each)}" for name, each in inputs.items()]
        elif inputs is not None:
            self.options.append(f"--inputs={self.file(inputs, 'inputs')}")
        if labels is not None:
            self.options.append(f"--labels={self.file(labels, 'labels')}")

    def add_workload(self, workload: Any, example: Any, inputs: Inputs | None) -> None:
        if hasattr(workload, "state_dict"):
            workload = self._export(workload, example, inputs)
        if workload is not None:
            # Settings such as workload.params apply to it, so it goes before them.
            self.options.insert(0, f"--set=workload={self.json(workload)}")

    def _export(self, model: Any, example: Any, inputs: Any) -> Path:
        import torch

        if example is None:
            if inputs is None or isinstance(inputs, (Mapping, str, os.PathLike)):
                raise TypeError("a torch.nn.Module needs example=, an input of one sample")
            example = inputs[:1]
        tensors = map(torch.as_tensor, example if isinstance(example, tuple) else (example,))
        path = self.folder / f"{type(model).__name__}.onnx"
        # The newer exporter needs further packages, and older releases do not know the switch.
        has_switch = "dynamo" in inspect.signature(torch.onnx.export).parameters
        torch.onnx.export(
            model,
            tuple(each.float() if each.dtype == torch.float64 else each for each in tensors),
            str(path),
            opset_version=17,
            **({"dynamo": False} if has_switch else {}),
        )
        return path
