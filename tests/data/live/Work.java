import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/** The programs that the tests of `scn record` and `scn audit` run. The first argument picks one. */
public class Work {
  static final List<ByteBuffer> buffers = new CopyOnWriteArrayList<>();
  static final List<Deflater> deflaters = new ArrayList<>();

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "churn" -> churn();
      case "deep" -> parkDeepThreads();
      case "wait" -> waitForSignal();
      case "child" -> startChild();
      case "environment" -> printEnvironment();
      case "leak" -> leakOutsideTheJvm();
      case "parent" -> startWaitingChild();
      case "echo" -> echo();
      case "crash" -> ((sun.misc.Unsafe) unsafe()).putLong(0, 0);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  /** Threads come and go, the heap grows and shrinks, and the compilers have work. */
  static void churn() throws InterruptedException {
    for (int round = 0; round < 2; round++) {
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < 8; i++) threads.add(new Thread(Work::allocate));
      for (Thread thread : threads) thread.start();
      for (Thread thread : threads) thread.join();
      System.gc();
    }
    System.out.println("churned");
  }

  static void allocate() {
    Map<String, Object> kept = new HashMap<>();
    for (int i = 0; i < 2000; i++) kept.put("key" + i, new byte[2000]);
    buffers.add(ByteBuffer.allocateDirect(12344));
  }

  static void parkDeepThreads() throws InterruptedException {
    CountDownLatch parked = new CountDownLatch(20);
    for (int i = 0; i < 20; i++) {
      Thread thread = new Thread(() -> descend(2000, parked));
      thread.setDaemon(true);
      thread.start();
    }
    parked.await();
  }

  static void descend(int frames, CountDownLatch parked) {
    if (frames > 0) descend(frames - 1, parked);
    parked.countDown();
    while (true) LockSupport.park();
  }

  /** Ends when its standard input closes, so it cannot outlive a test. */
  static void waitForSignal() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shut down")));
    System.out.println(ProcessHandle.current().pid());
    System.in.read();
  }

  static void startChild() throws IOException, InterruptedException {
    printEnvironment();
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = System.getProperty("java.class.path");
    new ProcessBuilder(java, "-XX:+PrintFlagsFinal", "-cp", classes, "Work", "environment")
        .inheritIO().start().waitFor();
  }

  /** The child has started when this returns, and ends with its parent. */
  static void startWaitingChild() throws IOException {
    String java = System.getProperty("java.home") + "/bin/java";
    new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Work", "wait")
        .start().getInputStream().read();
  }

  /** Each holds about 256K of zlib's, of which it touches at least 64K. */
  static void leakOutsideTheJvm() {
    for (int i = 0; i < 1600; i++) deflaters.add(new Deflater());
  }

  static void printEnvironment() {
    System.out.println(System.getenv("LD_PRELOAD") + " " + System.getenv("SCN_RECORDER"));
  }

  static void echo() throws IOException {
    System.in.transferTo(System.out);
    System.err.println("to standard error");
    System.exit(7);
  }

  static Object unsafe() throws ReflectiveOperationException {
    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    return field.get(null);
  }
}
