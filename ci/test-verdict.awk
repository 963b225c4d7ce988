# Reads ctest's output. Counts the tests that pass or are skipped, passes the rest on, and ends with
# the verdict. `jdks` names the JDKs that the scenarios were set up for.
function count(kind) {
  counts[kind]++
  if (++done % 1000 == 0) print done " tests are done"
  fflush()
}

/^ *Start +[0-9]+: / { next }
/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: / {
  kind = / Passed +[0-9.]+ sec$/ ? "passed" : /\*\*\*Skipped +[0-9.]+ sec$/ ? "skipped" : "failed"
  count(kind)
  if (kind != "failed") next
}
/^The following tests did not run:$/ || /^\t *[0-9]+ - .* \(Skipped\)$/ { next }
/^Total Tests: / { only_listed = 1 }
{ print }

END {
  if (only_listed) exit
  status = counts["failed"] ? 1 : counts["passed"] ? 0 : 77
  printf "%s: %d passed, %d failed, %d skipped. %s\n",
    status == 1 ? "FAILED" : status ? "NOTHING RAN" : "PASSED",
    counts["passed"], counts["failed"], counts["skipped"],
    jdks ? "JDKs: " jdks : "HotSpot was not tested: there is no JDK"
  exit status == 77 ? 77 : 0 # a failure has ctest's own status
}
