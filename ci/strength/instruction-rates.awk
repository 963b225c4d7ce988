# Reads the addresses that ran, the unused functions, and the instructions from instructions.awk.
# Prints the rate of each function and of all, and exits with 1 below `floor`. If the variable LISTING
# names a file, the instructions go there, with a minus before those that did not run.

BEGIN { FS = "\t"; listing = ENVIRON["LISTING"] }

FILENAME == "executed" { executed[$1]; next }
FILENAME == "unused" { unused[$1]; next }

{
  if (!size[$1]++) names[++name_count] = $1
  has_run = $3 in executed
  run[$1] += has_run
  all_run += has_run
  is_padding = $5 ~ /^((data16|cs) )*nop|^xchg %ax,%ax/
  if (!has_run) missed[$1 in unused ? "unused" : is_padding ? "padding" : "other"]++
  if (!listing) next
  if ($2 == 0) printf "\n%s\n", $1 >listing
  printf "%s %8s %+6d  %s\n", has_run ? " " : "-", $3, $2, $5 >listing
}

END {
  for (i = 1; i <= name_count; i++) {
    name = names[i]
    printf "%4d of %4d  %s%s\n", run[name], size[name], name,
           name in unused && !run[name] ? "; unused" : "" | "sort -k 4"
  }
  close("sort -k 4")
  printf "\n%d of %d instructions run (%.1f%%)\n", all_run, FNR, 100 * all_run / FNR
  printf "Not run: %d in functions that the library never calls, %d of padding, %d others\n",
         missed["unused"], missed["padding"], missed["other"]
  if (100 * all_run >= floor * FNR) exit 0
  printf "This is below the floor of %s%%\n", floor
  exit 1
}
