#!/usr/bin/env bash
# tfproto records and inspect on datasets: writing records, many files, threads, features, scalars.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/lib.sh"

# get PATH: a value of the JSON on standard input, by a path such as ['a'][0].
get() { python3 -c "import json, sys; print(json.load(sys.stdin)$1)"; }
write() { tfproto records "$1" --from json --type Example "${@:2}"; }

# The record that TensorFlow 2.19.1 writes for n: [7], from each form.
example=0e00000000000000c5e5693f0a0c0a0a0a016e12051a030a0107beab1b04
proto_json='{"features":{"feature":{"n":{"int64List":{"value":["7"]}}}}}'
for line in "$proto_json" '{"n":[7]}' '{ "n": 7 }' '"CgwKCgoBbhIFGgMKAQc="'; do
  same "$(write - <<<"$line" | to_hex)" $example
done
same "$(tfproto records - --from json --raw <<<'"CgwKCgoBbhIFGgMKAQc="' | to_hex)" $example
same "$(printf '\xef\xbb\xbf\r\n{"n":7}\r\n \t\n{"n":7}\r{"n":7}' | write - | to_hex)" \
  $example$example$example
tfproto records - --from json --type NodeDef -o nodes <<<$'{"name":"a"}\n{"op":"Add"}'
same "$(tfproto records nodes --type NodeDef)" $'{"name":"a"}\n{"op":"Add"}'
runs records - --from json --type NodeDef --ignore-unknown-fields -o nodes <<<$'{}\n{"new":1}'
has "$said" 'skipped 1 name that tensorflow.NodeDef lacks: new, in line 2'

# Lines of many batches, with one record that is too long to copy, come back the same.
python3 -c 'for i in range(20000):
    name = "x" * 5000000 if i == 15000 else f"row {i}"
    print(f"""{{"id":[{i}],"at":[{i}.5,-0.0],"name":["{name}"]}}""")' >lines.jsonl
endings=(tfrecord snappy)
! $has_zlib || endings+=(gz zlib)
for ending in "${endings[@]}"; do
  write lines.jsonl -o "all.$ending" --threads 3
  tfproto records "all.$ending" --readable --threads 3 | cmp - lines.jsonl
done
write lines.jsonl --threads 1 | cmp - all.tfrecord
tfproto records all.snappy --to tfrecord | cmp - all.tfrecord
tfproto records all.tfrecord --threads 3 | write - | tfproto records - |
  cmp - <(tfproto records all.tfrecord --threads 1)
if $has_zlib; then
  gzip -dc all.gz | cmp - all.tfrecord
  python3 -c 'import sys, zlib
sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))' <all.zlib | cmp - all.tfrecord
  gzip -1 <lines.jsonl >lines.gz && write lines.gz | cmp - all.tfrecord
  head -c 5000 lines.gz >cut.gz && refuses 1 'cut off' records cut.gz --from json --readable -o out
  cat lines.gz lines.gz | write - | cmp - <(cat all.tfrecord all.tfrecord)
  cat lines.gz lines.jsonl >more.gz
  refuses 1 "other bytes follow its end, from byte $(wc -c <lines.gz)" \
    records more.gz --from json --readable -o out
  same "$(write /dev/null --compression gzip | gzip -dc | wc -c)" 0
fi

# A mistake names its line, and the output is whole or not there.
sed '12345s/"id":\[/"id":[,/' lines.jsonl >bad.jsonl
echo before >out
refuses 1 '(at 12345:8, in ["id"])' records bad.jsonl --from json --type Example -o out
same "$(cat out)" before
same "$(write bad.jsonl --limit 12344 | tfproto records - --count)" 12344
refuses 1 'each line must hold one whole record' records - --from json --readable -o out <<<$'{\n}'
refuses 1 --max-size records lines.jsonl --from json --readable -o out --max-size 1MB
refuses 1 'give --from json' records lines.jsonl
refuses 1 'leave out --from json' records all.tfrecord --from json --readable -o out
refuses 2 'stands for shards' records lines.jsonl --from json --readable -o out@3.gz
refuses 2 'needs --type' records lines.jsonl --from json -o out
refuses 2 'only an Example' records lines.jsonl --from json --type NodeDef --readable -o out
refuses 2 --compression records all.tfrecord --compression gzip
keeps lines.jsonl records lines.jsonl --from json --readable -o lines.jsonl
runs records - --from json --readable -o out <<<$'{"price":1.5}\n{"price":[]}\n{"price":2}'
has "$said" '"price" is int64 in line 3 of standard input and float in line 1 of'
printf '{}\n{"a":1}\n' >a.jsonl && printf '\n\n{"a":1.5}\n' >b.jsonl
runs records a.jsonl /dev/null b.jsonl --from json --readable -o out
has "$said" '"a" is int64 in line 2 of a.jsonl and float in line 3 of b.jsonl'

