import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.function.IntUnaryOperator;

/**
 * The program of a live scenario's JVM. Its standard input is a socket, on which scn sends each
 * `work` line as "KIND AMOUNT", and gets a newline once the JVM holds that amount.
 *
 * It has no lambdas, as their bootstrap would double the cost of a JVM's start.
 */
public final class Workload {
  private static final int PIECE_BYTES = 64 * 1024;
  private static final int STACK_FRAMES = 1000;
  private static final int CALLS_TO_COMPILE = 30_000;

  private static final SynchronousQueue<Waiter> started = new SynchronousQueue<>();

  private enum Kind { THREADS, ATTACHED_THREADS, CLASSES, COMPILED_METHODS, HEAP, BUFFERS }

  public static void main(String[] arguments) throws Exception {
    List<List<Object>> held = new ArrayList<>();
    while (held.size() < Kind.values().length) held.add(new ArrayList<>());
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    OutputStream answers = new FileOutputStream(FileDescriptor.in);
    answers.write('\n');
    for (String line; (line = requests.readLine()) != null; answers.write('\n')) {
      String[] words = line.split(" ");
      Kind kind = Kind.valueOf(words[0].toUpperCase(Locale.ROOT).replace('-', '_'));
      int unit = kind == Kind.HEAP || kind == Kind.BUFFERS ? PIECE_BYTES : 1;
      hold(kind, held.get(kind.ordinal()), (Long.parseLong(words[1]) + unit - 1) / unit);
    }
  }

  private static void hold(Kind kind, List<Object> things, long count) throws Exception {
    while (things.size() < count) things.add(make(kind));
    if (things.size() == count) return;
    if (kind == Kind.THREADS || kind == Kind.ATTACHED_THREADS) {
      while (things.size() > count) ((Waiter) things.remove(things.size() - 1)).end();
    } else {
      things.subList((int) count, things.size()).clear();
      System.gc();
    }
  }

  private static Object make(Kind kind) throws Exception {
    if (kind == Kind.HEAP) return new byte[PIECE_BYTES];
    if (kind == Kind.BUFFERS) return ByteBuffer.allocateDirect(PIECE_BYTES);
    if (kind == Kind.CLASSES) return new Loader().defineCopy();
    if (kind == Kind.COMPILED_METHODS) return runUntilCompiled(new Loader().defineCopy());
    if (kind == Kind.ATTACHED_THREADS) {
      NativeThreads.start();
    } else {
      Thread thread = new Thread(new Waiter());
      thread.setDaemon(true);
      thread.start();
    }
    return started.take();
  }

  private static Object runUntilCompiled(Class<?> copy) throws ReflectiveOperationException {
    IntUnaryOperator method = (IntUnaryOperator) copy.getConstructor().newInstance();
    for (int i = 0; i < CALLS_TO_COMPILE; i++) method.applyAsInt(i);
    return method;
  }

  /** What a native thread runs once it has attached. */
  private static void runAttached(String[] unused) {
    new Waiter().run();
  }

  private static final class NativeThreads {
    static {
      System.load(new File("scn-workload.so").getAbsolutePath());
    }

    static native void start();
  }

  /** The work of a thread: it makes a part of its stack resident, and waits there. */
  private static final class Waiter implements Runnable {
    private final Semaphore mayEnd = new Semaphore(0);
    private File task;

    @Override
    public void run() {
      try {
        task = new File("/proc/thread-self").getCanonicalFile();
        waitBelow(STACK_FRAMES);
      } catch (IOException | InterruptedException problem) {
        throw new IllegalStateException(problem);
      }
    }

    private void waitBelow(int frames) throws InterruptedException {
      if (frames > 0) {
        waitBelow(frames - 1);
      } else {
        started.put(this);
        mayEnd.acquire();
      }
    }

    /** Thread.join would return before HotSpot has told NMT. */
    void end() throws InterruptedException {
      mayEnd.release();
      while (task.exists()) Thread.sleep(1);
    }
  }

  /** Each copy of a class has a loader of its own, so that it can be unloaded alone. */
  private static final class Loader extends ClassLoader {
    private static byte[] code;

    Class<?> defineCopy() throws IOException {
      if (code == null) {
        try (InputStream file = Workload.class.getResourceAsStream("Workload$Copied.class")) {
          code = file.readAllBytes();
        }
      }
      return defineClass(null, code, 0, code.length);
    }
  }

  public static final class Copied implements IntUnaryOperator {
    @Override
    public int applyAsInt(int number) {
      return Integer.rotateLeft(number * 31, number) ^ number;
    }
  }
}
