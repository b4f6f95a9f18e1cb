"""Has TensorFlow load and run the checkpoints and SavedModels that tfproto writes."""

import itertools
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from programs import TOOL, WRITER, tool
from tensorflow.python.saved_model import fingerprinting_utils

tf1 = tf.compat.v1
ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/data/models"
CORPUS = Path(os.environ.get("TFPROTO_SHARED", ROOT / "../shared")) / "corpus"


def in_corpus(kind: str) -> list[Path]:
    manifest = CORPUS / "manifest.tsv"
    rows = (
        [row.split("\t") for row in manifest.read_text().splitlines()] if manifest.exists() else []
    )
    return [CORPUS / row[0] for row in rows if row[1] == kind]


def restored(prefix: Path | str) -> dict[str, Any]:
    """Each tensor's dtype, shape and values, as TensorFlow's op reads them."""
    dtypes = tf.train.load_checkpoint(str(prefix)).get_variable_to_dtype_map()
    # The samples' strings in slices, which it writes and cannot read.
    dtypes.pop("words", None)
    tensors = tf.raw_ops.RestoreV2(
        prefix=str(prefix),
        tensor_names=list(dtypes),
        shape_and_slices=[""] * len(dtypes),
        dtypes=list(dtypes.values()),
    )

    def values(tensor: Any) -> Any:
        if tensor.dtype in (tf.string, tf.variant):
            return tf.io.serialize_tensor(tensor).numpy()
        return tensor.numpy().tobytes()

    return {key: (t.dtype, t.shape, values(t)) for key, t in zip(dtypes, tensors, strict=True)}


def served(folder: str, signature: str, value: Any) -> Any:
    """Through the graph and its restore op, as TensorFlow Serving runs a model."""
    with tf1.Session(graph=tf.Graph()) as session:
        chosen = tf1.saved_model.load(session, ["serve"], folder).signature_def[signature]
        (given,), (wanted,) = chosen.inputs.values(), chosen.outputs.values()
        return session.run(wanted.name, {given.name: value})


def loads(folder: str) -> bool:
    try:
        with tf1.Session(graph=tf.Graph()) as session:
            tf1.saved_model.load(session, ["serve"], folder)
    except tf.errors.InvalidArgumentError:
        return False
    return True


class Checkpoints(unittest.TestCase):
    def test_every_checkpoint_as_a_copy_and_written_anew(self) -> None:
        samples = ["bundle/ckpt", "variant/ckpt", "older/ckpt-?????-of-00002"]
        for source in [*(SAMPLES / name for name in samples), *in_corpus("checkpoint")]:
            with self.subTest(source=source):
                tool("tensors", str(source), "--to", "checkpoint", "-o", "copied/ckpt")
                subprocess.run([WRITER, "checkpoint", source, "anew/ckpt"], check=True)
                expected = restored(source)
                self.assertEqual(restored("copied/ckpt"), expected)
                self.assertEqual(restored("anew/ckpt"), expected)

    def test_a_partitioned_variable_is_restored_from_a_copy_and_from_new_values(self) -> None:
        with tf1.Session(graph=tf.Graph()) as session:
            parts = tf1.fixed_size_partitioner(3)
            table = tf1.get_variable("table", (10, 2), partitioner=parts).as_tensor()
            session.run(tf1.global_variables_initializer())
            values = session.run(table)
            np.save("table.npy", -values)
            saver = tf1.train.Saver()
            saver.save(session, "parts/old")
            tool("tensors", "parts/old", "--replace", "table.npy", "-o", "parts/new")
            tool("tensors", "parts/old", "--to", "checkpoint", "-o", "parts/copy")
            for prefix, expected in (("parts/new", -values), ("parts/copy", values)):
                saver.restore(session, prefix)
                np.testing.assert_array_equal(session.run(table), expected)

    def test_the_object_graph_is_kept(self) -> None:
        state = tf.train.Checkpoint(step=tf.Variable(5, name="step"), notes=tf.Variable(["a", "b"]))
        state.write("objects/old")
        np.save("notes.npy", np.array(["caf\u00e9", ""]))
        tool("tensors", "objects/old", "--replace", "notes.npy", "-o", "objects/new")
        state.step.assign(0)
        state.read("objects/new").assert_consumed()
        self.assertEqual((state.step, list(state.notes.numpy())), (5, ["caf\u00e9".encode(), b""]))

    def test_every_kind_of_npy_file(self) -> None:
        random = np.random.default_rng(18)
        kinds = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16 S5 U5".split()
        layouts = itertools.cycle(itertools.product([(1, 0), (2, 0), (3, 0)], "CF"))
        for kind, order, shape in itertools.product(
            kinds, "<>", [(), (0, 2), (7,), (130, 3), (2, 1, 3, 4)]
        ):
            version, memory = next(layouts)
            values = np.array(random.integers(0, 100, shape), order=memory).astype(order + kind)
            with open("array.npy", "wb") as file:
                np.lib.format.write_array(file, values, version)
            tool("tensors", "array.npy", "--to", "checkpoint", "-o", "arrays/ckpt")
            got = np.asarray(tf.train.load_variable("arrays/ckpt", "array"))
            expected = values.astype("S" if kind[0] in "SU" else kind)
            with self.subTest(kind=order + kind, shape=shape, version=version, memory=memory):
                self.assertEqual((got.shape, got.tolist()), (expected.shape, expected.tolist()))
                self.assertTrue(kind[0] in "SU" or got.dtype == expected.dtype)