# An error says if another form would have read the line.
in_proto='"features":{"feature":{"a":{"int64List":{"value":["1"]}}}}'
as_examples=(--from json --type Example -o out)
refuses 1 'this line is ProtoJSON' records a.jsonl - "${as_examples[@]}" <<<"{$in_proto}"
refuses 1 'this line is in the readable form' records - a.jsonl "${as_examples[@]}" <<<"{$in_proto}"
refuses 1 '--type SequenceExample' records - --from json --readable -o out <<<'{"context":{"id":[7]}}'
refuses 1 'features are flat' records - --from json --readable -o out <<<'{"a":{"b":1}}'
runs records - "${as_examples[@]}" --ignore-unknown-fields <<<"{\"meta\":1,$in_proto}"
same "$(tfproto records out --type Example --readable)" '{"a":[1]}'
refuses 1 'holds a string' records - "${as_examples[@]}" --ignore-unknown-fields <<<'{"a":[1,"x"]}'

# Unknown fields are kept, and replaced features are told of.
tfproto records - --from json --raw -o odd <<<$'"CgwKCgoBbhIFGgMKAQcKDAoKCgFuEgUaAwoBCA=="\n"CgBIAQ=="'
runs records odd --type Example --readable
same "$out" $'{"n":[8]}\n"CgBIAQ=="'
has "$said" 'holds only one: features.feature[], in record 1'
has "$said" 'wrote 1 record in base64'

# Shards come in order, whatever names them.
head -14000 lines.jsonl >some.jsonl
split -l 5000 -d some.jsonl part
for i in 0 1 2; do write "part0$i" -o "train-0000$i-of-00003.rec"; done
tfproto records train@3.rec --readable --threads 4 | cmp - some.jsonl
tfproto records 'train-*' --readable | cmp - some.jsonl
: >empty
same "$(tfproto records empty train-0000{2,0}* --readable --limit 4001 | tail -2 | cut -c 1-14)" \
  $'{"id":[13999],\n{"id":[0],"at"'
same "$(tfproto records train@3.rec all.snappy --count)" 34000
same "$(tfproto records train@3.rec --count --limit 0)" 0
refuses 1 'the shard train-00000-of-00004.rec is missing' records train@4.rec
refuses 1 'no file matches' records 'test-*'
keeps train-00001-of-00003.rec records train@3.rec --to tfrecord -o train-00001-of-00003.rec
head -c -1 train-00001-of-00003.rec >damaged
refuses 1 'damaged: the file is cut off' records train-00000* damaged train-00002* --count
tfproto records train-00000* damaged train-00002* --readable >printed 2>/dev/null || true
head -9999 some.jsonl | cmp - printed

# inspect
shown() { tfproto inspect "$@" | tr -s ' '; }
has "$(shown train@3.rec)" '3 features
 at float in 14,000 records 2 values each -0 to 13999.5
 id int64 in 14,000 records 1 value each 0 to 13999
 name bytes in 14,000 records 1 value each 5 to 9 B'
same "$(tfproto inspect all.snappy --json | get "['records']['features'][2]['size_range']")" \
  "{'min': 5, 'max': 5000000}"
