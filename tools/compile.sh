#!/usr/bin/env bash
# The compiler's launcher. A precompiled header holds its checkout's paths, so each checkout makes its
# own. An empty checksum keeps those paths out of the cache's key, which has the headers' text anyway.
[[ " $* " == *" -emit-pch "* ]] || exec ccache "$@"

for argument; do
    [[ $argument == *.pch ]] && echo >"$argument.sum"
done
exec "$@"
