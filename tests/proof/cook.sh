#!/usr/bin/env bash
# cook.sh REFERENCE TANDEM...: both programs must cook each example to the same bytes, from caches of their own and
# with unlike numbers of threads. REFERENCE may be empty, and is then the other.
set -euo pipefail
tandem=("${@:2}")
reference=("$1")
[[ -n $1 ]] || reference=("${tandem[@]}")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for list in examples/*/assets.ids; do
    XDG_CACHE_HOME=$scratch/one "${reference[@]}" cook "${list%/*}" --threads 1 --out "$scratch/one.pack"
    XDG_CACHE_HOME=$scratch/many "${tandem[@]}" cook "${list%/*}" --threads 3 --out "$scratch/many.pack"
    cmp "$scratch/one.pack" "$scratch/many.pack"
done
