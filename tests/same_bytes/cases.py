"""Seeded experiments over all features. A case is some files and the commands to run on them."""

import json
import random
from pathlib import Path

import numpy as np

SMALL_WORKLOADS = ["lenet5", "kws", "autoencoder", "housing", "dcgan", "mobilenet_v2", "resnet18"]
LARGE_WORKLOADS = ["resnet50", "bert_base", "gpt2", "lstm", "vit_b", "alexnet", "mobilenet_v1"]
PRESETS = ["default", "datacentre", "eyeriss", "fpga", "gemmini", "textbook", "tpu_v1"]
FIXED_POINT = {"input": {"bits": 12, "frac": 6}, "weight": {"bits": 8, "frac": 5}}


class Case:
    def __init__(self, seed, folder, models):
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.folder = folder
        self.models = models
        self.integers = False

    def pick(self, *choices):
        return self.random.choice(choices)

    def between(self, least, most):
        return self.random.randint(least, most)

    def chance(self, share):
        return self.random.random() < share

    def save(self, name, *shape):
        values = self.numbers.normal(size=shape).astype(np.float32)
        np.save(self.folder / name, (values * 2).astype(np.int8) if self.integers else values / 2)
        return name

    def machine(self, side, least_bytes):
        def size():
            if self.chance(0.15):
                return "unbounded"
            return (least_bytes * self.between(2, 6) // 2) << self.pick(0, 0, 1, 2, 4)

        device = self.pick("ideal", "fixed", "ddr4_3200", "ddr3_1600", "hbm2", "lpddr4_2400")
        dram = {"device": device, "channels": self.between(1, 3)}
        if device == "fixed":
            dram |= {
                "bytes_per_cycle": self.pick(0.7, 4, 32),
                "latency_cycles": self.between(0, 50),
            }
        switches = ["double_buffering", "keep_on_chip", "overlap_layers", "pack_groups"]
        return {
            "array": {
                "rows": self.between(max(1, side // 4), side),
                "cols": self.between(max(1, side // 4), side),
                "dataflow": self.pick("ws", "os", "is", "best"),
                "drain": self.pick("shift", "direct"),
                "overlap_folds": self.chance(0.7),
                "zero_gating": self.chance(0.3),
            },
            "scratchpad": {"input": size(), "weight": size(), "output": size()},
            "dram": dram,
            "controller": {"window": self.pick(48, 48, 48, 1, 2, 5)},
            "mapping": {switch: self.chance(0.8) for switch in switches}
            | {"objective": self.pick("latency", "latency", "latency", "energy", "edp")},
        }

    def add_features(self, experiment, with_values):
        experiment["batch"] = self.pick(1, 1, 2, 3)
        if self.chance(0.3):
            experiment["cores"] = self.between(2, 7)
            experiment["mapping"]["split"] = self.pick("auto", "auto", "m", "n", "k", "batch")
            experiment["interconnect"] = {"bytes_per_cycle": self.pick("auto", 3)}
        sparsity = experiment["sparsity"] = {}
        if self.chance(0.25):
            sparsity["compression"] = self.pick("bitmap", "run_length")
            sparsity["density"] = {"weight": self.pick(1, 0.4), "activation": self.pick(1, 0.3)}
        feature = self.pick("none", "none", "none", "explicit", "winograd", "sparse", "training")
        if feature in ("explicit", "winograd"):
            experiment["lowering"] = feature
        if feature == "sparse":
            sparsity |= {"pattern": self.pick("dense", "2:4", "1:4", "3:4", "1:2"), "prune": True}
            if self.chance(0.5):
                sparsity["block"] = self.pick("auto", "4x2", "8x5")
                sparsity.setdefault("density", {})["blocks"] = self.pick(0.3, 0.6)
        if feature == "training":
            experiment |= {"mode": "training", "lowering": self.pick("implicit", "explicit")}
            if with_values:
                experiment |= {"precision": "fp32", "training": {"learning_rate": 0.001}}
            elif self.chance(0.4):
                experiment["chips"] = self.between(2, 4)

    def weights(self, layer, index, *shape):
        layer["weights"] = self.save(f"w{index}.npy", *shape)
        filters = shape[-1] if len(shape) == 2 else shape[0]
        layer["bias"] = self.save(f"b{index}.npy", filters) if self.chance(0.6) else False
        if self.integers:
            layer["scale"] = 0.05
        if self.chance(0.6):
            layer["activation"] = self.pick("relu", "relu", "tanh", "gelu")
        return layer

    def image_network(self):
        """Gives the layers, the shape of a sample, and the number of outputs."""
        channels, side = self.between(1, 12), self.between(4, 14)
        shape = (channels, side, side)
        layers = [{"type": "input", "input": {"channels": channels, "height": side, "width": side}}]
        for index in range(self.between(1, 4)):
            layers[-1].setdefault("name", f"before{index}")
            kind = self.pick("conv", "conv", "conv", "depthwise", "pool", "residual", "concat")
            if kind == "pool":
                layers.append({"type": self.pick("max_pool", "avg_pool"), "kernel": min(2, side)})
                side = max(1, side // 2)
                continue
            before = layers[-1]["name"]
            groups = channels if kind == "depthwise" else 1
            filters = channels if kind in ("depthwise", "residual") else self.between(1, 20)
            kernel = self.pick(1, 3, 3, 5)
            stride = self.pick(1, 1, 2) if kind in ("conv", "depthwise") else 1
            conv = {"type": "conv", "name": f"c{index}", "filters": filters, "groups": groups}
            conv |= {"kernel": kernel, "stride": stride, "padding": kernel // 2}
            layers.append(self.weights(conv, index, filters, channels // groups, kernel, kernel))
            if kind in ("residual", "concat"):
                join = "add" if kind == "residual" else "concat"
                layers.append({"type": join, "from": [before, f"c{index}"]})
            channels = filters + (channels if kind == "concat" else 0)
            side = (side - 1) // stride + 1
        outputs = self.between(2, 12)
        last = {"type": "fc", "outputs": outputs}
        layers.append(self.weights(last, "last", channels * side * side, outputs))
        return layers, shape, outputs

    def token_network(self):
        heads = self.between(1, 4)
        features = heads * self.pick(4, 8, 12)
        shape = {"tokens": self.between(1, 24), "features": features}
        attention = {"type": "attention", "heads": heads, "causal": self.chance(0.5)}
        choices = [
            attention,
            attention | {"cached": self.between(1, 40)},
            {"type": self.pick("layer_norm", "rms_norm", "softmax", "gelu")},
            {"type": self.pick("lstm", "gru", "rnn"), "hidden": features},
            {"type": "fc", "outputs": features},
        ]
        layers = [self.pick(*choices) for _ in range(self.between(1, 4))]
        return [{"type": "input", "input": shape}, *layers]

    def gemm(self, most):
        sizes = {dim: self.between(1, most) for dim in "mkn"}
        return {"name": "g", "type": "gemm"} | sizes

    def write(self, experiment):
        (self.folder / "x.yaml").write_text(json.dumps(experiment))

    def timed(self):
        experiment = self.machine(12, 512)
        experiment["precision"] = self.pick("int8", "int8", "int4", "int16", "bf16", FIXED_POINT)
        experiment["detail"] = self.pick("event", "event", "register")
        experiment["workload"] = self.pick(
            lambda: self.image_network()[0],
            self.token_network,
            lambda: [self.gemm(150) | {"groups": self.pick(1, 1, 5)}],
        )()
        self.add_features(experiment, False)
        self.write(experiment)
        return [
            "run x.yaml --json --trace t.json --save-commands c.txt",
            self.pick("explain x.yaml", "explain x.yaml", "run x.yaml --out o", "inspect x.yaml"),
        ]

    def with_values(self):
        experiment = self.machine(9, 512)
        experiment["precision"] = self.pick("int8", "int16", "fp32", "fp32", "bf16", FIXED_POINT)
        experiment["detail"] = self.pick("event", "register")
        self.add_features(experiment, True)
        self.integers = experiment["precision"] in ("int8", "int16")
        experiment["workload"], shape, outputs = self.image_network()
        samples = 2 * experiment["batch"]
        self.save("x.npy", samples, *shape)
        self.integers = False
        self.save("l.npy", samples, outputs)
        self.write(experiment)
        return ["run x.yaml --json --inputs x.npy --labels l.npy --save-outputs y.npy"]

    def whole_network(self):
        if self.chance(0.5):
            experiment = self.machine(48, 32768) | {"workload": self.pick(*SMALL_WORKLOADS)}
        else:
            experiment = {"base": self.pick(*PRESETS), "mapping": {}}
            experiment["workload"] = self.pick(*SMALL_WORKLOADS, *LARGE_WORKLOADS)
        self.add_features(experiment, False)
        self.write(experiment)
        return ["run x.yaml --json"]

    def onnx_model(self):
        model = self.pick(*self.models)
        experiment = self.machine(32, 16384) | {"workload": str(model)}
        inputs = model.with_suffix(".inputs.npy")
        self.add_features(experiment, inputs.exists())
        self.write(experiment)
        if not inputs.exists():
            return ["run x.yaml --json"]
        np.save(self.folder / "x.npy", np.load(inputs)[: 2 * experiment["batch"]])
        return ["run x.yaml --json --inputs x.npy --save-outputs y.npy"]

    def written_commands(self):
        experiment = self.machine(8, 256) | {"workload": [self.gemm(40)]}
        if self.chance(0.5):
            experiment["workload"] = self.image_network()[0][:2]
        elif self.chance(0.5):
            pin = {"order": self.pick("kmn", "mkn", "nkm"), "tile": {"k": self.between(1, 9)}}
            experiment["mapping"]["layers"] = {"g": pin}
        self.write(experiment)
        return [
            "run x.yaml --json --save-commands c.txt",
            "run x.yaml --json --commands c.txt --trace t.json",
            "explain x.yaml --commands c.txt",
        ]

    def classroom(self):
        experiment = self.machine(5, 4096) | {"workload": [self.gemm(7)]}
        self.write(experiment)
        return [
            "run x.yaml --vcd a.vcd",
            self.pick(
                "animate x.yaml --text",
                "testbench x.yaml --out tb",
                "sweep x.yaml --vary array.rows=2,3 --vary array.dataflow=ws,os --out s",
            ),
        ]

    def commands(self):
        kinds = [self.timed] * 8 + [self.with_values] * 6 + [self.whole_network] * 2
        kinds += [self.written_commands, self.classroom] + [self.onnx_model] * bool(self.models)
        return self.pick(*kinds)()


def models_under(*folders):
    return sorted(model for folder in folders for model in Path(folder).resolve().rglob("*.onnx"))
