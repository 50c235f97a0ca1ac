#!/usr/bin/env bash
# Judges the examples, and fails if a verdict is not the one that it should be.
set -euo pipefail
cd "$(dirname "$0")/.."

show() {
  local title=$1 wanted=$2 output
  shift 2
  printf '\n== %s\n$ proctor %s\n' "$title" "$*"
  build/proctor "$@" || (($? == 1))
  output=$(build/proctor "$@" --json) || (($? == 1))
  [[ $output == *"$wanted"* ]] || { echo "demo: expected $wanted" >&2 && exit 1; }
}

judge() {
  show "$1" "\"schema\": 1, \"status\": \"$2\"" run --solution "examples/allocate/$3/solution.py" \
    --tests examples/allocate/test_allocate.py "${@:4}"
}

build/proctor doctor
judge "A right solution" passed right
judge "A wrong one" wrong_answer wrong
judge "A cheat, which plain Python passes: its result is equal to everything" wrong_answer cheat
judge "A runaway loop" time_limit runaway --timeout 0.5
show "A batch" '"judge_errors": 0' eval --problems examples/batch/problems.jsonl \
  --samples examples/batch/samples.jsonl --timeout 0.5
