#!/usr/bin/env bash
# Small inputs of kinds that broke other readers. Binary data is in hex.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/lib.sh"

given() { if [[ $1 == binary ]]; then from_hex "$2"; else printf %s "$2"; fi >input; }

# gives TYPE FROM INPUT TO OUTPUT
gives() {
  given "$2" "$3"
  tfproto convert input --type "$1" --from "$2" --to "$4" -o output
  if [[ $4 == binary ]]; then same "$(to_hex <output)" "$5"; else same "$(cat output)" "$5"; fi
}

# fails TYPE FROM INPUT PART
fails() {
  given "$2" "$3"
  refuses 1 "$4" convert input --type "$1" --from "$2"
}

groups() { printf '7b%.0s' $(seq "$1") && printf '7c%.0s' $(seq "$1"); }

# packed and unpacked runs join
gives TensorProto binary 3a02040538063a0107 json '{"intVal":[4,5,6,7]}'
# packed floats cut mid-value
fails TensorProto binary 2a03000080 float_val
# empty submessage and ten-byte negative survive
gives TensorProto binary 080312003a0af9ffffffffffffffff01 binary 080312003a0af9ffffffffffffffff01
# map entry without a value
gives NodeDef binary 2a030a016b json '{"attr":{"k":{}}}'
# map entry without a key
gives NodeDef binary 2a0412021805 json '{"attr":{"":{"i":"5"}}}'
# map key twice: the last wins
gives NodeDef binary 2a070a016b120218012a070a016b12021802 json '{"attr":{"k":{"i":"2"}}}'
# oneof holding zero is written
gives AttrValue json '{"i":0}' binary 1800
# oneof holding false is printed
gives AttrValue binary 2800 json '{"b":false}'
# invalid UTF-8 in a string
fails NodeDef binary 0a0361c328 UTF-8
# the same bytes in a bytes field
gives AttrValue binary 120361c328 json '{"s":"YcMo"}'
# 100 nested unknown groups
gives VersionDef binary "$(groups 100)" binary "$(groups 100)"
# 101 nested unknown groups
fails VersionDef binary "$(groups 101)" depth
# unknown field survives
gives NodeDef binary 0a016ec03e2a binary 0a016ec03e2a
# non-finite floats are quoted
gives TensorProto binary 2a0c0000c07f0000807f000080ff \
  json '{"floatVal":["NaN","Infinity","-Infinity"]}'
# largest float
gives TensorProto json '{"floatVal":[3.4028235e38]}' binary 2a04ffff7f7f
# past the largest float
fails TensorProto json '{"floatVal":[3.6e38]}' range
# int64 spellings
gives TensorProto json '{"int64Val":[9007199254740995,"-12",2e3,"4.0"]}' \
  json '{"int64Val":["9007199254740995","-12","2000","4"]}'
# URL-safe base64 without padding
gives AttrValue json '{"s":"-_8"}' binary 1202fbff
# a character outside base64
fails AttrValue json '{"s":"+/8*"}' base64
# dtype newer than the reader, by number
gives TensorProto binary 084d json '{"dtype":77}'
# dtype newer than the reader, by name
fails AttrValue json '{"list":{"type":["DT_FLOAT","DT_FUTURE"]}}' DT_FUTURE
# non-finite floats in text
gives TensorProto text 'float_val:[inf,-Infinity,nan,2.5f]' \
  binary 2a100000807f000080ff0000c07f00002040
# text saved with a BOM
gives NodeDef text $'\xef\xbb\xbfname:"n"\r\n' binary 0a016e
# curly quotes in text
fails NodeDef text $'name: \xe2\x80\x9cn\xe2\x80\x9d' 1:7
# SavedModel given as a GraphDef
fails GraphDef binary 080112160a0722057365727665120b0a090a017812044e6f4f70 SavedModel
# Git LFS pointer given as a model
fails GraphDef binary "$(printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 4096\n' 0 | to_hex)" LFS
