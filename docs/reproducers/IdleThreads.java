import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Exits once 40 threads have started, and so have touched their stacks if they were told to. */
public class IdleThreads {
    public static void main(String[] arguments) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(40);
        for (long i = started.getCount(); i > 0; i--) {
            new Thread(() -> {
                started.countDown();
                while (true) LockSupport.park();
            }).start();
        }
        started.await();
        System.exit(0);
    }
}
