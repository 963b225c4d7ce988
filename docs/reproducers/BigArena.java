import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.lang.invoke.MethodHandles;
import java.util.HexFormat;

// Makes HotSpot ask one arena for 100 MB twice, in requests that are allowed to fail. To link a
// method that has a jsr, GenerateOopMap takes 4 bytes for each local in each basic block. It starts
// again when it finds a local that holds a reference on one path and an int on another.
// Run it with -XX:-BytecodeVerificationRemote, so that the verifier does not get there first.
public class BigArena {
    static final int LOCALS = 65000, BLOCKS = 400;

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        for (int i = 0; i < BLOCKS; i++) {
            code.write(new byte[] {(byte) 0xa7, 0, 3}); // goto the next instruction
        }
        code.write(HexFormat.of().parseHex(
                "014c" + "a8000b" + "2b57" // aconst_null, astore_1, jsr, aload_1, pop
                + "033c" + "a80004" + "b1" // iconst_0, istore_1, jsr, return
                + "4b" + "a900")); // astore_0, ret

        ByteArrayOutputStream file = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(file);
        out.writeInt(0xCAFEBABE);
        shorts(out, 0, 49, 8); // the version, and the size of the constant pool
        for (String text : new String[] {"Big", "java/lang/Object", "m", "()V", "Code"}) {
            out.write(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2}); // the two classes
        shorts(out, 0x21, 6, 7, 0, 0, 1); // public class Big, with one method
        shorts(out, 0x9, 3, 4, 1, 5); // public static void m(), with a Code attribute
        out.writeInt(12 + code.size());
        shorts(out, 1, LOCALS);
        out.writeInt(code.size());
        code.writeTo(out);
        shorts(out, 0, 0, 0); // no handlers, and no more attributes

        MethodHandles.lookup().defineClass(file.toByteArray()); // which links it
        System.out.println("linked");
    }

    static void shorts(DataOutputStream out, int... values) throws Exception {
        for (int value : values) {
            out.writeShort(value);
        }
    }
}