tfproto records - --from json --type SequenceExample -o steps <<'END'
{"context":{"a\u001b":null},"feature_lists":{"s":[[1.5,NaN],[2.5]]}}
{"context":{"a\u001b":[1]},"feature_lists":{"s":[[-1.0]]}}
END
has "$(shown - <steps)" '1 feature
 a\x1b none in 1 record 0 values each
 a\x1b int64 in 1 record 1 value each 1
1 feature list
 s float 3 steps in 2 records 1 to 2 values each -1 to 2.5, and 1 NaN'
same "$(tfproto inspect damaged --json 2>/dev/null | get "['records']['count']" || true)" 4999
models=$source_dir/tests/data/models
same "$(tfproto inspect "$models/linear" --json | get "['meta_graphs'][0]['signatures'][-1]['inputs']")" \
  "[{'name': 'x', 'dtype': 'float', 'shape': [-1, 3], 'unknown_rank': False, 'tensor': 'serving_default_x:0'}]"
same "$(tfproto inspect "$models/older" --json | get "['variables']['parameters']")" 8454
same "$(tfproto inspect "$source_dir/tests/data/small_graph.pb" --json |
  get "['graph']['ends']['inputs'][0]['shape']")" '[-1, 8]'
same "$(tfproto inspect - --type NodeDef --json <<<'name: "ab"' | get "['fields']")" \
  "[{'name': 'name', 'count': 1, 'size': 2}]"

# Scalars. A tag stays text, also for a spreadsheet.
mkdir -p logs/train 'logs/=a,b'
log() { tfproto records - --from json --type Event -o "$1/events.out.tfevents.1"; }
log logs/train <<'END'
{"wallTime":1,"fileVersion":"brain.Event:2"}
{"wallTime":1700000000,"step":3,"summary":{"value":[{"tag":"loss","simpleValue":0.5}]}}
{"step":-4,"summary":{"value":[{"tag":"-\"x\"\n\u001b","simpleValue":"NaN"},{"tag":"i","image":{}}]}}
END
log 'logs/=a,b' <<<'{"wallTime":1,"fileVersion":"brain.Event:2"}
{"wallTime":2.5,"summary":{"value":[{"tag":"é","simpleValue":-2}]}}'
csv='run,tag,step,wall_time,value
"'\''=a,b",é,0,2.5,-2
train,loss,3,1700000000,0.5
train,"'\''-""x""
\x1b",-4,0,nan'
same "$(tfproto records logs --scalars)" "$csv"
same "$(tfproto records logs/ --scalars --limit 2)" "$(head -3 <<<"$csv")"
same "$(tfproto records logs/train/* --scalars | sed -n 2p)" '.,loss,3,1700000000,0.5'
same "$(tfproto inspect logs/train/* --json | get "['records']['tags'][2]")" \
  "{'name': 'loss', 'kind': 'scalars', 'values': 1}"
has "$(tfproto inspect logs)" '2 TensorBoard logs'
same "$(tfproto inspect logs --json | get "['records']['count']")" 5
same "$(tfproto inspect logs/*/* --json)" "$(tfproto inspect logs --json)"
refuses 2 'leave out --type' inspect logs/*/* --type GraphDef
mkdir linked && ln -s ../logs/train linked/train && ln -s . linked/cycle
same "$(tfproto records linked/ --scalars)" "$(sed 2d <<<"$csv")"
cp -r logs run && cp "$models"/linear/variables/* run
same "$(tfproto inspect run --json | get "['kind']")" checkpoint
truncate -s -1 logs/=*/*
runs records logs --scalars
same "$out" "$(sed 2d <<<"$csv")" && has "$said" 'cut off'
mkdir nothing && refuses 1 'this is a folder' records nothing --scalars

# Work that has taken half a second shows its progress on a terminal, and nowhere else.
mkfifo to_terminal to_pipe
for pipe in to_terminal to_pipe; do { sleep 0.7 && from_hex $example; } >$pipe & done
tfproto records to_pipe --count >quiet 2>&1 &
on_terminal=$(TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
  "$tool" records to_terminal --count </dev/null)
wait
same "$(cat quiet)" 1
has "$on_terminal" $'\rrecords: 0.0 MB\x1b[K\r\x1b[K1'