class SavedModels(unittest.TestCase):
    def test_the_recipe_as_it_is_written(self) -> None:
        page = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
        recipe = page.split("## Change a weight of a Keras model")[1].split("\n## ")[0]
        *steps, (_, output) = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", recipe)
        self.assertEqual([language for language, _ in steps], ["python", "sh", "python"])
        with tempfile.TemporaryDirectory() as folder:
            os.symlink(TOOL, f"{folder}/tfproto")
            path = {"PATH": f"{folder}:{os.environ['PATH']}"}
            for language, text in steps:
                runner = [sys.executable] if language == "python" else ["bash", "-e"]
                printed = subprocess.check_output(
                    [*runner, "-c", text], cwd=folder, env=os.environ | path, text=True
                )
            self.assertEqual(printed, output)
            answer = served(f"{folder}/served/2", "serving_default", [[1, 2, 3]])
            self.assertEqual(answer.tolist(), [[16, 26]])

    def test_a_model_with_the_weights_of_another_predicts_as_that_does(self) -> None:
        layers = keras.layers
        tokens = np.array([[1, 4, 2], [0, 3, 3]], np.float32)
        for name in ("first", "second"):
            keras.backend.clear_session()
            model = keras.Sequential(
                [
                    keras.Input((3,)),
                    layers.Embedding(5, 4),
                    layers.Conv1D(4, 2),
                    layers.BatchNormalization(),
                    layers.Dense(2, dtype="bfloat16"),
                    layers.Activation("linear", dtype="float32"),
                ]
            )
            if name == "second":
                model.set_weights([abs(weight) + 1 for weight in model.get_weights()])
            model.export(name, verbose=False)
        expected = served("second", "serving_default", tokens)
        self.assertFalse(np.array_equal(served("first", "serving_default", tokens), expected))
        for naming in (["--names"], []):
            tool("tensors", "second", *naming, "-o", "second.safetensors")
            sharded = ["--max-shard-size", "100", "-o", "mixed"]
            tool("tensors", "first", "--replace", "second.safetensors", *sharded)
            np.testing.assert_array_equal(served("mixed", "serving_default", tokens), expected)
            loaded = tf.saved_model.load("mixed")
            np.testing.assert_array_equal(loaded.serve(tokens), expected)
        # TensorFlow makes the missing fingerprint when it wants one.
        singleprint = fingerprinting_utils.singleprint_from_saved_model
        self.assertNotEqual(singleprint("mixed"), singleprint("first"))

    def test_a_variable_that_the_graph_does_not_read(self) -> None:
        layer = keras.layers.Normalization(name="norm")
        layer.adapt(np.array([[0, 0], [2, 2]], np.float32))
        keras.Sequential([keras.Input((2,)), layer]).export("normal", verbose=False)
        np.save("mean.npy", np.float32([100, 100]))
        command = [TOOL, "tensors", "normal", "--replace", "norm/mean=mean.npy", "-o", "unmoved"]
        said = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr
        self.assertIn("no function of the model reads norm/mean", said)
        self.assertEqual(served("unmoved", "serving_default", [[3, 4]]).tolist(), [[2, 3]])

    def test_a_variable_in_slices_is_not_replaced_without_its_copy(self) -> None:
        layer = keras.layers.Dense(8, use_bias=False)
        layer.build((None, 8))
        archive = keras.export.ExportArchive()
        archive.track(layer)
        archive.add_endpoint("serve", lambda x: layer(x), [tf.TensorSpec([None, 8])])
        policy = tf.train.experimental.MaxShardSizePolicy(100)
        options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
        archive.write_out("sliced", options, verbose=False)
        np.save("identity.npy", np.eye(8, dtype=np.float32))
        own, copy = (
            f"--replace={name}/0/.ATTRIBUTES/VARIABLE_VALUE=identity.npy"
            for name in ("variables", "_all_variables")
        )
        alone = subprocess.run([TOOL, "tensors", "sliced", own, "-o", "whole"], capture_output=True)
        self.assertIn(b'such as "_all_variables/0/', alone.stderr)
        tool("tensors", "sliced", own, copy, "-o", "whole")
        self.assertEqual(served("whole", "serve", [range(8)]).tolist(), [list(range(8))])

    def test_a_model_is_edited_in_its_place(self) -> None:
        Path("words.txt").write_text("ant\nbee\ncat\n")
        index = tf.lookup.TextFileIndex
        lines = tf.lookup.TextFileInitializer(
            "words.txt", tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER
        )
        model = tf.Module()
        model.table = tf.lookup.StaticHashTable(lines, -1)
        model.scale = tf.Variable(10.0, name="scale")
        model.call = tf.function(
            lambda words: tf.cast(model.table[words], tf.float32) * model.scale
        )
        signature = model.call.get_concrete_function(tf.TensorSpec([None], tf.string))
        options = tf.saved_model.SaveOptions(save_debug_info=True)
        tf.saved_model.save(model, "edited", signature, options)
        self.assertEqual(served("edited", "serving_default", ["ant", "cat"]).tolist(), [0, 20])

        subprocess.run([WRITER, "model", "edited", "edited"], check=True)
        self.assertEqual(served("edited", "lookup", ["ant", "cat"]).tolist(), [200, 100])
        loaded = tf.saved_model.load("edited")
        self.assertEqual(loaded.call(tf.constant(["ant", "cat"])).numpy().tolist(), [200, 100])
        self.assertTrue(loaded.graph_debug_info.files)

    def test_the_corpus_loads_with_a_new_value(self) -> None:
        for source in in_corpus("saved_model"):
            if not (source / "variables/variables.index").exists():
                continue
            old = restored(source / "variables/variables")
            key = next((key for key in sorted(old) if old[key][0] == tf.float32), None)
            if key is None:
                continue
            with self.subTest(source=source):
                values = np.full(old[key][1], 0.25, np.float32)
                np.save("value.npy", values)
                tool("tensors", str(source), "--replace", f"{key}=value.npy", "-o", source.name)
                new = restored(f"{source.name}/variables/variables")
                self.assertEqual((new.keys(), new[key][2]), (old.keys(), values.tobytes()))
                # One of them has an op that TensorFlow has since dropped.
                self.assertTrue(loads(source.name) or not loads(str(source)))
