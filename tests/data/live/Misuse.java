import java.io.IOException;
import jdk.test.whitebox.WhiteBox;

/** Makes calls that the tracker gets wrong. The first argument picks them. */
public class Misuse {
  static final long MB = 1 << 20;
  static final int CODE_TAG = 4, GC_TAG = 5;
  static final WhiteBox jvm = WhiteBox.getWhiteBox();

  public static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("two-tags")) useOneSiteWithTwoTags();
    else crossTwoRegions(arguments[0].equals("commit"));
  }

  static void crossTwoRegions(boolean byCommit) {
    long base = jvm.NMTReserveMemory(256 * MB);
    jvm.NMTReleaseMemory(base, 256 * MB);
    jvm.NMTAttemptReserveMemoryAt(base, 2 * MB);
    jvm.NMTAttemptReserveMemoryAt(base + 2 * MB, 2 * MB);
    if (byCommit) {
      jvm.NMTCommitMemory(base + MB, 2 * MB);
    } else {
      jvm.NMTCommitMemory(base + 2 * MB, MB);
      jvm.NMTReleaseMemory(base + MB, 2 * MB);
    }
  }

  /** Waits for input before it frees a block, and again before it ends. */
  static void useOneSiteWithTwoTags() throws IOException {
    long first = jvm.NMTMallocWithPseudoStackAndType(4096, 16, CODE_TAG);
    jvm.NMTMallocWithPseudoStackAndType(8192, 16, GC_TAG);
    System.out.println(ProcessHandle.current().pid());
    System.in.read();
    jvm.NMTFree(first);
    System.out.println("freed");
    System.in.read();
  }
}
