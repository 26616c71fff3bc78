package io.quorumlab.internal.peers;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** The state machine of every system that lets us choose one: a map that keeps a copy of each key's last value. */
public final class ResultTable {
    public static final int KEYS = 1000;
    public static final int VALUE_BYTES = 128;
    public static final int COMMAND_BYTES = Integer.BYTES + VALUE_BYTES;

    private static final byte[] VALUE = new byte[VALUE_BYTES];

    static {
        new Random(1).nextBytes(VALUE);
    }

    private final Map<Integer, byte[]> values = new HashMap<>();

    public static byte[] value() {
        return VALUE.clone();
    }

    public static byte[] command(int key) {
        return ByteBuffer.allocate(COMMAND_BYTES).putInt(key).put(VALUE).array();
    }

    public void apply(ByteBuffer command) {
        int key = command.getInt(command.position());
        byte[] value = new byte[VALUE_BYTES];
        command.get(command.position() + Integer.BYTES, value);
        values.put(key, value);
    }

    /** Commands that rebuild the present state. */
    public byte[] asCommands() {
        ByteBuffer commands = ByteBuffer.allocate(values.size() * COMMAND_BYTES);
        new TreeMap<>(values).forEach((key, value) -> commands.putInt(key).put(value));
        return commands.array();
    }
}
