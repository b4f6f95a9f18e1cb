"""Has the tool read what TensorFlow writes, and compares that with what TensorFlow reads."""

import base64
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from google.protobuf import json_format
from programs import tool

tf1 = tf.compat.v1


def exported(*arguments: str) -> Any:
    tool("tensors", *arguments, "-o", "exported.npy")
    return np.load("exported.npy")


def safetensors_floats(path: str) -> dict[str, Any]:
    data = Path(path).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        key: np.frombuffer(data[start:][slice(*entry["data_offsets"])], "<f4")
        .reshape(entry["shape"])
        .tolist()
        for key, entry in json.loads(data[8:start]).items()
    }


class Models(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        """Has this TensorFlow write the ordinary tests' files anew."""
        script = Path(__file__).resolve().parents[1] / "io/models/write_data.py"
        # oneDNN is on by default only for some CPUs, and its fusions give the shapes below -1.
        environment = {**os.environ, "TF_ENABLE_ONEDNN_OPTS": "1"}
        subprocess.run([sys.executable, script, "models"], check=True, env=environment)

    def test_a_keras_export(self) -> None:
        layers = keras.layers
        model = keras.Sequential(
            [
                keras.Input((8, 8, 1)),
                layers.Conv2D(4, 3),
                layers.BatchNormalization(),
                layers.Flatten(),
                layers.Dense(4, name="dense"),
            ]
        )
        model.export("exported", verbose=False)
        np.testing.assert_array_equal(exported("exported", "dense/kernel"), model.layers[-1].kernel)
        self.assertIn(
            f"Variables: {len(model.weights)} tensors, {model.count_params():,} parameters",
            tool("inspect", "exported").decode(),
        )
        weights = {weight.path: weight.numpy().tolist() for weight in model.weights}
        tool("tensors", "exported", "--names", "-o", "names.safetensors")
        self.assertEqual(safetensors_floats("names.safetensors"), weights)
        tool("tensors", "exported", "-o", "keys.safetensors")
        self.assertCountEqual(safetensors_floats("keys.safetensors").values(), weights.values())

    def test_variables_that_are_alike(self) -> None:
        for path in ("models/twins", "models/alike"):
            self.assertIn(b"4 tensors, 4 parameters", tool("inspect", path))

    def test_a_model_without_variables(self) -> None:
        keys = [
            row.split("\t")[0] for row in tool("tensors", "models/constant").decode().split("\n")
        ]
        (factors,) = (key for key in keys if key.endswith(":factors"))
        self.assertEqual(exported("models/constant", factors).tolist(), [2, 3])

    def test_an_asset_with_a_colon(self) -> None:
        Path("x:y.txt").write_text("words\n")
        module = tf.Module()
        module.words = tf.saved_model.Asset("x:y.txt")
        tf.saved_model.save(module, "with_asset")
        loaded = tf.saved_model.load("with_asset").words.asset_path
        self.assertEqual(tf.io.read_file(loaded).numpy(), b"words\n")
        self.assertIn(b" x:y.txt\n", tool("inspect", "with_asset"))

    def test_bools_above_one(self) -> None:
        restored = tf.train.load_checkpoint("models/bools/ckpt").get_tensor("mask")
        self.assertEqual(restored.view(np.uint8).max(), 255)
        self.assertEqual(exported("models/bools", "mask").tolist(), restored.tolist())

    def test_input_shapes_below_minus_one(self) -> None:
        fused = tf1.GraphDef.FromString(Path("models/fused.pb").read_bytes())
        self.assertRegex(str(fused), "size: -[2-9]")
        with tf.Graph().as_default():
            tf.import_graph_def(fused)
        self.assertEqual(tool("check", "models/fused.pb"), b"")

    def test_a_tensorflow_js_model_imports_and_runs(self) -> None:
        graph = tf1.GraphDef.FromString(tool("convert", "models/web", "--to", "binary"))
        with tf.Graph().as_default(), tf1.Session() as session:
            tf.import_graph_def(graph, name="")
            y, long, words = session.run(["y:0", "long:0", "words:0"], {"x:0": [[1, 2]]})
        self.assertEqual((y.tolist(), long, words[1]), ([[7.5, 6]], -7, "café".encode()))


def as_shown(value: Any) -> Any:
    """What the readable form has for a part of NumPy's `tolist()`."""
    if isinstance(value, list):
        return [as_shown(each) for each in value]
    if isinstance(value, complex):
        return as_shown([value.real, value.imag])
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return {"base64": base64.b64encode(value).decode()}
    if isinstance(value, float) and not np.isfinite(value):
        return json.dumps(value)
    return value


class ReadableTensors(unittest.TestCase):
    def assert_shown(self, proto: Any) -> None:
        Path("tensor.pb").write_bytes(proto.SerializeToString())
        dtype = tf.as_dtype(proto.dtype)
        array = np.asarray(tf.io.parse_tensor(proto.SerializeToString(), dtype).numpy())
        if dtype.is_floating:
            array = array.astype(np.float64)
        narrow = dtype.real_dtype.is_floating and dtype.real_dtype != tf.float64
        flags = ("--type", "TensorProto", "--readable", "--max-values", "all")
        real = (lambda text: float(np.float32(text))) if narrow else None
        shown = json.loads(tool("convert", "tensor.pb", *flags), parse_float=real, parse_int=real)
        self.assertEqual(shown["shape"], list(array.shape))
        self.assertEqual(shown["values"], as_shown(array.tolist()))

    def test_every_value_of_the_narrow_dtypes(self) -> None:
        names = "int4 uint4 int8 uint8 int16 uint16 qint8 quint8 qint16 quint16"
        for name in (names + " float8_e5m2 float8_e4m3fn half bfloat16").split():
            with self.subTest(name):
                dtype = tf.as_dtype(name)
                size = np.dtype(dtype.as_numpy_dtype).itemsize
                bits = np.arange(256**size, dtype=f"<u{size}")
                proto = tf.make_tensor_proto(bits.reshape(4, 2, -1))
                proto.dtype = dtype.as_datatype_enum
                self.assert_shown(proto)

    def test_lists_that_are_shorter_than_their_shapes(self) -> None:
        reals = [0.1, -np.inf, np.nan, 3]
        for values, names in (
            (reals, "half bfloat16 float32 float64 complex64 complex128"),
            ([1, 100, 7], "int8 uint8 int16 uint16 int32 uint32 int64 uint64"),
            ([True, False, True], "bool"),
            (["é".encode(), b"\xff", b""], "string"),
        ):
            for name in names.split():
                with self.subTest(name):
                    self.assert_shown(tf.make_tensor_proto(values, name, [3, 70]))
                    self.assert_shown(tf.make_tensor_proto(values[0], name))


class WideMessages(unittest.TestCase):
    def test_a_sequence_example_with_20000_context_values(self) -> None:
        many_values, many_features = tf.train.SequenceExample(), tf.train.SequenceExample()
        many_values.context.feature["words"].bytes_list.value.extend([b"a"] * 20_000)
        for i in range(20_000):
            many_features.context.feature[f"f{i}"].int64_list.value.append(i)
        for example in (many_values, many_features):
            example.feature_lists.feature_list["steps"].feature.add().int64_list.value.append(7)
            Path("wide.pb").write_bytes(example.SerializeToString())
            with tf.io.TFRecordWriter("wide.tfrecord") as writer:
                writer.write(example.SerializeToString())
            for printed in (tool("convert", "wide.pb"), tool("records", "wide.tfrecord")):
                self.assertTrue(json_format.Parse(printed, tf.train.SequenceExample()) == example)

    def test_a_graph_of_20000_no_ops(self) -> None:
        with tf.Graph().as_default() as graph:
            for _ in range(20_000):
                tf.no_op()
        Path("no_ops.pb").write_bytes(graph.as_graph_def().SerializeToString())
        printed = json_format.Parse(tool("convert", "no_ops.pb"), tf1.GraphDef())
        self.assertTrue(printed == graph.as_graph_def())


def example_of(value: bytes) -> Any:
    example = tf.train.Example()
    example.features.feature["value"].bytes_list.value.append(value)
    return example


class CompressedRecords(unittest.TestCase):
    # Enough for several of Snappy's blocks, and for matches across any window.
    examples = [example_of(b"row %d " % i * (i % 100)) for i in range(2000)]

    def assert_holds(self, path: str, examples: list[Any]) -> None:
        lines = tool("records", path).splitlines()
        self.assertTrue([json_format.Parse(line, tf.train.Example()) for line in lines] == examples)

    def test_snappy(self) -> None:
        records = tf.data.Dataset.from_tensor_slices([x.SerializeToString() for x in self.examples])
        tf.data.experimental.TFRecordWriter("snappy.tfrecord", "SNAPPY").write(records)
        self.assertLess(Path("snappy.tfrecord").stat().st_size, 200_000)
        self.assert_holds("snappy.tfrecord", self.examples)

    def test_zlib_with_each_window_size(self) -> None:
        for bits in range(9, 16):
            with self.subTest(bits=bits):
                options = tf.io.TFRecordOptions("ZLIB", window_bits=bits)
                with tf.io.TFRecordWriter("window.tfrecord", options) as writer:
                    for example in self.examples:
                        writer.write(example.SerializeToString())
                self.assertEqual(Path("window.tfrecord").read_bytes()[0] >> 4, bits - 8)
                self.assert_holds("window.tfrecord", self.examples)

    def test_one_gzipped_mask(self) -> None:
        for dtype in (np.uint8, np.float32, np.float64):
            with self.subTest(dtype=dtype):
                mask = np.zeros((256, 256, 160), dtype)
                mask[100:120, 100:120, 70:90] = 1
                example = example_of(mask.tobytes())
                with tf.io.TFRecordWriter("mask.tfrecord.gz", "GZIP") as writer:
                    writer.write(example.SerializeToString())
                self.assert_holds("mask.tfrecord.gz", [example])

    def test_one_gzipped_mask_as_a_list_of_integers(self) -> None:
        mask = np.zeros((256, 256, 160), np.int64)
        mask[100:120, 100:120, 70:90] = 1
        example = tf.train.Example()
        example.features.feature["mask"].int64_list.value.extend(mask.ravel().tolist())
        with tf.io.TFRecordWriter("list.tfrecord.gz", "GZIP") as writer:
            writer.write(example.SerializeToString())
        printed = json.loads(tool("records", "list.tfrecord.gz", "--int64-as-numbers"))
        values = printed["features"]["feature"]["mask"]["int64List"]["value"]
        self.assertTrue(np.array_equal(values, mask.ravel()))
