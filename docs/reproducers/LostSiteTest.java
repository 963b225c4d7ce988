/*
 * @test
 * @summary Freeing a block that got no site entry must not change another site
 * @requires vm.bits == 64
 * @library /test/lib
 * @modules jdk.management
 * @build jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI -Xint -XX:+UseSerialGC -XX:NativeMemoryTracking=detail -XX:MallocLimit=nmt:16m:oom LostSiteTest
 */

import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

import jdk.test.whitebox.WhiteBox;

public class LostSiteTest {
    static final long LIMIT = 16 * 1024 * 1024;
    static final WhiteBox wb = WhiteBox.getWhiteBox();

    public static void main(String[] args) throws Exception {
        // Pseudo stack 4099 falls in bucket 0, whose first site a marker of 0 stands for.
        wb.NMTMallocWithPseudoStack(1000, 4099);

        int mtNMT = 5; // its number depends on the release, and only it has a limit
        while (wb.NMTMallocWithPseudoStackAndType(LIMIT, 1, mtNMT) != 0) {
            mtNMT++;
        }
        // Use up the limit, so that the next new site gets no entry.
        long room = wb.NMTMallocWithPseudoStackAndType(LIMIT / 2, 1, mtNMT);
        for (long bytes = LIMIT / 2; bytes > 0; bytes /= 2) {
            wb.NMTMallocWithPseudoStackAndType(bytes, 1, mtNMT);
        }
        long block = wb.NMTMallocWithPseudoStack(7_777_777, 5);
        wb.NMTFree(room);
        wb.NMTFree(block);

        String report = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmNativeMemory",
                new Object[] {new String[] {"detail", "scale=1"}}, new String[] {String[].class.getName()});
        report.lines().filter(line -> line.matches(".*malloc=\\d{20}.*")).forEach(line -> {
            throw new RuntimeException("a site's counter has wrapped: " + line.strip());
        });
    }
}
