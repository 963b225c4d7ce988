/** What a plain program does: its threads start and end, and its heap grows and shrinks. */
public class Plain {
  static byte[][] pieces = new byte[1024][];

  public static void main(String[] arguments) throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      Thread thread = new Thread();
      thread.start();
      thread.join();
    }
    for (int i = 0; i < pieces.length; i++) pieces[i] = new byte[64 * 1024];
    pieces = null;
    System.gc();
    // Collectors uncommit in the background, and ZGC in several steps.
    for (long before = 0; before != Runtime.getRuntime().totalMemory(); ) {
      before = Runtime.getRuntime().totalMemory();
      Thread.sleep(Long.parseLong(arguments[0]));
    }
  }
}
