import java.lang.foreign.*;
import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

// Makes 32 MB of the main thread's stack resident, and prints how much of that NMT counts. Before
// it does, a report meets one resident page below a gap, as a large unused frame leaves. With any
// argument there is no such page. It needs JDK 22 or later on glibc, and -Xss64m.
public class StackGap {
    static final long M = 1024 * 1024;

    public static void main(String[] args) throws Throwable {
        Linker linker = Linker.nativeLinker();
        // glibc keeps a thread's descriptor at the top of its stack.
        long top = (long) linker.downcallHandle(linker.defaultLookup().find("pthread_self").get(),
                FunctionDescriptor.of(ValueLayout.JAVA_LONG)).invokeExact();
        MemorySegment unused = MemorySegment.ofAddress(top - 40 * M).reinterpret(32 * M);
        if (args.length == 0) {
            unused.set(ValueLayout.JAVA_BYTE, 32 * M - 1, (byte) 1);
        }
        long before = committedStacks();
        unused.fill((byte) 1);
        System.out.println("NMT counts " + (committedStacks() - before) + " MB of 32");
    }

    static long committedStacks() throws Exception {
        String report = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmNativeMemory",
                new Object[] {new String[] {"scale=MB"}}, new String[] {String[].class.getName()});
        return Long.parseLong(report.split("stack: reserved=\\w+, committed=")[1].split("MB")[0]);
    }
}
