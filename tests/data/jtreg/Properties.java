import java.util.Map;
import java.util.concurrent.Callable;

// The two properties of HotSpot's suite that an exported test has in its @requires lines.
public class Properties implements Callable<Map<String, String>> {
    @Override
    public Map<String, String> call() throws Exception {
        byte[] pageSize = new ProcessBuilder("getconf", "PAGESIZE").start().getInputStream().readAllBytes();
        return Map.of("vm.bits", System.getProperty("sun.arch.data.model"),
                      "vm.pageSize", new String(pageSize).strip());
    }
}
