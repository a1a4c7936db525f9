#!/bin/sh
# Runs a command once for each call that it makes to a stand-in, with that call failing. Prints each
# distinct pair of failed function and outcome, and stops if the command fails.
set -eu
call=1
outcomes=
while
  output=$(FAIL_CALL=$call "$@")
  failed=$(echo "$output" | sed -n 's/^failing \([^ ]*\).*/\1/p')
  [ -n "$failed" ]
do
  outcomes="$outcomes$failed $(echo "$output" | grep '^=>')
"
  call=$((call + 1))
done
printf %s "$outcomes" | LC_ALL=C sort -u
