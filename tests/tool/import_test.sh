#!/usr/bin/env bash
# tfproto tensors: reading .npy and .safetensors, writing checkpoints, and replacing values.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/lib.sh"

models=$source_dir/tests/data/models
row() { printf '%s\t%s\t%s\n' "$@"; }
length_of() { printf '%02x%02x' $((${#1} % 256)) $((${#1} / 256)); }
# npy_with HEADER HEX [VERSION]
npy_with() {
  local wide=
  [[ ${3-1} == 1 ]] || wide=0000
  from_hex "934e554d50590${3-1}00$(length_of "$1")$wide" && printf %s "$1" && from_hex "$2"
}
# npy DESCR FORTRAN SHAPE HEX [VERSION]
npy() { npy_with "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }" "${@:4}"; }
# safetensors JSON HEX
safetensors() { from_hex "$(length_of "$1")000000000000" && printf %s "$1" && from_hex "$2"; }
entry() { echo "\"$1\":{\"dtype\":\"$2\",\"shape\":[$3],\"data_offsets\":[$4]}"; }
# values PATH KEY: in hex, as a .npy file has them.
values() { tfproto tensors "$1" "$2" --to npy | tail -c +129 | to_hex; }

# imports DTYPE SHAPE HEX: what standard input becomes, in a checkpoint and in another .npy file.
imports() {
  cat >in.npy
  tfproto tensors in.npy --to checkpoint -o run/ckpt
  same "$(tfproto tensors run/ckpt) $(values run/ckpt in)" "$(row in "$1" "$2") $3"
  same "$(values in.npy any)" "$3"
}
npy '<f4' False '' 0000803f | imports DT_FLOAT '[]' 0000803f
npy '>i2' False 2, 01020304 2 | imports DT_INT16 '[2]' 02010403
npy '>c8' False 1, 0102030405060708 3 | imports DT_COMPLEX64 '[1]' 0403020108070605
npy '>u2' True '2, 3' 000000030001000400020005 | imports DT_UINT16 '[2,3]' 000001000200030004000500
npy '|u1' True '2, 1, 3, 2' 00060208040a01070309050b | imports DT_UINT8 '[2,1,3,2]' 000102030405060708090a0b
npy '|b1' True '0, 3' '' | imports DT_BOOL '[0,3]' ''
npy '|S3' False 2, 610062630000 | imports DT_STRING '[2]' 610062630000
npy '>U2' False 2, 000000e9000020ac0001f60000000000 | imports DT_STRING '[2]' c3a9e282acf09f988000
npy_with $'{"shape":(1L,),"fortran_order":False,"descr":"=i1"} \n' 07 | imports DT_INT8 '[1]' 07
same "$(ls run)" $'ckpt.data-00000-of-00001\nckpt.index'
same "$(tfproto tensors - <in.npy)" "$(row tensor DT_INT8 '[1]')"

# bad PART [ENDING]: standard input is refused, and nothing is written.
bad() {
  cat >"bad.${2-npy}"
  refuses 1 "$1" tensors "bad.${2-npy}" --to checkpoint -o never/ckpt
  [[ ! -e never ]] || fail "$1: something was written"
}
npy '<f4' False 2, 0000803f | bad 'cut off: the shape [2] has 2 values of 4 bytes, and 4 bytes follow'
npy '<f4' False '' 0000803f00 | bad 'goes on after its array'
npy '<f4' False '4294967296, 4294967296' '' | bad '2^63 elements'
npy '<f4' False -1, '' | bad 'expected a size from 0 to 2^63 - 1 (at byte 61)'
npy '<f4' 0 '' '' | bad 'expected True or False'
npy '|O' False '' '' | bad 'pickled'
npy '<M8[s]' False '' '' | bad 'no dtype for "<M8[s]"'
npy '|S0' False 9, '' | bad 'no valid length'
npy '<U1' False '' 00d80000 | bad 'the code point 55296'
npy '<f4' False '' '' 4 | bad 'version 4.0'
npy_with "{'descr': [('x', '<f4')]}" '' | bad 'structured'
npy_with "{'descr': '<f4', 'shape': ()}" '' | bad 'lacks "fortran_order"'
head -c 20 in.npy | bad 'cut off in its header'

a=$(entry a U8 2 0,2)
safetensors "{$(entry b BF16 '' 2,4),\"__metadata__\":{\"shape\":\"x\"},$a}  " 0102803f >two.safetensors
same "$(tfproto tensors - <two.safetensors)" "$(row a DT_UINT8 '[2]' b DT_BFLOAT16 '[]')"
tfproto tensors two.safetensors --to checkpoint --max-shard-size 3 -o run/ckpt
same "$(cat run/ckpt.data-* | to_hex) $(values run/ckpt b)" '0102803f 0000803f'
same "$(ls run)" $'ckpt.data-00000-of-00002\nckpt.data-00001-of-00002\nckpt.index'
safetensors "{$a}" 01 | bad 'a: the file is cut off' safetensors
safetensors "{$a}" 010203 | bad 'goes on after its last tensor' safetensors
safetensors "{$a,$a}" 0102 | bad 'the header: ' safetensors
safetensors "{$a,$(entry b U8 1 1,2)}" 0102 | bad 'b: its bytes overlap' safetensors
safetensors "{$(entry b U8 1 1,2)}" 0102 | bad 'follow some that no tensor has' safetensors
safetensors "{$(entry b F32 1 0,2)}" 0102 | bad '2 bytes are not F32[1]' safetensors
safetensors "{$(entry b U8 0.5 0,0)}" '' | bad 'expected "shape", a list of whole' safetensors
safetensors "{$(entry b F4 2 0,1)}" 01 | bad 'b: TensorFlow has no dtype for "F4"' safetensors
safetensors '{"a" 1}' '' | bad 'at byte 13' safetensors
safetensors '{}' '' | bad 'there are no tensors' safetensors
from_hex 00000010000000007b22 | bad 'passes the 100 MB' safetensors
echo 'version https://git-lfs.github.com/spec/v1' | bad 'Git LFS pointer' safetensors

# Other inputs become checkpoints too.
tfproto tensors "$models/linear" --to checkpoint -o whole
cmp whole.index "$models/linear/variables/variables.index"
tfproto tensors "$models/keras" --names --to checkpoint -o named
same "$(tfproto tensors named)" "$(tfproto tensors "$models/keras" --names)"
tfproto tensors "$models/older" tiles --to checkpoint -o one
same "$(tfproto tensors one | cut -f 1) $(values one tiles)" "tiles $(values "$models/older" tiles)"
tfproto tensors "$models/web" --to checkpoint -o constants
same "$(values constants words)" 0000000000636166c3a9

# Replacing. The model has each weight twice, and both change.
cp -r "$models/keras" model
mkdir model/assets.extra
echo kept | tee model/assets.extra/warmup >model/fingerprint.pb
npy '<f4' False 2, 0000803f00000040 >bias=1.npy
runs tensors model --replace dense/bias=bias=1.npy -o new
has "$said" 'left out fingerprint.pb'
[[ $said != *'no function'* ]] || fail "$said"
same "$(ls new) $(cat new/assets.extra/warmup)" $'assets.extra\nsaved_model.pb\nvariables kept'
cmp new/saved_model.pb model/saved_model.pb
changed=$(tfproto tensors new | grep -F '[2]' | while read -r key _; do values new "$key" && echo; done)
same "$(sort <<<"$changed" | uniq -c | xargs)" '2 0000000000000000 2 0000803f00000040'
same "$(values new dense/kernel)" "$(values model dense/kernel)"
for naming in --names --to=safetensors; do
  tfproto tensors new "$naming" -o new.safetensors 2>/dev/null
  tfproto tensors model --replace new.safetensors --to checkpoint -o again
  same "$(values again dense/bias)" 0000803f00000040
done

# What an export widens comes back, unless it would be rounded.
tfproto tensors "$models/bundle" -o bundle.safetensors 2>/dev/null
for key in bfloat16 int4 qint8 tiles; do tfproto tensors "$models/bundle" $key -o $key.npy; done
for given in bundle.safetensors 'bfloat16.npy --replace int4.npy --replace qint8.npy --replace tiles.npy'; do
  # shellcheck disable=SC2086  # several arguments
  tfproto tensors "$models/bundle" --replace $given -o back
  tfproto diff back "$models/bundle/ckpt"
done
npy '<f4' False '2, 3' "$(printf 'cdcccc3d%.0s' 1 2 3 4 5 6)" >tenths.npy
refuses 1 'cannot hold the new values exactly' tensors back --replace bfloat16=tenths.npy -o never/ckpt

replacing() { refuses "$1" "$2" tensors model --replace "${@:3}"; }
replacing 1 'dense/kernel is float[3,2], so the shape is wrong (tenths.npy has float[2,3])' \
  dense/kernel=tenths.npy -o never
replacing 1 'dense/bias is float[2], so the dtype is wrong (in.npy has int8[1])' dense/bias=in.npy -o never
replacing 1 'no tensor has the key or name "a", for the values in two.safetensors' two.safetensors -o never
replacing 1 'two.safetensors: no tensor has the key "c"' c=two.safetensors -o never
replacing 1 'several variables have this name' bias=bias=1.npy -o never
replacing 1 'gets new values twice' new.safetensors --replace dense/bias=bias=1.npy -o never
replacing 1 'missing.npy' dense/bias=missing.npy -o never
replacing 1 'not a .npy or .safetensors file' model/saved_model.pb -o never
replacing 1 'is not a SavedModel or an empty folder' new.safetensors -o run
refuses 1 'this is a .safetensors file' diff model new.safetensors
refuses 1 'this is a .safetensors file' inspect new.safetensors

# A model that is replaced may hold no input.
cp -r model old && cp -r model old/variables/backup && cp new.safetensors old/assets.extra
mkdir linked && cp model/saved_model.pb linked && ln -s ../old/variables linked
for input in linked old/variables/backup; do
  keeps old/variables/backup/saved_model.pb tensors $input --replace new.safetensors -o old
done
keeps old/assets.extra/new.safetensors tensors model --replace old/assets.extra/new.safetensors -o old
cp new.safetensors old
for _ in 1 2; do runs tensors model --replace old/new.safetensors -o old; done
replacing 2 '-o must give its path' new.safetensors
mkfifo pipe && refuses 2 '-o must give its path' tensors in.npy --to checkpoint -o pipe
replacing 2 'not a .npy file' new.safetensors -o never.npy
refuses 1 'needs a checkpoint' tensors in.npy --replace in.npy -o never
refuses 2 'come with --to checkpoint' tensors in.npy -o never
refuses 1 'this is a folder' tensors in.npy --to checkpoint -o run
index=model/variables/variables.index
keeps $index tensors model --replace new.safetensors -o ./model/
keeps $index tensors model --to checkpoint -o model/variables/variables

# A full disk, and a signal: here, those of a limit on a file's size.
before=$(cksum run/*)
(ulimit -f 1 && trap '' XFSZ && refuses 1 'run/ckpt was not written' tensors back --to checkpoint -o run/ckpt)
if (ulimit -f 1 -c 0 && tfproto tensors back --to checkpoint -o run/ckpt) 2>/dev/null; then
  fail 'the limit was not met'
fi
same "$(cksum run/*)" "$before"
same "$(find . -name 'never*' -o -name '*.tmp')" ''
