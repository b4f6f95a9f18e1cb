#!/usr/bin/env bash
# tfproto diff
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/tool/game.sh
source "$source_dir/tests/tool/game.sh"

models=$source_dir/tests/data/models
graph=$source_dir/tests/data/small_graph.pb

# differ EXPECTED ARGS...
differ() {
  local status=0 lines
  lines=$(tfproto diff "${@:2}" 2>said) || status=$?
  same "$status $lines" "1 $1"
}

# What counts is the meaning, in any format.
runs diff "$graph" "$graph.expected.json" && same "$out$said" ''
runs diff - slot.sav "${own[@]}" <<<"$save_json" && same "$out$said" ''

later=${save_json/Ada/Bo\\u001b} && later=${later/-3/4} && echo "${later/hand/belt}" >later.json
differ 'player_name: "Ada" -> "Bo\x1b"
items[0].count: -3 -> 4
slots["belt"]: added { name: "axe" }
slots["hand"]: removed { name: "axe" }' slot.sav later.json "${own[@]}"
differ 'items[0].count: -3 -> 4' slot.sav later.json "${own[@]}" --omit player_name,slots
runs diff slot.sav later.json "${own[@]}" --select mode,health && same "$out" ''
from_hex "${save_hex}4801" >newer.sav
differ '9: added 1' slot.sav newer.sav "${own[@]}"

# Nodes, functions and ops are paired by name.
cat >a.pbtxt <<'END'
node { name: "x" op: "Placeholder" } node { name: "y" op: "Relu" input: "x" }
library { function { signature { name: "f" } } function { signature { name: "g" } node_def { name: "n" op: "A" } } }
END
cat >b.pbtxt <<'END'
node { name: "new" op: "NoOp" } node { name: "y" op: "Tanh" input: "x" } node { name: "x" op: "Placeholder" }
library { function { signature { name: "g" } node_def { name: "n" op: "B" } } function { signature { name: "f" } } }
END
differ 'node["y"].op: "Relu" -> "Tanh"
node["new"]: added { name: "new" op: "NoOp" }
library.function["g"].node_def["n"].op: "A" -> "B"' a.pbtxt b.pbtxt
# The names pair them also when they are not selected.
differ 'node["y"].op: "Relu" -> "Tanh"
node["new"]: added { name: "new" op: "NoOp" }
library.function["g"].node_def["n"].op: "A" -> "B"' a.pbtxt b.pbtxt --select node.op,library.function.node_def.op
runs diff a.pbtxt b.pbtxt --select 'library.function.node_def.attr["a.\"]"].s' && same "$out" ''
echo 'op { name: "A" } op { name: "B" }' >ops.pbtxt
differ 'op["A"]: removed { name: "A" }' ops.pbtxt - --type OpList <<<'op { name: "B" }'

# A tensor is one line: its old and new fields, and that line.
pair='tensor_shape { dim { size: 2 } }'
while IFS='|' read -r old new line; do
  echo "attr { key: 'value' value { tensor { $old } } }" >old.pbtxt
  differ "attr[\"value\"].tensor: $line" old.pbtxt - --type NodeDef <<<"attr { key: 'value' value { tensor { $new } } }"
done <<END
dtype: 1 $pair float_val: [1, 2]|dtype: 1 $pair float_val: [1, 2.5]|float [2], 1 of 2 values differs, by at most 0.5
dtype: 3 $pair int_val: 7|dtype: 3 $pair int_val: [4, 8]|int32 [2], 2 of 2 values differ, by at most 3
dtype: 2 $pair double_val: 1|dtype: 2 $pair double_val: [1, nan]|double [2], 1 of 2 values differs, some to or from NaN
dtype: 1 $pair float_val: [1, 0]|dtype: 1 $pair float_val: [nan, 5]|float [2], 2 of 2 values differ, some to or from NaN, the others by at most 5
dtype: 7 $pair string_val: ['a', 'b']|dtype: 7 $pair string_val: ['a', 'c']|string [2], 1 of 2 values differs
dtype: 8 $pair scomplex_val: [0, 0, 1, 1]|dtype: 8 $pair scomplex_val: [3, 4, 1, 1]|complex64 [2], 1 of 2 values differs, by at most 5
dtype: 23 $pair uint64_val: [1, 18446744073709551615]|dtype: 23 $pair uint64_val: [1, 18446744073709551608]|uint64 [2], 1 of 2 values differs, by at most 7
dtype: 19 tensor_shape { dim { size: 40000 } } half_val: [15360, 16384]|dtype: 19 tensor_shape { dim { size: 40000 } } half_val: [16896, 17408]|half [40000], 40,000 of 40,000 values differ, by at most 2
dtype: 9 int64_val: 3|dtype: 9 int64_val: 4|int64 [], 3 -> 4
dtype: 1 float_val: 1|dtype: 19 $pair|float [] -> half [2]
dtype: 4 $pair int_val: 97|dtype: 4 $pair tensor_content: 'aa'|uint8 [2], the same values, stored in another way
dtype: 1 tensor_content: 'a'|dtype: 1|{ dtype: DT_FLOAT tensor_content: "a" } -> { dtype: DT_FLOAT }
END

