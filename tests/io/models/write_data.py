"""Writes tests/data/models with TensorFlow, and beside each checkpoint the values it was given.

Usage: python write_data.py FOLDER. The .expected.tsv files have the corpus's columns: key, dtype,
shape, and the SHA-256 of the values.
"""

import hashlib
import os
import struct
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.framework import types_pb2

tf1 = tf.compat.v1
random = np.random.default_rng(6)
Row = tuple[str, str, Any]


def values(dtype: Any, shape: tuple[int, ...]) -> Any:
    count = int(np.prod(shape))
    if dtype == tf.string:
        strings = [random.bytes(i * 37 % 150) for i in range(count)]
        return tf.constant(np.array(strings, object).reshape(shape))
    if dtype == tf.bool:
        return tf.constant(random.integers(0, 2, shape).astype(bool))
    numbers = random.integers(0 if dtype.is_unsigned else -8, 8, shape).astype(dtype.as_numpy_dtype)
    if dtype.size > 1:
        numbers = np.frombuffer(random.bytes(count * dtype.size), numbers.dtype).reshape(shape)
    return tf.constant(numbers, dtype)


def expect(path: str, tensors: dict[str, Any]) -> None:
    with open(path + ".expected.tsv", "w") as out:
        out.write("key\tdtype\tshape\tsha256\n")
        for key, tensor in sorted(tensors.items()):
            array = np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)
            data = array.tobytes()
            if tensor.dtype == tf.string:
                data = b"".join(struct.pack("<Q", len(s)) + s for s in array.flat)
            shape = ",".join(map(str, array.shape))
            dtype = types_pb2.DataType.Name(tensor.dtype.as_datatype_enum)
            out.write(f"{key}\t{dtype}\t[{shape}]\t{hashlib.sha256(data).hexdigest()}\n")


def cut(key: str, tensor: Any, *specs: str) -> Iterator[Row]:
    """Rows of (key, shape and slice, values) for SaveV2 and SaveSlices."""
    for spec in specs:
        parts = [
            [int(n) for n in part.split(",")] if part != "-" else None for part in spec.split(":")
        ]
        where = tuple(slice(p[0], p[0] + p[1]) if p else slice(None) for p in parts)
        yield key, " ".join(map(str, tensor.shape)) + " " + spec, tf.constant(tensor.numpy()[where])


def columns(rows: list[Row]) -> list[list[Any]]:
    return [list(column) for column in zip(*rows, strict=True)]


os.makedirs(sys.argv[1], exist_ok=True)
os.chdir(sys.argv[1])

older = "bool float32 float64 half int8 int16 int32 int64 uint8 uint16 complex64 complex128 string"
older += " qint8 quint8 qint32"
newer = "uint32 uint64 bfloat16 qint16 quint16 float8_e5m2 float8_e4m3fn int4 uint4"
old = {name: values(tf.as_dtype(name), (2, 3)) for name in older.split()}
new = old | {name: values(tf.as_dtype(name), (2, 3)) for name in newer.split()}
new |= {
    "scalar": tf.constant(1.5),
    "none": tf.zeros((0, 4)),
    "no_strings": tf.zeros((0,), tf.string),
}

sliced = {"tiles": values(tf.int16, (4, 3, 5)), "words": values(tf.string, (2, 3))}
sliced |= {"long": values(tf.bool, (8300,)), "one_slice": values(tf.float32, (2, 2))}
first = [
    *cut("tiles", sliced["tiles"], "0,1:-:-", "1,3:0,2:0,4"),
    *cut("words", sliced["words"], "-:0,1"),
    *cut("long", sliced["long"], "0,63", "63,1", "64,8128"),
]
second = [
    *cut("tiles", sliced["tiles"], "1,3:0,2:4,1", "1,3:2,1:-"),
    *cut("words", sliced["words"], "-:1,2"),
    *cut("long", sliced["long"], "8192,108"),
    *cut("one_slice", sliced["one_slice"], "0,2:-"),
]


def save(prefix: str, rows: list[Row]) -> None:
    keys, specs, tensors = columns(rows)
    tf.raw_ops.SaveV2(prefix=prefix, tensor_names=keys, shape_and_slices=specs, tensors=tensors)


save("part0/a", first + [(key, "", tensor) for key, tensor in new.items()])
save("part1/a", second)
tf.raw_ops.MergeV2Checkpoints(
    checkpoint_prefixes=["part0/a", "part1/a"], destination_prefix="bundle/ckpt"
)
expect("bundle/ckpt", new | sliced)

os.makedirs("older", exist_ok=True)
for shard, rows in enumerate([first + [(key, "", tensor) for key, tensor in old.items()], second]):
    keys, specs, tensors = columns(rows)
    name = f"older/ckpt-{shard:05}-of-00002"
    tf.raw_ops.SaveSlices(filename=name, tensor_names=keys, shapes_and_slices=specs, data=tensors)
expect("older/ckpt", old | sliced)

scalar = tf.constant([], tf.int32)
lists = [
    tf.raw_ops.TensorListFromTensor(tensor=t, element_shape=scalar) for t in ([1.0, 2.0], [3.0])
]
save("variant/ckpt", [("lists", "", tf.stack(lists))])

# A TensorFlow 2 model: y = x @ kernel + bias, with an asset and two variables of one name.
with tempfile.TemporaryDirectory() as scratch:
    with open(scratch + "/labels.txt", "w") as labels:
        labels.write("cat\ndog\n")
    model = tf.Module()
    model.layer = tf.Module()
    model.layer.w = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], name="dense/kernel")
    model.layer.b = tf.Variable([0.5, -0.5], name="dense/bias")
    model.same_layer = model.layer
    model.counts = {"a/b": tf.Variable(7, name="count"), "c": tf.Variable(8, name="count")}
    model.labels = tf.saved_model.Asset(labels.name)
    predict = tf.function(lambda x: {"y": x @ model.layer.w + model.layer.b})
    signature = predict.get_concrete_function(tf.TensorSpec([None, 3], name="x"))
    tf.saved_model.save(model, "linear", signature)
    os.remove("linear/fingerprint.pb")

# A TensorFlow 1 model in the text format: two meta graphs, a sparse input, and no variables.
builder = tf1.saved_model.Builder("tagged")
for tags in (["serve", "gpu"], ["serve"]):
    with tf1.Session(graph=tf.Graph()) as session:
        ids = tf1.sparse_placeholder(tf.int64, name="ids")
        info = tf1.saved_model.build_tensor_info
        signatures = {
            "_".join(tags): tf1.saved_model.build_signature_def(
                {"ids": info(ids)}, {"out": info(tf.identity(ids.values, name="out"))}, "lookup"
            )
        }
        if len(tags) == 2:
            builder.add_meta_graph_and_variables(session, tags, signatures)
        else:
            builder.add_meta_graph(tags, signatures)
builder.save(as_text=True)
