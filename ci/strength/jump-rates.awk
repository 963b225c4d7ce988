# Reads the unused functions and the places of the jumps, and then sums up the verdicts of
# mutate-hotspot.sh, which come by function. Exits with 1 below `floor`.

BEGIN { FS = "\t" }

FILENAME == "unused" { unused[$1]; next }
FILENAME == "lines" { place[$1] = $2 ", "; next }

$1 == "not reached" && $2 in unused { $1 = "unused" }
!tried[$2]++ { names[++name_count] = $2 }
{ by_verdict[$1]++; tried_of_kind[$5]++ }
$1 == "caught" { caught[$2]++; caught_of_kind[$5]++; next }
{ survivors[$2] = survivors[$2] sprintf("%16s: %s0x%s (+%d), %s\n", $1, place[$4], $4, $3, $6) }

END {
  for (i = 1; i <= name_count; i++)
    printf "%4d of %4d  %s\n%s", caught[names[i]], tried[names[i]], names[i], survivors[names[i]]
  printf "\n%d of %d faults caught (%.1f%%); seed %d, %d possible\n",
         by_verdict["caught"], FNR, 100 * by_verdict["caught"] / FNR, seed, possible
  printf "Negated jumps: %d of %d. Moved boundaries: %d of %d\n", caught_of_kind["negated"],
         tried_of_kind["negated"], caught_of_kind["boundary"], tried_of_kind["boundary"]
  printf "Survivors: %d in functions that the library never calls, %d not reached, %d not noticed\n",
         by_verdict["unused"], by_verdict["not reached"], by_verdict["not noticed"]
  if (100 * by_verdict["caught"] >= floor * FNR) exit 0
  printf "This is below the floor of %s%%\n", floor
  exit 1
}
