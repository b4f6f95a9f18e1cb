"""Has tfproto's clients and servers talk to Python's grpcio, on the loopback address.

Usage: peers.py TALK SERVER CLIENT, the programs of talk.cpp and of examples/grpc.
"""

import contextlib
import os
import struct
import subprocess
import sys
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

HERE = Path(__file__).resolve().parent
TALK, SERVER, CLIENT = sys.argv[1:4]
PREDICT = "/tensorflow.serving.PredictionService/Predict"
# Three notes, of which the second has a text that is not UTF-8.
SPOILT = [b"\x0a\x01a", b"\x0a\x01\xff", b"\x0a\x01c"]
os.environ["no_grpc_proxy"] = "127.0.0.1"

POOL = descriptor_pool.DescriptorPool()
protoc = ["protoc", f"-I{HERE}", "-o/dev/stdout", "talk.proto"]
for files in subprocess.check_output(protoc), (HERE / "../../schema/tensorflow.binpb").read_bytes():
    for file in descriptor_pb2.FileDescriptorSet.FromString(files).file:
        POOL.Add(file)


def class_of(name: str) -> Any:
    return message_factory.MessageFactory(POOL).GetPrototype(POOL.FindMessageTypeByName(name))


Note = class_of("talk.Note")
Request = class_of("tensorflow.serving.PredictRequest")
Response = class_of("tensorflow.serving.PredictResponse")


