package jdk.test.whitebox;

// Stands in for the class of the JDK's test library, with just the calls that `scn export` writes.
// It must be on the boot class path. HotSpot warns of each call that it has and this class lacks.
public class WhiteBox {
    private static native void registerNatives();

    public static WhiteBox getWhiteBox() {
        registerNatives();
        return new WhiteBox();
    }

    public native long NMTReserveMemory(long bytes);
    public native long NMTAttemptReserveMemoryAt(long address, long bytes);
    public native void NMTCommitMemory(long address, long bytes);
    public native void NMTUncommitMemory(long address, long bytes);
    public native void NMTReleaseMemory(long address, long bytes);

    public native long NMTMallocWithPseudoStack(long bytes, int stack);
    public native long NMTMallocWithPseudoStackAndType(long bytes, int stack, int tag);
    public native void NMTFree(long block);

    public native long NMTNewArena(long firstChunkBytes);
    public native void NMTArenaMalloc(long arena, long bytes);
    public native void NMTFreeArena(long arena);
}
