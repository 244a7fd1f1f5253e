#!/usr/bin/env bash
# Stands in for the archiver in a build that links nothing: it leaves an empty library where one is expected.
for argument in "$@"; do
    if [[ $argument == *.a ]]; then
        touch "${argument#-out:}"
    fi
done
