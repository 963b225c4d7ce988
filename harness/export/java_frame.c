/* All of an exported test that is not a scenario's operations: its header and its helpers. */
#include "export/statements.h"

enum { LARGEST_PAGE_BYTES = 64 * 1024 }; /* of the platforms that upstream tests on */

// clang-format off
static const char common_helpers[] =
    "\n"
    "    // As \"jcmd PID VM.native_memory ARGUMENTS\".\n"
    "    private static String nmt(String... arguments) throws Exception {\n"
    "        String output = (String) ManagementFactory.getPlatformMBeanServer().invoke(\n"
    "                new ObjectName(\"com.sun.management:type=DiagnosticCommand\"), \"vmNativeMemory\",\n"
    "                new Object[] {arguments}, new String[] {String[].class.getName()});\n"
    "        System.out.println(output);\n"
    "        return output;\n"
    "    }\n"
    "\n"
    "    private static String report(String kind) throws Exception {\n"
    "        String output = nmt(kind, \"scale=1\");\n"
    "        check(\"the JVM printed no report\", output.contains(\"Total: \"));\n"
    "        return output;\n"
    "    }\n"
    "\n"
    "    private static void check(String message, boolean holds) {\n"
    "        if (!holds) {\n"
    "            throw new RuntimeException(message);\n"
    "        }\n"
    "    }\n"
    "\n"
    "    private static void checkEqual(String what, Object expected, Object found) {\n"
    "        check(what + \": expected \" + expected + \", found \" + found, expected.equals(found));\n"
    "    }\n";

static const char *const helpers[HELPER_COUNT] = {
  [HELPER_FIGURES] =
    "\n"
    "    // A number in the summary's Test section. A report leaves out what is 0.\n"
    "    private static long figure(String report, String pattern) {\n"
    "        Matcher section = Pattern.compile(\"- +Test \\\\(.*(\\\\R +\\\\(.*)*\").matcher(report);\n"
    "        Matcher number = Pattern.compile(pattern).matcher(section.find() ? section.group() : \"\");\n"
    "        return number.find() ? new BigInteger(number.group(1)).longValue() : 0;\n"
    "    }\n",
  [HELPER_RANGES] =
    "\n"
    "    // The map must list just these ranges for Test. `bounds` has the start and the end of each.\n"
    "    private static void checkRanges(String where, String report, String state, long... bounds) {\n"
    "        List<long[]> expected = new ArrayList<>();\n"
    "        for (int i = 0; i < bounds.length; i += 2) {\n"
    "            expected.add(new long[] {bounds[i], bounds[i + 1]});\n"
    "        }\n"
    "        List<long[]> found = new ArrayList<>();\n"
    "        Matcher line = Pattern.compile(\n"
    "                \"\\\\[0x(\\\\w+) - 0x(\\\\w+)\\\\] ([a-z ]+) \\\\d+(?: for (\\\\w+))?\").matcher(report);\n"
    "        boolean inTest = false;\n"
    "        boolean allCommitted = false;\n"
    "        while (line.find()) {\n"
    "            if (line.group(4) != null) {\n"
    "                inTest = line.group(4).equals(\"Test\");\n"
    "                allCommitted = line.group(3).equals(\"reserved and committed\");\n"
    "            } else if (allCommitted) {\n"
    "                continue;\n"
    "            }\n"
    "            if (inTest && line.group(3).contains(state)) {\n"
    "                found.add(new long[] {Long.parseUnsignedLong(line.group(1), 16),\n"
    "                                      Long.parseUnsignedLong(line.group(2), 16)});\n"
    "            }\n"
    "        }\n"
    "        checkEqual(where + \": \" + state, joined(expected), joined(found));\n"
    "    }\n"
    "\n"
    "    // Releases differ in which touching ranges they show as one.\n"
    "    private static String joined(List<long[]> ranges) {\n"
    "        ranges.sort(Comparator.comparingLong(range -> range[0]));\n"
    "        StringJoiner text = new StringJoiner(\", \", \"{\", \"}\");\n"
    "        for (int i = 0; i < ranges.size(); i++) {\n"
    "            long start = ranges.get(i)[0];\n"
    "            while (i + 1 < ranges.size() && ranges.get(i + 1)[0] == ranges.get(i)[1]) {\n"
    "                i++;\n"
    "            }\n"
    "            text.add(String.format(\"0x%x - 0x%x\", start, ranges.get(i)[1]));\n"
    "        }\n"
    "        return text.toString();\n"
    "    }\n",
  [HELPER_SITES] =
    "\n"
    "    // The pseudo stacks must have just these entries, each as \"STACK TAG BYTES [CHANGE]\".\n"
    "    private static void checkSites(String where, String report, String... expected) {\n"
    "        List<String> found = new ArrayList<>();\n"
    "        Matcher site = Pattern.compile(\"\\\\[0x0{12}(\\\\w{4})\\\\]\\\\s+\\\\(+malloc=(\\\\d+) \"\n"
    "                + \"(?:tag|type)=(\\\\w+(?: [A-Z]\\\\w+)*)( [+-]\\\\d+)?\").matcher(report);\n"
    "        while (site.find()) {\n"
    "            found.add(Integer.parseInt(site.group(1), 16) + \" \" + site.group(3) + \" \"\n"
    "                    + site.group(2) + Objects.toString(site.group(4), \"\"));\n"
    "        }\n"
    "        Collections.sort(found);\n"
    "        Arrays.sort(expected);\n"
    "        checkEqual(where + \": malloc sites\", Arrays.asList(expected), found);\n"
    "    }\n",
  [HELPER_PLACES] =
    "\n"
    "    // The JVM's own new mappings fill a gap from its top, so the gap is made larger.\n"
    "    private static long freeSpace(long bytes) {\n"
    "        long start = wb.NMTReserveMemory(bytes + 1024 * M);\n"
    "        wb.NMTReleaseMemory(start, bytes + 1024 * M);\n"
    "        return start;\n"
    "    }\n"
    "\n"
    "    private static void reserveAt(long address, long bytes) {\n"
    "        checkEqual(\"the reserved address\", address, wb.NMTAttemptReserveMemoryAt(address, bytes));\n"
    "    }\n",
};

