#!/usr/bin/env bash
# The compiler's launcher. A precompiled header holds its checkout's paths, so each checkout makes its
# own. The cache knows it by the text of its headers instead, and so still serves every checkout.
set -euo pipefail
[[ " $* " == *" -emit-pch "* ]] || exec ccache "$@"

"$@"
for argument; do
    [[ $argument == *.pch ]] && precompiled=$argument
done
grep -oE '[^ ]+/src/[^ ]+\.hpp' "$precompiled.d" | xargs cat | sha256sum >"$precompiled.sum"