@contextlib.contextmanager
def channel_to(*server: str) -> Iterator[Any]:
    with subprocess.Popen(server, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        with grpc.insecure_channel(f"127.0.0.1:{int(process.stdout.readline())}") as channel:
            yield channel
    assert process.returncode == 0


def output_against(service: str, handlers: dict[str, Any], *client: str) -> str:
    server = grpc.server(ThreadPoolExecutor(2))
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        return subprocess.check_output([*client, f"127.0.0.1:{port}"], text=True, timeout=60)
    finally:
        server.stop(None).wait()


def floats(data: bytes) -> tuple[float, ...]:
    return struct.unpack(f"<{len(data) // 4}f", data)


class Peers(unittest.TestCase):
    def refused(self, code: Any, part: str, call: Any, request: Any) -> None:
        with self.assertRaises(grpc.RpcError) as caught:
            call(request)
        self.assertEqual(caught.exception.code(), code)
        self.assertIn(part, caught.exception.details())

    def test_python_calls_each_kind_of_method(self) -> None:
        codecs = Note.SerializeToString, Note.FromString
        with channel_to(TALK, "serve") as channel:
            next_note = channel.unary_unary("/talk.Talk/Next", *codecs)
            self.assertEqual(next_note(Note(text="é", count=1)), Note(text="é", count=2))
            self.assertEqual(next_note(Note()), Note(count=1))
            join = channel.stream_unary("/talk.Talk/Join", *codecs)
            notes = [Note(text="a"), Note(), Note(text="b" * 3_000_000), Note(text="c")]
            self.assertEqual(join(iter(notes)), Note(text=f"a{notes[2].text}c", count=4))
            repeat = channel.unary_stream("/talk.Talk/Repeat", *codecs)
            repeated = repeat(Note(text="a", count=2))
            self.assertEqual(list(repeated), [Note(text="a"), Note(text="a", count=1)])
            echoed = channel.stream_stream("/talk.Talk/return", *codecs)(iter(notes))
            self.assertEqual(list(echoed), notes)

            internal = grpc.StatusCode.INTERNAL
            self.refused(internal, "text", channel.unary_unary("/talk.Talk/Next"), b"\x0a\x05a")
            self.refused(internal, "UTF-8", next_note, Note(count=-2))
            # The server's fourth note is not UTF-8.
            self.refused(internal, "UTF-8", lambda note: list(repeat(note)), Note(count=5))
            self.refused(internal, "UTF-8", channel.stream_unary("/talk.Talk/Join"), iter(SPOILT))
            echo = channel.stream_stream("/talk.Talk/return")
            self.refused(internal, "UTF-8", lambda sent: list(echo(sent)), iter(SPOILT))
            self.refused(grpc.StatusCode.UNIMPLEMENTED, "", channel.unary_unary(PREDICT), b"")

    def test_python_serves_each_kind_of_method(self) -> None:
        def join(notes: Any, _: Any) -> Any:
            texts = [note.text for note in notes]
            return Note(text="".join(texts), count=len(texts))

        codecs = Note.FromString, Note.SerializeToString
        handlers = {
            "Next": grpc.unary_unary_rpc_method_handler(
                lambda note, _: Note(text=note.text, count=note.count + 1), *codecs
            ),
            "Join": grpc.stream_unary_rpc_method_handler(join, *codecs),
            "Repeat": grpc.unary_stream_rpc_method_handler(
                lambda note, _: (Note(text=note.text, count=i) for i in range(note.count)), *codecs
            ),
            "return": grpc.stream_stream_rpc_method_handler(lambda notes, _: notes, *codecs),
        }
        self.assertEqual(
            output_against("talk.Talk", handlers, TALK, "call"),
            "status 0\nstatus 0\ns 2\nstatus 0\na 2\nstatus 0\nbc 3\n"
            "d 0\nd 1\nstatus 0\ne 5\n 0\nstatus 0\nlent\n",
        )

    def test_a_wrong_message_fails_a_client_s_call(self) -> None:
        def join(notes: Any, _: Any) -> bytes:
            list(notes)
            return SPOILT[1]

        def echo(notes: Any, _: Any) -> Iterator[bytes]:
            yield from (SPOILT[1] for _ in notes)

        handlers = {
            "Next": grpc.unary_unary_rpc_method_handler(lambda *_: SPOILT[1]),
            "Join": grpc.stream_unary_rpc_method_handler(join),
            "Repeat": grpc.unary_stream_rpc_method_handler(lambda *_: iter(SPOILT)),
            "return": grpc.stream_stream_rpc_method_handler(echo),
        }
        # The digits are what each Write and Read returned, and 13 is INTERNAL.
        wrong_responses = "13 UTF-8\n11 13 UTF-8\n10 13 UTF-8\n10 13 UTF-8\n"
        wrong_requests = "13 UTF-8\n00 13 UTF-8\n00 13 UTF-8\n00 13 UTF-8\n"
        self.assertEqual(
            output_against("talk.Talk", handlers, TALK, "fail"), wrong_responses + wrong_requests
        )

    def test_the_example_server(self) -> None:
        request = Request()
        x = request.inputs["x"]
        x.dtype = 1
        x.tensor_shape.dim.add(size=500_000)
        x.tensor_content = struct.pack("<500000f", *range(500_000))
        with channel_to(SERVER) as channel:
            predict = channel.unary_unary(PREDICT, Request.SerializeToString, Response.FromString)
            y = predict(request).outputs["y"]
            self.assertEqual(y.tensor_shape, x.tensor_shape)
            self.assertEqual(floats(y.tensor_content), tuple(range(0, 1_000_000, 2)))
            self.refused(grpc.StatusCode.INVALID_ARGUMENT, "x is missing", predict, Request())

    def test_the_example_client(self) -> None:
        def predict(request: Any, _: Any) -> Any:
            self.assertEqual(request.model_spec.name, "doubler")
            self.assertEqual(floats(request.inputs["x"].tensor_content), tuple(range(150_528)))
            return Response(outputs={"y": request.inputs["x"]})

        handler = grpc.unary_unary_rpc_method_handler(
            predict, Request.FromString, Response.SerializeToString
        )
        self.assertEqual(
            output_against("tensorflow.serving.PredictionService", {"Predict": handler}, CLIENT),
            "[1,224,224,3] 150527\n",
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