static const char imports[] =
    "import java.lang.management.ManagementFactory;\n"
    "import java.math.BigInteger;\n"
    "import java.util.*;\n"
    "import java.util.regex.Matcher;\n"
    "import java.util.regex.Pattern;\n"
    "import javax.management.ObjectName;\n"
    "\n"
    "import jdk.test.whitebox.WhiteBox;\n"
    "\n";

static const char start_of_class[] =
    "    private static final long K = 1024;\n"
    "    private static final long M = 1024 * K;\n"
    "    private static final WhiteBox wb = WhiteBox.getWhiteBox();\n"
    "\n"
    "    public static void main(String[] args) throws Exception {\n"
    "        String report;\n";
// clang-format on

/* It has none of the user's own text, in which jtreg would find tags. */
static void append_jtreg_header(GString *java, const struct scenario *scenario, const char *name,
                                uint64_t range_bits) {
  g_string_append(java, "/*\n"
                        " * @test\n"
                        " * @summary NMT must report what this test does under the Test tag\n"
                        " * @requires vm.bits == 64\n");
  /* Windows cannot release a part of a reservation. */
  if (range_bits) g_string_append(java, " * @requires os.family != \"windows\"\n");
  uint64_t largest_page = range_bits & -range_bits;
  if (range_bits && largest_page < LARGEST_PAGE_BYTES)
    g_string_append_printf(java, " * @requires vm.pageSize <= %u\n", (unsigned)largest_page);
  g_string_append_printf(
      java,
      " * @library /test/lib\n"
      " * @modules jdk.management\n"
      " * @build jdk.test.whitebox.WhiteBox\n"
      " * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox\n"
      " * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI "
      "-XX:NativeMemoryTracking=%s %s\n"
      " */\n\n",
      scenario->level == NMT_LEVEL_DETAIL ? "detail" : "summary", name);
}

static void append_opening_comment(GString *java, const struct scenario *scenario) {
  for (const char *line = scenario->source->str; *line == '#';) {
    const char *end = strchrnul(line, '\n');
    g_autofree char *text = g_strndup(line + 1, (gsize)(end - line - 1));
    append_java_comment(java, text);
    line = *end ? end + 1 : end;
  }
}

void append_java_test(GString *java, const struct scenario *scenario, const char *statements,
                      const struct test_needs *needs) {
  g_autofree char *name = java_class_name(scenario->path);
  append_jtreg_header(java, scenario, name, needs->range_bits);
  g_string_append(java, imports);
  append_opening_comment(java, scenario);
  g_string_append_printf(java, "public class %s {\n%s%s    }\n%s", name, start_of_class, statements,
                         common_helpers);
  for (size_t i = 0; i < HELPER_COUNT; i++)
    if (needs->helpers[i]) g_string_append(java, helpers[i]);
  g_string_append(java, "}\n");
}
