# A jtreg suite that stands in for HotSpot's own, with just what `scn export` relies on.
requires.extraPropDefns = Properties.java
requires.properties = vm.bits vm.pageSize
