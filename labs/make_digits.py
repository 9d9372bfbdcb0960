"""Draws the digits in digits/, and trains the network that reads them.

The images are synthetic: seven-segment figures on 8x8 pixels, shifted, dimmed and with noise added.
Each label is the digit that was drawn. Run this in its own folder.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The rows and columns of the segments a to g, in a figure of 7x5 pixels.
SEGMENTS: dict[str, tuple[int | slice, int | slice]] = {
    "a": np.s_[0, :],
    "b": np.s_[:4, 4],
    "c": np.s_[3:, 4],
    "d": np.s_[6, :],
    "e": np.s_[3:, 0],
    "f": np.s_[:4, 0],
    "g": np.s_[3, :],
}
DIGITS = ["abcdef", "bc", "abged", "abgcd", "fgbc", "afgcd", "afgedc", "abc", "abcdefg", "abfgcd"]
WIDTHS = [64, 64, 32, 10]
RANDOM = np.random.default_rng(1)


def draw(count: int) -> tuple[Floats, NDArray[np.int64]]:
    labels = RANDOM.integers(10, size=count)
    images = RANDOM.normal(0, 0.22, (count, 8, 8))
    for image, label in zip(images, labels, strict=True):
        figure = np.zeros((7, 5))
        for segment in DIGITS[label]:
            figure[SEGMENTS[segment]] = RANDOM.uniform(0.5, 1)
        top, left = RANDOM.integers(2), RANDOM.integers(4)
        image[top : top + 7, left : left + 5] += figure
    return images.reshape(count, 64), labels


def train(steps: int) -> tuple[list[Floats], list[Floats]]:
    """Stochastic gradient descent on the cross-entropy, with weight decay."""
    shapes = list(pairwise(WIDTHS))
    weights = [RANDOM.normal(0, (2 / k) ** 0.5, (k, n)) for k, n in shapes]
    biases = [np.zeros(n) for _, n in shapes]
    for step in range(steps):
        rate = 0.15 * (1 - step / steps)
        images, labels = draw(32)
        layers = [images]
        for weight, bias in zip(weights, biases, strict=True):
            sums = layers[-1] @ weight + bias
            layers.append(sums if bias is biases[-1] else np.maximum(sums, 0))
        slope = np.exp(layers[-1] - layers[-1].max(axis=1, keepdims=True))
        slope = (slope / slope.sum(axis=1, keepdims=True) - np.eye(10)[labels]) / len(labels)
        for index in reversed(range(len(weights))):
            before = slope @ weights[index].T * (layers[index] > 0)
            weights[index] -= rate * (layers[index].T @ slope + 1e-3 * weights[index])
            biases[index] -= rate * slope.sum(axis=0)
            slope = before
    return weights, biases


def main() -> None:
    for number, (weight, bias) in enumerate(zip(*train(8000), strict=True), start=1):
        np.save(f"digits/w{number}.npy", weight.astype(np.float32))
        np.save(f"digits/b{number}.npy", bias.astype(np.float32))
    images, labels = draw(400)
    np.save("digits/images.npy", images.astype(np.float16))
    np.save("digits/labels.npy", labels.astype(np.int8))


if __name__ == "__main__":
    main()
