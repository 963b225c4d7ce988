# Reads a tracefile and then a unified diff of HotSpot. Prints each added line that has code and that
# no scenario runs, and each changed file that has no code in the library.

FILENAME == ARGV[1] {
  if (sub(/^SF:/, "")) compiled[path = $0]
  else if (sub(/^DA:/, "") && split($0, fields, ",")) has_run[path, fields[1]] = fields[2] + 0
  next
}

{ sub(/\r$/, "") }

left > 0 && /^\+/ && (path, line) in has_run {
  count++
  if (has_run[path, line]) run++
  else printf "%s:%d: not run: %s\n", path, line, substr($0, 2)
}

left > 0 {
  if ($0 !~ /^[-\\]/) { line++; left-- }
  next
}

/^\+\+\+ / {
  path = match($0, /src\/hotspot\/[^\t]*/) ? substr($0, RSTART, RLENGTH) : ""
  if (path && !(path in compiled)) printf "%s: none of its lines is in this library\n", path
}

/^@@ / {
  left = split(substr($3, 2), fields, ",") > 1 ? fields[2] : 1
  line = fields[1] + 0
}

END { printf "%d of %d changed lines with code run\n", run, count }