# Checkpoints and models.
runs diff "$models/bundle" "$models/bundle/ckpt" && same "$out" ''
has "$(tfproto diff "$models/bools" "$models/bundle" || true)" 'variable["mask"]: removed bool [4]'
has "$(tfproto diff "$models/bundle" "$models/bools" || true)" 'variable["mask"]: added bool [4]'
has "$(tfproto diff "$models/bools" "$models/bundle" --omit model_spec || true)" 'outputs["mask"]: removed bool [4]'
runs diff "$models/linear" "$models/linear" && same "$out$said" ''
runs diff "$models/linear/variables" "$models/linear" && same "$out$said" ''
runs diff "$models/linear/variables" "$models/linear/saved_model.pb" && same "$out$said" ''
has "$(tfproto diff "$models/linear/saved_model.pb" "$models/bools" || true)" 'variable["mask"]: added bool [4]'
# The bias is [0.5, -0.5], and becomes [0.5, 1].
{ tfproto tensors "$models/linear" dense/bias --to npy | head -c -4 && from_hex 0000803f; } >bias.npy
tfproto tensors "$models/linear" --replace dense/bias=bias.npy -o edited
printf 'x' >edited/assets/labels.txt
tfproto convert "$models/linear" --to text |
  sed -e 's/key: "serving_default"/key: "predict"/' -e 's/tensorflow_version: .*/tensorflow_version: "9"/' >model.pbtxt
tfproto convert model.pbtxt --to binary -o edited/saved_model.pb
differ "signature[\"predict\"]: added
signature[\"predict\"].input[\"x\"]: added float [?,3]
signature[\"predict\"].output[\"y\"]: added float [?,2]
signature[\"serving_default\"]: removed
signature[\"serving_default\"].input[\"x\"]: removed float [?,3]
signature[\"serving_default\"].output[\"y\"]: removed float [?,2]
asset[\"labels.txt\"]: $(wc -c <"$models/linear/assets/labels.txt") B -> 1 B of other bytes
variable[\"dense/bias\"]: float [2], 1 of 2 values differs, by at most 1.5
meta_graphs[0].meta_info_def.tensorflow_version: \"2.19.1\" -> \"9\"" "$models/linear" edited
lines=$(tfproto diff "$models/linear" "$models/keras" || true)
has "$lines" 'more differences in the graphs'
has "$(tfproto diff "$models"/{linear,keras}/saved_model.pb || true)" 'meta_graphs[0].graph_def.node["'

# A model in chunks is the model that was split.
if [[ ${TESTS_EXPECT_BROTLI:-true} == true ]]; then
  runs diff "$models/constant/saved_model.pb" "$models/chunked/saved_model.cpb" && same "$out" ''
  mkdir joined && cp -r "$models/constant/variables" "$models/chunked/saved_model.cpb" joined
  runs diff "$models/constant" joined && same "$out" ''
  same "$(tfproto inspect joined | tail -n +2)" "$(tfproto inspect "$models/constant" | tail -n +2)"
  keeps joined/saved_model.cpb convert joined/saved_model.cpb --to binary -o joined/saved_model.cpb
  keeps joined/variables/variables.index \
    convert joined/saved_model.cpb -o joined/variables/variables.index
  runs convert joined --to binary -o plain.cpb && has "$said" 'not the chunks'
  head -c 3000 "$models/chunked/saved_model.cpb" >saved_model.cpb
  refuses 1 'cut off' convert saved_model.cpb
  refuses 1 'max-size' convert "$models/chunked" --max-size 6000
fi

# Mistakes, and -o.
refuses 1 'SavedModel, not a tensorflow.GraphDef' diff "$graph" "$models/linear"
refuses 1 'tensorflow.serving.PredictResponse' diff "$graph" "$models/bools"
from_hex 0a01ff >corrupt.sav
refuses 1 'corrupt.sav: invalid UTF-8' diff slot.sav corrupt.sav "${own[@]}"
refuses 1 'missing: ' diff slot.sav missing "${own[@]}"
refuses 2 'standard input' diff - -
refuses 2 'B is required' diff slot.sav
differ '' slot.sav newer.sav "${own[@]}" -o report && same "$(cat report)" '9: added 1'
for file in slot.sav newer.sav "$proto"; do keeps "$file" diff slot.sav newer.sav "${own[@]}" -o "$file"; done
