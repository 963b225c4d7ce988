# Reads objdump's text of a whole libjvm.so. Prints each call that tells the tracker of regions
# something, from outside NMT, as tab-separated fields: its address in hex, the bytes of its
# prefix, `call` or `jmp`, the caller, and the function that is called.

BEGIN {
  OFS = "\t"
  own = "^(VirtualMemoryTracker|ThreadStackTracker|MemoryFileTracker|MemTracker)::"
  told = own "(Instance::)?(add_|remove_|set_reserved|split_|new_thread|delete_thread|" \
    "allocate_memory|free_memory|record_virtual|record_thread|release_thread)"
}

function bare(name) {
  sub(/\(.*/, "", name)
  return name
}

/^[0-9a-f]+ <.*>:$/ {
  caller = bare(substr($0, index($0, "<") + 1))
  sub(/>:$/, "", caller)
  next
}

# The linker pads a call that it has made direct with a prefix of one byte.
{ prefix_bytes = sub(/addr32 /, "") }

$2 ~ /^(call|jmp)$/ && caller !~ own {
  callee = bare(substr($0, index($0, "<") + 1))
  sub(/:$/, "", $1)
  if (callee ~ told) print $1, prefix_bytes, $2, caller, callee
}
