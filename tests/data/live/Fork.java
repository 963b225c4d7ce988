import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;

/** Forks, as a program that embeds a JVM may. Both sides then allocate. It needs JDK 22. */
public class Fork {
  static MethodHandle libc(String name, MemoryLayout... arguments) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().find(name).get(), FunctionDescriptor.of(JAVA_INT, arguments));
  }

  public static void main(String[] arguments) throws Throwable {
    MethodHandle exit = libc("_exit", JAVA_INT), wait = libc("wait", JAVA_LONG);
    boolean isChild = (int) libc("fork").invokeExact() == 0;
    ByteBuffer.allocateDirect(isChild ? 11112 : 22224);
    System.out.println(isChild ? "child" : "parent");
    int ignored = isChild ? (int) exit.invokeExact(0) : (int) wait.invokeExact(0L);
  }
}
